package dev.landfall.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SplitReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The rows that a file has given, in their text form. */
record Rows(List<List<String>> texts, List<Reject> rejects) {
    static TableSchema table(List<Column> columns) {
        return new TableSchema(new TablePath("", "t"), columns, List.of(), null);
    }

    /** The table that a file's own types make. */
    static TableSchema table(ParquetFile file) {
        return table(file.fields().stream()
                .map(field -> Column.of(field.name(), field.type()))
                .toList());
    }

    static Rows read(Path path) {
        ParquetFile file = ParquetFile.open(path);
        return read(file.read(table(file)));
    }

    static Rows read(SplitReader reader) {
        Rows rows = new Rows(new ArrayList<>(), new ArrayList<>());
        try (reader) {
            for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                rows.add(batch);
            }
        }
        return rows;
    }

    /** Writes rows of objects or texts, and returns them with the writer's rejects. */
    static Rows write(Path path, TableSchema table, List<? extends List<?>> values) throws IOException {
        Rows rows = new Rows(new ArrayList<>(), new ArrayList<>());
        RowBatchBuilder builder = new RowBatchBuilder(table);
        try (OutputStream out = Files.newOutputStream(path);
                ParquetRowWriter writer = new ParquetRowWriter(table, out)) {
            for (int i = 0; i < values.size(); i++) {
                builder.addRow(values.get(i));
                if (builder.isFull() || i == values.size() - 1) {
                    RowBatch batch = builder.build();
                    assertThat(batch.rejects()).isEmpty();
                    rows.add(batch);
                    rows.rejects.addAll(writer.write(batch));
                }
            }
            writer.finish();
        }
        return rows;
    }

    private void add(RowBatch batch) {
        for (int row = 0; row < batch.size(); row++) {
            texts.add(batch.texts(row));
        }
        rejects.addAll(batch.rejects());
    }

    List<String> column(int index) {
        return texts.stream().map(row -> row.get(index)).toList();
    }
}
