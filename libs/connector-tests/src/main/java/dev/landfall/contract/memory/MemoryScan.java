package dev.landfall.contract.memory;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a table in memory. A cursor's column must hold whole numbers. */
record MemoryScan(SampleTable table, Scope scope, String position) implements Scan {
    MemoryScan(SampleTable table) {
        this(table, Scope.WHOLE, "");
    }

    @Override
    public TableSchema schema() {
        return table.schema();
    }

    @Override
    public SplitPlan split(SplitHints hints) {
        int count = requireNonNullElse(hints.splits(), 1);
        int size = table.rows().size();
        List<Split> splits = IntStream.range(0, count)
                .mapToObj(i -> new Split(i + 1, i * size / count + " " + (i + 1) * size / count, "part " + (i + 1)))
                .toList();
        return new SplitPlan(splits, true, size);
    }

    @Override
    public SplitReader open(Split split) {
        String[] bounds = split.bounds().split(" ", 2);
        return table.with(table.rows().subList(Integer.parseInt(bounds[0]), Integer.parseInt(bounds[1])))
                .reader();
    }

    /** As a database does, it reads the rows that have the last position's own value again. */
    @Override
    public Scan since(Cursor cursor) {
        long from = Long.parseLong(requireNonNullElse(cursor.position(), "0"));
        List<Map<String, String>> rows =
                table.rows().stream().filter(row -> value(row, cursor) >= from).toList();
        long to = rows.stream().mapToLong(row -> value(row, cursor)).max().orElse(from);
        return new MemoryScan(table.with(rows), scope, Long.toString(to));
    }

    private static long value(Map<String, String> row, Cursor cursor) {
        return Long.parseLong(requireNonNull(row.get(cursor.column())));
    }

    /** Every file after those of the first scan counts as one that has changed. */
    @Override
    public List<String> superseded() {
        return position.equals("1")
                ? List.of()
                : table.rows().stream()
                        .flatMap(row -> Stream.ofNullable(row.get(ControlColumns.SOURCE_FILE.name())))
                        .distinct()
                        .toList();
    }
}
