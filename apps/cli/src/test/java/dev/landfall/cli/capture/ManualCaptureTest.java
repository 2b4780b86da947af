package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Shown;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import org.junit.jupiter.api.Test;

class ManualCaptureTest {
    private final TestDatabase warehouse = TestServer.postgres().newDatabase("warehouse");

    private static TestDatabase logging(Mirror.Kind kind) {
        TestDatabase source = kind.logging().newDatabase("shop");
        source.execute("create table t (id int primary key)", "insert into t values (1)");
        return source;
    }

    @Test
    void theReadmesCaptureOfPostgresRunsAndItsSlotIsListedAndRemoved() {
        TestDatabase crm = logging(Mirror.Kind.POSTGRES);
        Shown.on("README.md", "crm --follow")
                .with("postgresql:.*", crm.url())
                .and("--target", warehouse.url())
                .runUntilRowsLand(warehouse, "ods." + crm.name() + "_t", () -> {});
        String slots = "pg_replication_slots where database = current_database()";
        Await.until("the slot is let go", () -> crm.count(slots + " and not active") == 1);
        String slot = crm.value("select slot_name from " + slots);

        assertThat(Shown.on("docs/capture-operations.md", "capture list")
                        .with("shop", crm.url())
                        .run()
                        .exits(0)
                        .out())
                .contains(slot);
        Shown.on("docs/capture-operations.md", "capture remove")
                .with("shop", crm.url())
                .with("landfall_.*", slot)
                .run()
                .exits(0);
        assertThat(crm.count(slots)).isZero();
    }

    @Test
    void thePagesCaptureOfMysqlRuns() {
        TestDatabase shop = logging(Mirror.Kind.MARIADB);

        Shown.on("docs/change-capture.md", "mysql://")
                .with("mysql:.*", shop.url("mysql"))
                .with("postgresql:.*", warehouse.url())
                .runUntilRowsLand(warehouse, "ods." + shop.name() + "_t", () -> {});

        assertThat(Shown.on("docs/capture-ddl.md", "changes list")
                        .and("--target", warehouse.url())
                        .run()
                        .exits(0)
                        .out())
                .contains("created  ods." + shop.name() + "_t");
    }
}
