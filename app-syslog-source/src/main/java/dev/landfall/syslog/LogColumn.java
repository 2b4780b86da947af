package dev.landfall.syslog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.messages.MessageRows;
import dev.landfall.syslog.listen.Frame;
import dev.landfall.syslog.parse.LogEntry;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A column of a syslog table, and where its values come from.
 *
 * @param value gives a Short, an Instant, a String or bytes, as the type has it, or null
 */
record LogColumn(Column column, Value value) {
    interface Value {
        @Nullable
        Object of(Frame frame, LogEntry entry);
    }

    private static final List<String> FACILITIES =
            List.of(("kern user mail daemon auth syslog lpr news uucp cron authpriv ftp ntp audit alert clock"
                            + " local0 local1 local2 local3 local4 local5 local6 local7")
                    .split(" "));
    private static final List<String> SEVERITIES =
            List.of("emerg", "alert", "crit", "err", "warning", "notice", "info", "debug");

    static final LogColumn MESSAGE = of("message", TypeKind.TEXT, (frame, entry) -> entry.message());

    static final List<LogColumn> ALL = List.of(
            of("logged_at", TypeKind.INSTANT, (frame, entry) -> entry.loggedAt()),
            ofPriority("facility", TypeKind.INT16, priority -> (short) (priority / 8)),
            ofPriority("facility_name", TypeKind.TEXT, priority -> FACILITIES.get(priority / 8)),
            ofPriority("severity", TypeKind.INT16, priority -> (short) (priority % 8)),
            ofPriority("severity_name", TypeKind.TEXT, priority -> SEVERITIES.get(priority % 8)),
            of("host", TypeKind.TEXT, (frame, entry) -> entry.host()),
            of("app", TypeKind.TEXT, (frame, entry) -> entry.app()),
            of("process_id", TypeKind.TEXT, (frame, entry) -> entry.processId()),
            of("message_id", TypeKind.TEXT, (frame, entry) -> entry.messageId()),
            of("structured_data", TypeKind.JSONB, (frame, entry) -> entry.structuredData()),
            MESSAGE,
            of("_syntax", TypeKind.TEXT, (frame, entry) -> entry.syntax().toString()),
            of("_sender", TypeKind.TEXT, (frame, entry) -> frame.sender()),
            new LogColumn(MessageRows.RECEIVED_AT, (frame, entry) -> frame.receivedAt()),
            of("_raw", TypeKind.BYTES, (frame, entry) -> entry.exact() ? null : frame.bytes()));

    static final List<Column> COLUMNS = ALL.stream().map(LogColumn::column).toList();

    private static LogColumn of(String name, TypeKind kind, Value value) {
        return new LogColumn(Column.of(name, DataType.of(kind)), value);
    }

    private static LogColumn ofPriority(String name, TypeKind kind, IntFunction<Object> value) {
        return of(
                name,
                kind,
                (frame, entry) -> entry.priority() == LogEntry.NO_PRIORITY ? null : value.apply(entry.priority()));
    }

    /** The value as {@link ValueParser} reads it. */
    @Nullable
    String text(Frame frame, LogEntry entry) {
        Object found = value.of(frame, entry);
        if (found instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        }
        return found instanceof Instant time ? MessageRows.time(time) : Objects.toString(found, null);
    }

    void pack(Frame frame, LogEntry entry, RowBatchBuilder rows) {
        Object found = value.of(frame, entry);
        if (found instanceof String text) {
            byte[] utf8 = text.getBytes(UTF_8);
            rows.putUtf8(utf8, 0, utf8.length);
        } else {
            rows.putObject(found instanceof Instant time ? time.truncatedTo(ChronoUnit.MICROS) : found);
        }
    }
}
