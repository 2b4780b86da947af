package dev.landfall.engine.follow;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.row.RowChecksum;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.connector.source.Scan;
import dev.landfall.transform.ExcludedColumns;
import dev.landfall.transform.TransformedScan;
import dev.landfall.transform.Transforms;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Polls a table of a source that has a catalog. It reads from the position of the cursor column. A table that cannot be
 * followed by that column is read whole at every poll, and sent whole when it has changed.
 */
final class CursorPoll implements TablePoll {
    private final Options options;
    private final Transforms transforms;
    private final Collector collector;
    private SeenRows last = new SeenRows();

    CursorPoll(Options options, Transforms transforms, Collector collector) {
        this.transforms = transforms;
        this.options = options;
        this.collector = collector;
    }

    @Override
    public List<String> run(Table table) {
        Scan whole = transforms.read(table.source(), table.listed());
        BatchHeader header = header(table, whole.schema());
        if (header.effect() == BatchHeader.Effect.ROWS) {
            whole = TransformedScan.retracting(whole);
            header = header(table, whole.schema());
        }
        String name = JsonMapper.shared().writeValueAsString(table.name());
        // Excluded columns are no part of the shape, so a column that stops being excluded counts as new.
        List<String> shape = TableCheckpoint.shape(ExcludedColumns.of(options).from(header));
        String startFrom = options.get(CursorOptions.START_FROM).orElse(null);
        Optional<TableCheckpoint> committed = collector.checkpoint(name).map(TableCheckpoint::parse);
        TableCheckpoint before = usableCheckpoint(committed, table.listed().path(), shape, startFrom);
        // A purged table has only what is still to be read, and may use its serial numbers again.
        boolean purges = options.isOn(CursorOptions.PURGE_CHANGES);
        SeenRows earlier = before == null || purges ? new SeenRows() : last;
        // If this poll breaks off, it may have sent other versions of the remembered rows, so they are forgotten until
        // it ends.
        last = new SeenRows();

        String column = header.cursor();
        if (column == null) {
            PollSender sender = new PollSender(options, collector, header, name, earlier);
            if (before == null || before.digest() != sender.digest(whole)) {
                RowChecksum sent = RowChecksum.strong();
                sender.sendAll(whole, sent::add);
                collector.commit(name, new TableCheckpoint(shape, startFrom, null, sent.value(), null).toJson());
            }
            return List.of(table.name() + " is read whole at every poll, and sent whole when it has changed.");
        }
        String position = before == null || purges ? null : before.position();
        Scan read = whole.since(new Cursor(
                column,
                position,
                position == null ? startFrom : null,
                options.get(CursorOptions.LOOK_BACK).orElse(null),
                options.has(CursorOptions.OPERATION_COLUMN)));
        List<String> notes = List.copyOf(read.notes());
        TableCheckpoint after = new TableCheckpoint(shape, startFrom, read.position(), 0, null);
        boolean chosen = startFrom != null
                && committed
                        .filter(stored -> startFrom.equals(stored.startFrom()))
                        .isEmpty();
        CursorRange range = purges ? CursorRange.UNORDERED : read.range().chosenIf(chosen);
        if (header.effect() == BatchHeader.Effect.WINDOW && before == null && committed.isPresent()) {
            range = range.afterRestart();
        }
        PollSender sender = new PollSender(options, collector, header.withRange(range), name, earlier);
        if (header.effect() == BatchHeader.Effect.ROWS
                && !options.has(CursorOptions.OPERATION_COLUMN)
                && !range.restarted()) {
            last = sender.sendNew(read, before, after);
        } else if (before == null || range.restarted() || sender.hasNews(read)) {
            SeenRows sent = new SeenRows();
            sender.sendAll(read, batch -> sent.add(batch, earlier));
            collector.commit(name, after.toJson());
            last = sent;
        } else {
            sender.commitIfMoved(after);
            last = earlier;
        }
        if (purges) {
            read.purge();
        }
        return notes;
    }

    /** The table's committed checkpoint, or null if the table must be read from its start. */
    private @Nullable TableCheckpoint usableCheckpoint(
            Optional<TableCheckpoint> committed, TablePath table, List<String> shape, @Nullable String startFrom) {
        committed
                .filter(stored -> stored.shape().get(0).equals(shape.get(0)))
                .ifPresent(stored -> transforms
                        .unmatchedSteps()
                        .checkNotRenamed(
                                table, TableCheckpoint.columns(stored.shape()), TableCheckpoint.columns(shape)));
        return committed
                .filter(stored -> stored.shape().containsAll(shape)
                        && (startFrom == null || startFrom.equals(stored.startFrom())))
                .orElse(null);
    }

    private BatchHeader header(Table table, TableSchema schema) {
        SourceName from = table.name();
        // The filter only travels as a part of the origin, so nothing that a topic holds is ever run as SQL.
        String origin = table.identity()
                + Stream.of(SyncOptions.WHERE, SourceOptions.MERGE)
                        .flatMap(option ->
                                options.typed(option).stream().map(value -> " " + option + " " + value.strip()))
                        .collect(joining())
                + transforms.origin(schema.path());
        WriteOptions.Mode mode = options.get(PollOptions.MODE).orElse(WriteOptions.Mode.UPSERT);
        String cursor = options.get(CursorOptions.CURSOR)
                .filter(typed ->
                        !table.several() || schema.columnNames().stream().anyMatch(typed::equalsIgnoreCase))
                .map(typed ->
                        schema.resolve(typed, CursorOptions.CURSOR.toString()).name())
                .orElse(null);
        boolean keyless = schema.key().isEmpty();
        if (cursor == null || mode == WriteOptions.Mode.REPLACE || (keyless && mode != WriteOptions.Mode.APPEND)) {
            if (options.has(CursorOptions.OPERATION_COLUMN)) {
                throw LandfallException.usage("%s is no change table: it lacks the cursor. Leave it out with %s."
                        .formatted(from, SyncOptions.EXCLUDE_TABLE));
            }
            return new BatchHeader(from, origin, schema, BatchHeader.Effect.SNAPSHOT, null, null, false);
        }
        String operation = options.get(CursorOptions.OPERATION_COLUMN)
                .map(typed -> schema.resolve(typed, CursorOptions.OPERATION_COLUMN.toString())
                        .name())
                .orElse(schema.columns().contains(ControlColumns.DELETE) ? ControlColumns.DELETE.name() : null);
        return new BatchHeader(
                from,
                origin,
                schema,
                keyless ? BatchHeader.Effect.WINDOW : BatchHeader.Effect.ROWS,
                cursor,
                operation,
                false);
    }
}
