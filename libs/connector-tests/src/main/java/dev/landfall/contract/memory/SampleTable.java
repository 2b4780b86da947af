package dev.landfall.contract.memory;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table with its rows.
 *
 * @param rows each maps a column's name to its value, in the text form of {@link RowBatch#texts}. A NULL is left out
 */
public record SampleTable(TableSchema schema, List<Map<String, String>> rows) {
    public static final String ID = "id";
    public static final String NAME = "name";

    /** A table with no rows, and with the columns {@code id} (its key) and {@code name}. No other table has its name. */
    public static SampleTable empty() {
        String name = "t" + UUID.randomUUID().toString().replace("-", "").substring(0, 12);
        List<Column> columns = List.of(
                Column.of(ID, DataType.of(TypeKind.INT64)).withNullable(false),
                Column.of(NAME, DataType.of(TypeKind.TEXT)));
        return new SampleTable(new TableSchema(new TablePath("", name), columns, List.of(ID), null), List.of());
    }

    /** A row of such a table for each id in a range, both ends included. */
    public static List<Map<String, String>> range(int first, int last, String name) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> Map.of(ID, Integer.toString(id), NAME, name))
                .toList();
    }

    public String name() {
        return schema.path().name();
    }

    /** This table with other rows. */
    @SafeVarargs
    public final SampleTable with(List<Map<String, String>>... groups) {
        return new SampleTable(schema, Stream.of(groups).flatMap(List::stream).toList());
    }

    /** This table with one more column, or with another column of the same name. */
    public SampleTable withColumn(Column column) {
        List<Column> columns = new ArrayList<>(schema.columns());
        int at = schema.columnNames().indexOf(column.name());
        if (at < 0) {
            columns.add(column);
        } else {
            columns.set(at, column);
        }
        return new SampleTable(schema.withColumns(columns), rows);
    }

    public SampleTable withKey(String... key) {
        return new SampleTable(schema.withKey(List.of(key)), rows);
    }

    /** Reads the rows in batches of two, so that even a small split has several. */
    public SplitReader reader() {
        Iterator<Map<String, String>> left = rows.iterator();
        RowBatchBuilder batch = new RowBatchBuilder(schema);
        return () -> {
            for (int count = 0; count < 2 && left.hasNext(); count++) {
                Map<String, String> row = left.next();
                batch.beginRow();
                schema.columns().forEach(column -> batch.putString(row.get(column.name())));
                batch.endRow();
            }
            return batch.isEmpty() ? null : batch.build();
        };
    }

    /** The good rows of a batch. */
    public static List<Map<String, String>> rowsOf(RowBatch batch) {
        List<String> names = batch.schema().columnNames();
        List<Map<String, String>> rows = new ArrayList<>();
        for (int row = 0; row < batch.size(); row++) {
            Map<String, String> values = new HashMap<>();
            Iterator<String> name = names.iterator();
            batch.texts(row).forEach(text -> values.compute(name.next(), (unused, none) -> text));
            rows.add(values);
        }
        return rows;
    }

    /** The rows of one split. Fails if one cannot be read. */
    public static List<Map<String, String>> rowsOf(Scan scan, Split split) {
        List<Map<String, String>> rows = new ArrayList<>();
        try (SplitReader reader = scan.open(split)) {
            for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                if (!batch.rejects().isEmpty()) {
                    throw new AssertionError("Rows cannot be read: " + batch.rejects());
                }
                rows.addAll(rowsOf(batch));
            }
        }
        return rows;
    }

    /** All rows of a scan. */
    public static List<Map<String, String>> rowsOf(Scan scan) {
        return scan.split(new SplitHints(1, 1, null)).splits().stream()
                .flatMap(split -> rowsOf(scan, split).stream())
                .toList();
    }

    /** Rows with only their {@code id} and {@code name}. */
    public static List<Map<String, String>> plain(List<Map<String, String>> rows) {
        return only(List.of(ID, NAME), rows);
    }

    /** Rows with only some of their columns. */
    public static List<Map<String, String>> only(List<String> columns, List<Map<String, String>> rows) {
        List<Map<String, String>> narrow = new ArrayList<>();
        for (Map<String, String> row : rows) {
            Map<String, String> values = new HashMap<>(row);
            values.keySet().retainAll(columns);
            narrow.add(values);
        }
        return narrow;
    }
}
