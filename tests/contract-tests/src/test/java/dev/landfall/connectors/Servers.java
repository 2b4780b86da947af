package dev.landfall.connectors;

import dev.landfall.testkit.TestMosquitto;
import dev.landfall.testkit.TestRabbit;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The servers that this module's tests share, beyond those that the testkit shares. Each starts when it is first used. */
final class Servers {
    private static TestServer logical;
    private static TestServer binlog;
    private static TestRabbit rabbit;
    private static TestMosquitto mosquitto;

    private Servers() {}

    static Path newFolder() throws IOException {
        return Files.createTempDirectory(
                Files.createDirectories(Path.of("target").toAbsolutePath()), "contract");
    }

    static synchronized TestServer postgresWithLog() {
        if (logical == null) {
            logical = TestServer.newPostgres(
                    "--wal_level=logical", "--max_replication_slots=50", "--max_slot_wal_keep_size=1GB");
        }
        return logical;
    }

    static synchronized TestServer mariadbWithLog() {
        if (binlog == null) {
            binlog = TestServer.newMariadb("--log-bin=binlog", "--binlog-format=ROW", "--server-id=1");
        }
        return binlog;
    }

    static synchronized TestRabbit rabbit() throws IOException {
        if (rabbit == null) {
            rabbit = new TestRabbit(newFolder());
            Runtime.getRuntime().addShutdownHook(new Thread(rabbit::close));
        }
        return rabbit;
    }

    static synchronized TestMosquitto mosquitto() throws IOException {
        if (mosquitto == null) {
            mosquitto = new TestMosquitto(newFolder());
            Runtime.getRuntime().addShutdownHook(new Thread(mosquitto::close));
        }
        return mosquitto;
    }
}
