package dev.landfall.cdc.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.core.row.Packed;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.row.RowBatchBuilder;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.engine.message.Captured;
import dev.landfall.engine.message.Heading;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Under {@code --history}, the append-only tables that list each change. */
public final class History {
    private static final String SUFFIX = "__history";
    private static final List<Column> COLUMNS = List.of(
            Column.of("change_number", DataType.of(TypeKind.INT64)),
            Column.of("changed_at", DataType.of(TypeKind.INSTANT)),
            Column.of("operation", DataType.of(TypeKind.TEXT)),
            Column.of("row_before", DataType.of(TypeKind.JSON)),
            Column.of("row_after", DataType.of(TypeKind.JSON)));
    private static final Instant EPOCH = Instant.ofEpochSecond(Packed.EPOCH_DAY * 86_400);

    private record Entries(Heading heading, RowBatchBuilder rows) {}

    private final Sender sender;
    private final boolean kept;
    private final Map<TablePath, Entries> waiting = new LinkedHashMap<>();
    private long number;

    /** @param number that of the last change listed */
    History(Sender sender, boolean kept, long number) {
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
            TableSchema schema, Instant at, String operation, @Nullable Image before, @Nullable Image after) {
        if (kept) {
            Image whole = after == null ? null : after.completedBy(before);
            add(schema.path(), at, operation, json(schema, before), json(schema, whole));
        }
    }

    /** Lists something that happened to all rows. */
    public void event(TablePath table, Instant at, String operation) {
        if (kept) {
            add(table, at, operation, null, null);
        }
    }

    /** That of a table's history. */
    Heading heading(TablePath table) {
        TableSchema schema =
                new TableSchema(new TablePath(table.schema(), table.name() + SUFFIX), COLUMNS, List.of(), null);
        return sender.heading(schema, false, Captured.of(Captured.Step.HISTORY));
    }

    private void add(TablePath table, Instant at, String operation, @Nullable String before, @Nullable String after) {
        Entries entries = waiting.computeIfAbsent(table, path -> {
            Heading heading = heading(path);
            return new Entries(heading, new RowBatchBuilder(heading.schema()));
        });
        RowBatchBuilder out = entries.rows();
        out.beginRow();
        out.putLong(++number);
        out.putLong(ChronoUnit.MICROS.between(EPOCH, at));
        for (String text : Arrays.asList(operation, before, after)) {
            if (text == null) {
                out.putNull();
            } else {
                out.putBytes(text.getBytes(UTF_8));
            }
        }
        out.endRow();
        sender.hold(0);
        if (out.isFull()) {
            sender.send(entries.heading(), out);
        }
    }

    /** The values that the log has, spelt as a reject's are. */
    private static @Nullable String json(TableSchema schema, @Nullable Image image) {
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
        waiting.values().forEach(entries -> sender.send(entries.heading(), entries.rows()));
        waiting.clear();
    }
}
