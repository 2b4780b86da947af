package dev.landfall.syslog;

import dev.landfall.connector.change.Collector;
import dev.landfall.syslog.listen.Frame;
import dev.landfall.syslog.parse.LogEntry;
import org.jspecify.annotations.Nullable;

/** Sends messages as rows. */
sealed interface LogRows permits PlainRows, PayloadRows {
    /** The state is what {@link #flush} gave at the last commit. */
    static LogRows of(SyslogSettings settings, @Nullable String state, Collector collector) {
        return settings.readsPayloads()
                ? new PayloadRows(settings, state, collector)
                : new PlainRows(settings, collector);
    }

    /** Sends the table's model with no rows, if it is known before any message. */
    default void announce() {}

    void add(Frame frame, LogEntry entry);

    /** Sends what is left, and gives what the checkpoint must keep. */
    @Nullable
    String flush();
}
