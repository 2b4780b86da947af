package dev.landfall.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.Target;
import dev.landfall.contract.engine.RunningSync;
import dev.landfall.contract.engine.Sync;
import dev.landfall.contract.memory.MemoryTarget;
import dev.landfall.contract.memory.SampleTable;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A capture's DDL reaches a target whose ledger is elsewhere, and which therefore runs no statements with the ledger. */
class DetachedDdlTest {
    private static List<Map<String, String>> rows(Sync sync, String table) {
        try (Target target = sync.openTarget()) {
            return target.describe(new TablePath("ods", "ddl_" + table))
                    .map(schema -> SampleTable.rowsOf(target.scan(schema)))
                    .orElse(List.of());
        }
    }

    @Test
    void columnsAndTablesAreRenamedAndDropped() {
        try (TestServer server = TestServer.newMariadb("--log-bin=binlog", "--binlog-format=ROW")) {
            TestDatabase source = server.newDatabase("source");
            source.execute("create table t (id int primary key, a text, b text)", "insert into t values (1, 'a', 'b')");
            Sync sync = Sync.into(MemoryTarget.URL)
                    .from(source.url())
                    .with(Map.of("follow", "true", "name", "ddl", "drops", "apply"));
            try (RunningSync capture = sync.start(null)) {
                capture.await("the copy has landed", () -> rows(sync, "t").size() == 1);
                source.execute(
                        "alter table t rename column a to c, drop b",
                        "rename table t to u",
                        "insert into u values (2, 'c')");
                capture.await("the later row has landed", () -> rows(sync, "u").size() == 2);
                assertThat(rows(sync, "u")).containsExactly(Map.of("id", "1", "c", "a"), Map.of("id", "2", "c", "c"));
                assertThat(rows(sync, "t")).isEmpty();

                source.execute("drop table u");
                capture.await("the table is gone", () -> rows(sync, "u").isEmpty());
                capture.stop().succeeded();
            }
        }
    }
}
