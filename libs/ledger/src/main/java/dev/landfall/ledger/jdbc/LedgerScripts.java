package dev.landfall.ledger.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;

/** Reads the scripts that create and migrate a ledger. Each dialect keeps its own beside its class. */
public final class LedgerScripts {
    private LedgerScripts() {}

    /** The statements that bring a ledger to a format from the one before. A detached ledger may have further ones. */
    public static String read(LedgerDialect dialect, int format) {
        String common = read(dialect, "ledger-" + format + ".sql").orElseThrow();
        return dialect.isDetached()
                ? common + read(dialect, "ledger-" + format + "-detached.sql").orElse("")
                : common;
    }

    private static Optional<String> read(LedgerDialect dialect, String name) {
        try (InputStream script = dialect.getClass().getResourceAsStream(name)) {
            return script == null ? Optional.empty() : Optional.of(new String(script.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
