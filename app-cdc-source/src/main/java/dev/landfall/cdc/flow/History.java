package dev.landfall.cdc.flow;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the append-only tables that list each change, under {@code --history}. */
public final class History {
    private static final String SUFFIX = "__history";
    private static final List<Column> COLUMNS = List.of(
            Column.of("change_number", DataType.of(TypeKind.INT64)),
            Column.of("changed_at", DataType.of(TypeKind.INSTANT)),
            Column.of("operation", DataType.of(TypeKind.TEXT)),
            Column.of("row_before", DataType.of(TypeKind.JSON)),
            Column.of("row_after", DataType.of(TypeKind.JSON)));

    private record Entries(BatchHeader header, RowBatchBuilder rows) {}

    private final ChangeSender sender;
    private final boolean kept;
    private final Map<TablePath, Entries> waiting = new LinkedHashMap<>();
    private long number;

    /**
     * @param number the number of the last change that was listed
     */
    History(ChangeSender sender, boolean kept, long number) {
        this.sender = sender;
        this.kept = kept;
        this.number = number;
    }

    public boolean isKept() {
        return kept;
    }

    long number() {
        return number;
    }

    /** Lists a change to a row, whose images have the given model. */
    public void change(
            TableSchema schema, Instant at, String operation, @Nullable RowImage before, @Nullable RowImage after) {
        if (kept) {
            RowImage whole = after == null ? null : after.completedBy(before);
            add(schema.path(), at, operation, json(schema, before), json(schema, whole));
        }
    }

    /** Lists something that happened to all rows. */
    public void event(TablePath table, Instant at, String operation) {
        if (kept) {
            add(table, at, operation, null, null);
        }
    }

    /** Returns the header of a table's history. */
    BatchHeader header(TablePath table) {
        TableSchema schema =
                new TableSchema(new TablePath(table.schema(), table.name() + SUFFIX), COLUMNS, List.of(), null);
        return sender.header(schema, false, CaptureEvent.of(CaptureEvent.Step.HISTORY));
    }

    private void add(TablePath table, Instant at, String operation, @Nullable String before, @Nullable String after) {
        Entries entries = waiting.computeIfAbsent(table, path -> {
            BatchHeader header = header(path);
            return new Entries(header, new RowBatchBuilder(header.schema()));
        });
        RowBatchBuilder out = entries.rows();
        out.addRow(Arrays.asList(++number, at.truncatedTo(ChronoUnit.MICROS), operation, before, after));
        sender.countPending(0);
        if (out.isFull()) {
            sender.send(entries.header(), out);
        }
    }

    /** The values that the log has, spelt as a reject's are. */
    private static @Nullable String json(TableSchema schema, @Nullable RowImage image) {
        if (image == null) {
            return null;
        }
        List<Integer> known = image.known();
        RowBatchBuilder out = new RowBatchBuilder(
                schema.withColumns(known.stream().map(schema.columns()::get).toList()));
        image.putRow(known, out);
        RowBatch row = out.build();
        return (row.size() == 1 ? row.reject(0, null, "") : row.rejects().get(0)).row();
    }

    void flush() {
        waiting.values().forEach(entries -> sender.send(entries.header(), entries.rows()));
        waiting.clear();
    }
}
