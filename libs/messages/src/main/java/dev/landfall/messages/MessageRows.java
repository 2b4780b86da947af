package dev.landfall.messages;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.util.RateLimit;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.formats.table.InferredSchema;
import dev.landfall.formats.table.MessageTable;
import dev.landfall.transform.ExcludedColumns;
import dev.landfall.transform.TextColumns;
import dev.landfall.transform.Transforms;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns one table's messages into rows, with the same parsers, models and inference as files use.
 *
 * <p>A change source adds messages until this {@link #isFull} or no more are at hand. It then calls {@link #send}, and
 * commits the {@link #state} in its checkpoint. If the collector is lost, the source creates a new instance from that
 * state. Not thread-safe.
 */
public final class MessageRows {

    /** When Landfall took a message in. Its value is a {@link #time}. */
    public static final Column RECEIVED_AT =
            ControlColumns.origin("_received_at", DataType.of(TypeKind.INSTANT), "when the message was received");

    /** The options that this reads, for a connector and its stream app to list. */
    public static final List<Option<?>> OPTIONS = FormatOptions.OF_MESSAGES;

    private static final int FULL_BYTES = 4 << 20;
    private static final int BYTES_PER_RECORD = 256;

    private final SourceName table;
    private final String origin;
    private final MessageTable messages;
    private final RateLimit rateLimit;
    private long bytes;
    private long records;

    /**
     * Starts on a table.
     *
     * @param origin distinguishes the source from any other, and holds no secret
     * @param columns the columns that follow the payload's own, as {@link ControlColumns#origin} makes them
     * @param state the state that was last committed, or null if there is none
     */
    public MessageRows(Options options, SourceName table, String origin, List<Column> columns, @Nullable String state) {

        this.rateLimit = RateLimit.of(options);
        this.table = table;
        this.origin = origin;
        ExcludedColumns excluded = ExcludedColumns.of(options);
        this.messages = new MessageTable(
                        FormatOptions.settingsOfMessages(options),
                        table.table(),
                        InferredSchema.parse(state),
                        columns,
                        options.all(SyncOptions.KEY),
                        field -> excluded.has(table.table(), field))
                .keepingAsText(TextColumns.of(options, table.table(), InferredSchema.NONE, null))
                .allowingText(new Transforms(options).makesTextOf(table.table()));
    }

    /** Refuses a wrong model or pattern now, and not at the first message. */
    public static void check(Options options, List<Column> columns) {
        new MessageRows(options, new SourceName("", new TablePath("", "messages")), "", columns, null)
                .drain(none -> {});
    }

    /** Whether the options say what the messages are, so that nothing is guessed from the messages themselves. */
    public static boolean isDeclared(Options options) {
        return Stream.of(
                        FormatOptions.FORMAT,
                        FormatOptions.MODEL,
                        FormatOptions.PATTERN,
                        FormatOptions.RECORDS,
                        FormatOptions.ENCODING)
                .anyMatch(options::has);
    }

    /** The value of a column of instants. */
    public static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.MICROS).toString();
    }

    /**
     * Takes a message. One that cannot be read becomes a reject that keeps its bytes.
     *
     * @param values the text of each of the columns, as {@link ValueParser} reads it
     */
    public void add(byte[] payload, List<@Nullable String> values) {
        bytes += payload.length;
        records += messages.add(payload, values);
    }

    /** Takes a message that the source knows to be of no use. */
    public void reject(byte[] payload, List<@Nullable String> values, String reason) {
        messages.reject(payload, values, reason);
        bytes += payload.length;
        records++;
    }

    /** Whether a few megabytes are held, or a second's worth under a throttle. */
    public boolean isFull() {
        return bytes + BYTES_PER_RECORD * records >= FULL_BYTES || rateLimit.seconds(bytes, records) >= 1;
    }

    /** Sends what has been added. */
    public void send(Collector collector) {
        drain(collector::send);
    }

    /** Hands over what has been added, for a change source that sends it later. */
    public void drain(Consumer<ChangeBatch> each) {
        bytes = 0;
        records = 0;
        messages.drain(rows -> each.accept(new ChangeBatch(
                new BatchHeader(table, origin, rows.schema(), BatchHeader.Effect.ROWS, null, null, false),
                ChangeBatch.Piece.WHOLE,
                rows,
                untyped(rows.schema()))));
    }

    /** A field that has only been null has no column yet, since it has no type. */
    private Set<String> untyped(TableSchema schema) {
        Set<String> columns = new HashSet<>(schema.columnNames());
        return messages.shape().columns().stream()
                .map(InferredSchema.Known::name)
                .filter(name -> !columns.contains(name))
                .collect(Collectors.toSet());
    }

    /** The columns and types of all that has been sent. */
    public String state() {
        return messages.shape().toJson();
    }
}
