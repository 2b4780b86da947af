package dev.landfall.engine.follow;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.transform.ExcludedColumns;
import dev.landfall.transform.TransformedScan;
import dev.landfall.transform.Transforms;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** The polls of one table. */
final class TablePoll {
    private final Options options;
    private final Transforms transforms;
    private final Collector collector;
    private final ChangeSource.Listener listener;
    private SeenRows last = new SeenRows(false);
    private List<String> told = List.of();

    TablePoll(Options options, Transforms transforms, Collector collector, ChangeSource.Listener listener) {
        this.transforms = transforms;
        this.options = options;
        this.collector = collector;
        this.listener = listener;
    }

    void run(Source source, String identity, SourceTable table, boolean several) {
        Scan whole = transforms.read(source, table);
        SourceName from = new SourceName(options.get(SyncOptions.NAME).orElseGet(source::name), table.path());
        BatchHeader header = header(from, identity, whole.schema(), several);
        if (header.effect() == BatchHeader.Effect.ROWS) {
            whole = TransformedScan.retracting(whole);
            header = header(from, identity, whole.schema(), several);
        }
        String name = JsonMapper.shared().writeValueAsString(from);
        // A column that is left out no longer is a new one.
        List<String> shape = TableCheckpoint.shape(ExcludedColumns.of(options).from(header));
        String startFrom = options.get(CursorOptions.START_FROM).orElse(null);
        Optional<TableCheckpoint> committed = collector.checkpoint(name).map(TableCheckpoint::parse);
        committed
                .filter(stored -> stored.shape().get(0).equals(shape.get(0)))
                .ifPresent(stored -> transforms
                        .slips()
                        .checkNotRenamed(
                                table.path(), TableCheckpoint.columns(stored.shape()), TableCheckpoint.columns(shape)));
        TableCheckpoint before = committed
                .filter(stored -> stored.shape().containsAll(shape)
                        && (startFrom == null || startFrom.equals(stored.startFrom())))
                .orElse(null);
        // A poll that breaks off may have sent other versions of the remembered rows.
        SeenRows earlier = before == null || options.isOn(CursorOptions.PURGE_CHANGES) ? new SeenRows(false) : last;
        last = new SeenRows(false);
        PollSender reading = new PollSender(options, collector, header, name, earlier);
        String column = header.cursor();
        if (column == null) {
            tell(List.of(from + " is read whole at every poll, and sent whole when it has changed."));
            if (before == null || before.digest() != reading.digest(whole)) {
                reading.sendAll(whole, seen -> new TableCheckpoint(shape, startFrom, null, seen.digest(), null));
            }
            return;
        }
        // A purged table has only what is still to be read, and may use its serial numbers again.
        String position = before == null || options.isOn(CursorOptions.PURGE_CHANGES) ? null : before.position();
        Scan read = whole.since(new Cursor(
                column,
                position,
                position == null ? startFrom : null,
                options.get(CursorOptions.LOOK_BACK).orElse(null),
                options.has(CursorOptions.OPERATION_COLUMN)));
        tell(read.notes());
        TableCheckpoint after = new TableCheckpoint(shape, startFrom, read.position(), 0, null);
        if (header.effect() == BatchHeader.Effect.ROWS && !options.has(CursorOptions.OPERATION_COLUMN)) {
            last = reading.sendNew(read, before, after);
        } else if (before == null || reading.hasNews(read)) {
            last = reading.sendAll(read, seen -> after);
        } else {
            reading.commit(after);
            last = earlier;
        }
        if (options.isOn(CursorOptions.PURGE_CHANGES)) {
            read.purge();
        }
    }

    private BatchHeader header(SourceName from, String identity, TableSchema schema, boolean several) {
        // The filter is part of the origin, and no setting: nothing that a topic holds is ever run as SQL.
        String origin = identity
                + Stream.of(SyncOptions.WHERE, SourceOptions.MERGE)
                        .flatMap(option ->
                                options.typed(option).stream().map(value -> " " + option + " " + value.strip()))
                        .collect(joining())
                + transforms.origin(schema.path());
        WriteOptions.Mode mode = options.get(PollOptions.MODE).orElse(WriteOptions.Mode.UPSERT);
        String cursor = options.get(CursorOptions.CURSOR)
                .filter(typed -> !several || schema.columnNames().stream().anyMatch(typed::equalsIgnoreCase))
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

    /** Passes on what the last poll did not say already. */
    void tell(List<String> notes) {
        notes.stream().filter(note -> !told.contains(note)).forEach(listener::notice);
        told = notes;
    }
}
