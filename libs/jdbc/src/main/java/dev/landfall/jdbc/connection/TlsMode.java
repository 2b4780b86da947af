package dev.landfall.jdbc.connection;

import java.util.Optional;
import java.util.stream.Stream;

/** How much a database's URL asks of TLS. Each driver has its own words for the same five. */
public enum TlsMode {
    OFF("disabled?|false|0"),
    PREFERRED("prefer(red)?|allow"),
    REQUIRED("required?|trust"),
    VERIFY_AUTHORITY("verify[-_]ca"),
    VERIFY_HOST("verify[-_](full|identity)|true|1");

    private final String words;

    TlsMode(String words) {
        this.words = words;
    }

    static Optional<TlsMode> named(String word) {
        return Stream.of(values())
                .filter(mode -> word.matches("(?i)" + mode.words))
                .findFirst();
    }

    public boolean verifies() {
        return this == VERIFY_AUTHORITY || this == VERIFY_HOST;
    }
}
