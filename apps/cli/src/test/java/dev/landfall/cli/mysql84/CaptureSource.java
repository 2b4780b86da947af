package dev.landfall.cli.mysql84;

import dev.landfall.cli.capture.Mirror;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;

/** A new database on MySQL, with a login that has just the grants that the manual gives for a capture. */
record CaptureSource(TestDatabase database) {
    static CaptureSource of(String... setUp) {
        CaptureSource source = new CaptureSource(TestServer.mysql().newDatabase("source"));
        source.database.execute(
                "create user " + source.user() + " identified with caching_sha2_password by "
                        + MySqlDialect.INSTANCE.literal(Leaks.PASSWORD),
                "grant select on " + source.database.name() + ".* to " + source.user(),
                "grant replication slave, replication client on *.* to " + source.user());
        source.database.execute(setUp);
        return source;
    }

    String user() {
        return "reader_" + database.name();
    }

    String url() {
        return database.url("mysql", user(), Leaks.PASSWORD);
    }

    Mirror intoPostgres() {
        return new Mirror(database, TestServer.postgres().newDatabase("warehouse"), "ods.s_");
    }
}
