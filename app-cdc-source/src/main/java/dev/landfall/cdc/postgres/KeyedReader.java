package dev.landfall.cdc.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.cdc.flow.LogSchema;
import dev.landfall.cdc.flow.RowImage;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.reader.postgres.PostgresSource;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Reads some rows of a table by their keys, as they are now. */
record KeyedReader(Database database, TableSchema schema) {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;
    private static final int KEYS_AT_ONCE = 500;

    /** Tells whether every row was there. */
    boolean read(List<RowImage> images, Consumer<RowBatch> each) {
        PostgresSource source = new PostgresSource(database);
        long found = 0;
        try {
            for (int from = 0; from < images.size(); from += KEYS_AT_ONCE) {
                Scan read = source.scan(
                        new SourceTable(schema.path(), SourceTable.Kind.TABLE),
                        new Selection(
                                keyIn(images.subList(from, Math.min(from + KEYS_AT_ONCE, images.size()))),
                                schema.key()));
                // Columns that have been added since come in their turn.
                int width = read.schema().columns().size();
                if (width < schema.columns().size()
                        || !LogSchema.sameRows(
                                schema.withColumns(read.schema()
                                        .columns()
                                        .subList(0, schema.columns().size())),
                                schema)) {
                    throw LandfallException.retryable("It has been altered since.");
                }
                Set<String> keys = new HashSet<>();
                try (SplitReader reader = read.open(
                        read.split(new SplitHints(1, 1, null)).splits().get(0))) {
                    for (RowBatch rows = reader.next(); rows != null; rows = reader.next()) {
                        for (int row = 0; row < rows.size(); row++) {
                            if (!keys.add(rows.key(row))) {
                                throw LandfallException.failed("Two of its rows have the same key.");
                            }
                        }
                        found += rows.size();
                        each.accept(width == schema.columns().size() ? rows : firstColumns(rows));
                    }
                }
            }
        } finally {
            source.release();
        }
        return found == images.size();
    }

    private String keyIn(List<RowImage> images) {
        int[] key =
                schema.key().stream().mapToInt(schema.columnNames()::indexOf).toArray();
        return images.stream()
                .map(image -> Arrays.stream(key)
                        .mapToObj(column ->
                                SQL.literal(UTF_8.decode(image.value(column)).toString()))
                        .collect(joining(", ", "(", ")")))
                .collect(joining(", ", "(" + SQL.quoteAll(schema.key()) + ") in (", ")"));
    }

    private RowBatch firstColumns(RowBatch rows) {
        RowBatchBuilder out = new RowBatchBuilder(schema);
        for (RowCursor row = rows.cursor(); row.next(); ) {
            out.beginRow();
            out.putValues(row, 0, schema.columns().size());
            out.endRow();
        }
        rows.rejects().forEach(out::rejectRow);
        return out.build();
    }
}
