package dev.landfall.cli.sync;

import dev.landfall.testkit.TestServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;

/** MariaDB shows in one way with a binary log, and in another without, that sessions share a snapshot. */
class OneSnapshotTest {
    private static final TestServer LOGGING = TestServer.newMariadb("--log-bin=binlog");

    @AfterAll
    static void stop() {
        LOGGING.close();
    }

    @Nested
    class WithoutBinaryLog extends OneSnapshotChecks {
        @Override
        protected TestServer server() {
            return TestServer.mariadb();
        }
    }

    @Nested
    class WithBinaryLog extends OneSnapshotChecks {
        @Override
        protected TestServer server() {
            return LOGGING;
        }
    }
}
