package dev.landfall.cli.connection;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What one step of a connection's test found. A step that passed can still have advice. */
record Finding(
        Step step, boolean passed, String detail, @Nullable String remedy) {
    /** What has to go right, in order. */
    enum Step {
        DNS,
        /** Both the network's filters and the server's own list of hosts. */
        FIREWALL,
        TLS,
        LOGIN,
        DATABASE,
        PRIVILEGE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Finding ok(Step step, String detail) {
        return new Finding(step, true, detail, null);
    }

    static Finding failed(Step step, String detail, String remedy) {
        return new Finding(step, false, detail, remedy);
    }
}
