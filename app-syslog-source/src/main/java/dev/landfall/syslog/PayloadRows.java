package dev.landfall.syslog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.change.Collector;
import dev.landfall.connector.option.Options;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.messages.MessageRows;
import dev.landfall.syslog.listen.Frame;
import dev.landfall.syslog.parse.LogEntry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of the fields in each message's text, followed by syslog's own columns. */
final class PayloadRows implements LogRows {
    private final Collector collector;
    private final MessageRows rows;

    PayloadRows(SyslogSettings settings, @Nullable String state, Collector collector) {
        this.collector = collector;
        // The text has been decoded already.
        Options options = settings.options().with(FormatOptions.ENCODING, List.of());
        this.rows = new MessageRows(options, settings.table(), SyslogSettings.ORIGIN, LogColumn.COLUMNS, state);
    }

    @Override
    public void add(Frame frame, LogEntry entry) {
        List<@Nullable String> values = new ArrayList<>(LogColumn.ALL.size());
        LogColumn.ALL.forEach(column -> values.add(column.text(frame, entry)));
        String text = requireNonNullElse(entry.message(), "");
        if (frame.fault() != null) {
            rows.reject(frame.bytes(), values, "The message cannot be read: " + frame.fault());
        } else if (!entry.exact() && text.indexOf(LogEntry.UNREADABLE) >= 0) {
            rows.reject(
                    frame.bytes(), values, "The message has a NUL, or is in another " + FormatOptions.ENCODING + ".");
        } else {
            rows.add(text.getBytes(UTF_8), values);
        }
        if (rows.isFull()) {
            rows.send(collector);
        }
    }

    @Override
    public String flush() {
        rows.send(collector);
        return rows.state();
    }
}
