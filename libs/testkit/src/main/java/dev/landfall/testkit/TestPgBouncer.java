package dev.landfall.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real PgBouncer on loopback, which pools by transaction in front of one database's server. */
public final class TestPgBouncer implements AutoCloseable {
    private final TestDatabase pooled;
    private final Path directory;
    private final Process server;

    /** The settings are lines of pgbouncer.ini, such as {@code default_pool_size = 2}, and win over the ones here. */
    public TestPgBouncer(TestDatabase database, String... settings) {
        pooled = database.at(TestServer.freePort());
        try {
            directory = Files.createTempDirectory("landfall-pgbouncer");
            Path users = Files.writeString(
                    directory.resolve("users"), "\"%s\" \"%s\"%n".formatted(database.user(), database.password()));
            Path configuration = Files.writeString(directory.resolve("pgbouncer.ini"), """
                    [databases]
                    * = host=%1$s port=%2$s
                    [pgbouncer]
                    listen_addr = %1$s
                    listen_port = %3$s
                    unix_socket_dir =
                    auth_type = md5
                    auth_file = %4$s
                    auth_user = %5$s
                    pool_mode = transaction
                    ignore_startup_parameters = extra_float_digits
                    %6$s
                    """.formatted(
                            database.host(),
                            database.port(),
                            pooled.port(),
                            users,
                            database.user(),
                            String.join("\n", settings)));
            server = new ProcessBuilder(
                            Programs.withoutRoot(List.of(Programs.require("pgbouncer"), configuration.toString())))
                    .redirectErrorStream(true)
                    .redirectOutput(directory.resolve("log").toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
        Await.until("PgBouncer runs", () -> {
            if (!server.isAlive()) {
                throw new IllegalStateException("PgBouncer exited:\n" + log());
            }
            return log().contains("process up");
        });
    }

    /** The database as it is reached through the pool. */
    public TestDatabase database() {
        return pooled;
    }

    public String log() {
        try {
            return Files.readString(directory.resolve("log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        server.destroyForcibly().onExit().join();
        for (String file : List.of("users", "pgbouncer.ini", "log")) {
            Files.delete(directory.resolve(file));
        }
        Files.delete(directory);
    }
}
