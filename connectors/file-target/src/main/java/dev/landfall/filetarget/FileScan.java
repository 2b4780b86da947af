package dev.landfall.filetarget;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.StorePath;
import dev.landfall.formats.write.WrittenCsv;
import dev.landfall.formats.write.WrittenJsonLines;
import dev.landfall.formats.write.WrittenRows;
import dev.landfall.formats.write.WrittenXlsx;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's committed files back as the rows that were written to them. Each file is a split.
 *
 * @param schema the columns that the rows are to have
 */
record FileScan(Store store, TableSchema schema, Layout layout, List<String> files, long estimatedRows)
        implements Scan {
    @Override
    public SplitPlan split(SplitHints hints) {
        List<Split> splits = IntStream.range(0, files.size())
                .mapToObj(i -> new Split(i + 1, files.get(i), StorePath.name(files.get(i))))
                .toList();
        return new SplitPlan(splits.isEmpty() ? List.of(new Split(1, "", "no files")) : splits, false, estimatedRows);
    }

    @Override
    public SplitReader open(Split split) {
        return split.bounds().isEmpty() ? () -> null : new Reader(split.bounds());
    }

    /** Counts a file's rows as far as it can be read in this format, which it need not have. */
    static long countRows(Store store, String path, FileFormat format, TableSchema columns) {
        long count = 0;
        try (WrittenRows rows = read(store, path, format, columns)) {
            while (rows.next() != null) {
                count++;
            }
        } catch (IOException | LandfallException e) {
            checkConnection(e);
        }
        return count;
    }

    private static WrittenRows read(Store store, String path, FileFormat format, TableSchema columns)
            throws IOException {
        if (format.kind() == ExportOptions.Format.PARQUET) {
            return ParquetFiles.read(store, path, columns);
        } else if (format.kind() == ExportOptions.Format.XLSX) {
            return readWorkbook(store, path, columns);
        }
        InputStream bytes = store.open(path, 0);
        try {
            InputStream text = format.gzip()
                    ? GzipCompressorInputStream.builder()
                            .setInputStream(bytes)
                            .setDecompressConcatenated(true)
                            .get()
                    : bytes;
            return format.csv() == null
                    ? new WrittenJsonLines(columns, text)
                    : new WrittenCsv(columns, format.csv(), text);
        } catch (IOException | RuntimeException e) {
            bytes.close();
            throw e;
        }
    }

    /** Once it is open, the copy of a workbook needs no name. */
    private static WrittenRows readWorkbook(Store store, String path, TableSchema columns) throws IOException {
        Path copy = Files.createTempFile("landfall", ".xlsx");
        try {
            try (InputStream bytes = store.open(path, 0);
                    OutputStream out = Files.newOutputStream(copy)) {
                bytes.transferTo(out);
            }
            return new WrittenXlsx(columns, copy);
        } finally {
            Files.delete(copy);
        }
    }

    /** Throws the failure of a lost connection, which a parser may have wrapped. */
    private static void checkConnection(Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof LandfallException own && own.kind() == LandfallException.Kind.TRANSIENT) {
                throw own;
            }
        }
    }

    private final class Reader implements SplitReader {
        private final String path;

        private final RowBatchBuilder batch = new RowBatchBuilder(schema);
        private final TableSchema fileSchema = layout.fileSchema();

        /** For each column its place in the file, or -1 if its value is in the file's path or is missing. */
        private final int[] places;

        private final Map<String, @Nullable String> partition = new HashMap<>();
        private @Nullable WrittenRows rows;
        private boolean ended;

        Reader(String path) {
            this.path = path;
            this.places = schema.columnNames().stream()
                    .mapToInt(fileSchema.columnNames()::indexOf)
                    .toArray();
            String folder = path;
            for (int i = layout.partitionBy().size() - 1; i >= 0; i--) {
                folder = StorePath.parent(folder);
                partition.put(layout.partitionBy().get(i), HivePartition.value(StorePath.name(folder)));
            }
        }

        @Override
        public @Nullable RowBatch next() {
            try {
                if (rows == null) {
                    rows = read(store, path, layout.format(), fileSchema);
                }
                while (!ended && !batch.isFull()) {
                    List<@Nullable String> values = rows.next();
                    ended = values == null;
                    if (values != null) {
                        add(values);
                    }
                }
                return batch.isEmpty() ? null : batch.build();
            } catch (IOException e) {
                checkConnection(e);
                throw new LandfallException(
                        LandfallException.Kind.FAILED,
                        "%s is not as Landfall wrote it: %s".formatted(path, e.getMessage()),
                        e);
            }
        }

        private void add(List<@Nullable String> values) throws IOException {
            if (values.size() > fileSchema.columns().size()) {
                throw new IOException("a row has more values than the table has columns.");
            }
            batch.beginRow();
            for (int i = 0; i < places.length; i++) {
                int place = places[i];
                batch.putString(
                        place < 0
                                ? partition.get(schema.columns().get(i).name())
                                : place < values.size() ? values.get(place) : null);
            }
            batch.endRow();
        }

        @Override
        public void close() {
            try {
                if (rows != null) {
                    rows.close();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
