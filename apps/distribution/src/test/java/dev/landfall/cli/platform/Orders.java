package dev.landfall.cli.platform;

import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;

/** A database outside the platform that keeps a change log, and whose password is marked. */
final class Orders {
    static final TestDatabase DATABASE = TestServer.newPostgres("--wal_level=logical", "--max_slot_wal_keep_size=1GB")
            .newDatabase("orders");

    /** Where a capture lands its table. */
    static final String LANDED = "ods." + DATABASE.name() + "_customers";

    private Orders() {}

    /** Makes it the connection that the example stream orders-live reads. */
    static void connect(LocalPlatform platform) throws Exception {
        DATABASE.execute(
                "create role shopkeeper superuser login password " + PostgresDialect.INSTANCE.literal(Leaks.PASSWORD),
                "create table customers (id int primary key)",
                "insert into customers select generate_series(1, 2000)");
        platform.landfall("connection", "add", "orders", DATABASE.url("postgresql", "shopkeeper", Leaks.PASSWORD))
                .exits(0);
    }
}
