package dev.landfall.connector.connection;

import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where the embedded PostgreSQL is while it runs, for the apps, which cannot start it themselves. */
public final class EmbeddedAddress {
    /** The databases there that go by their names. */
    public static final List<String> NAMES = List.of("warehouse", "shop");

    private EmbeddedAddress() {}

    /** The server's URL ends where a database's name would begin. */
    public static void publish(Path home, String serverUrl, String password) throws IOException {
        new StoredConnection(serverUrl, password).write(file(home));
    }

    public static void withdraw(Path home) throws IOException {
        Files.deleteIfExists(file(home));
    }

    static StoredConnection of(Path home, String database) {
        StoredConnection server = StoredConnection.read(file(home))
                .orElseThrow(() -> LandfallException.retryable(
                        ("The name %1$s stands for a database in the embedded PostgreSQL, which is not running in %2$s."
                                        + " Start it with landfall up, or define the name: landfall connection add %1$s URL.")
                                .formatted(database, home)));
        return new StoredConnection(server.url() + database, server.password());
    }

    private static Path file(Path home) {
        return home.resolve("warehouse").resolve("address.json");
    }
}
