package dev.landfall.filetarget;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.formats.write.RowFileWriter;
import dev.landfall.formats.write.WrittenRows;
import dev.landfall.parquet.ParquetFile;
import dev.landfall.parquet.ParquetRowWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that this target does with Parquet, so that its libraries load only for such a table. */
final class ParquetFiles {
    static final int DECIMAL_PRECISION = ParquetRowWriter.DECIMAL_PRECISION;

    private ParquetFiles() {}

    static DataType storedType(Column column) {
        return ParquetRowWriter.storedType(column);
    }

    static RowFileWriter writer(TableSchema schema, OutputStream out) {
        return new ParquetRowWriter(schema, out);
    }

    /** Copies the files' row groups into one file, without decoding them. */
    static void join(List<Path> files, OutputStream out) throws IOException {
        ParquetFile.join(files.stream().map(ParquetFile::open).toList(), out);
    }

    static WrittenRows read(Store store, String path, TableSchema columns) {
        long size = store.stat(path).map(Entry::size).orElse(0L);
        SplitReader reader = ParquetFile.open(
                        path,
                        size,
                        offset -> store.open(path, offset),
                        store.local(path).orElse(null))
                .read(columns);
        return new WrittenRows() {
            private @Nullable RowBatch batch;
            private int row;

            @Override
            public @Nullable List<@Nullable String> next() throws IOException {
                while (batch == null || row == batch.size()) {
                    batch = reader.next();
                    row = 0;
                    if (batch == null) {
                        return null;
                    } else if (!batch.rejects().isEmpty()) {
                        throw new IOException(batch.rejects().get(0).reason());
                    }
                }
                return batch.texts(row++);
            }

            @Override
            public void close() {
                reader.close();
            }
        };
    }
}
