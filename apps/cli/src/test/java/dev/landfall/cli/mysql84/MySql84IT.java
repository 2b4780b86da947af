package dev.landfall.cli.mysql84;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.sync.OneSnapshotChecks;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/**
 * The tests on Oracle's MySQL. The server is slow to start where it is emulated, so they share one: each class of checks
 * in this package is run by a {@code @Nested} class here that extends it.
 */
class MySql84IT {
    @Test
    void theServerIsMySql84() {
        assertThat(TestServer.mysql().newDatabase("version").value("select version()"))
                .startsWith("8.4.");
    }

    @Nested
    class Capture extends CaptureChecks {}

    @Nested
    class BinlogFormats extends BinlogFormatChecks {}

    @Nested
    class Grants extends GrantsChecks {}

    @Nested
    class Types extends TypesChecks {}

    @Nested
    class Modes extends ModesChecks {}

    @Nested
    class InferredTypes extends InferredTypesChecks {}

    @Nested
    class PrimaryKeys extends PrimaryKeyChecks {}

    @Nested
    class Tidb extends TidbChecks {}

    @Nested
    class Status extends StatusChecks {}

    @Nested
    class OneSnapshot extends OneSnapshotChecks {
        @Override
        protected TestServer server() {
            return TestServer.mysql();
        }

        @Test
        void theCounterThatShowsSnapshotsToBeEqualGrowsWithEveryCommit() {
            TestDatabase database = server().newDatabase("counter");
            database.execute("create table t (id int primary key)");
            String counter = "show global status like 'innodb_log_write_requests'";
            for (int id = 0; id < 20; id++) {
                var before = database.rows(counter);
                database.execute("insert into t values (" + id + ")");
                assertThat(database.rows(counter)).isNotEqualTo(before);
            }
        }
    }
}
