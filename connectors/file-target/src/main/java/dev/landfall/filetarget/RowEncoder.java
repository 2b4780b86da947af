package dev.landfall.filetarget;

import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.filesystem.Upload;
import dev.landfall.formats.write.CsvRowWriter;
import dev.landfall.formats.write.RowFileWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes rows to a stream in a format and its compression, and counts them. It never closes the stream. For one thread. */
final class RowEncoder implements AutoCloseable {
    private final UploadStream out;
    private final @Nullable Gzip gzip;
    private final RowFileWriter writer;
    private long rows;

    RowEncoder(UploadStream out, boolean compressed, Function<OutputStream, RowFileWriter> writers) {
        this.out = out;
        try {
            this.gzip = compressed ? new Gzip(out) : null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.writer = writers.apply(gzip == null ? out : gzip);
    }

    RowEncoder(UploadStream out, FileFormat format, TableSchema schema) {
        this(out, format.gzip(), bytes -> format.writer(schema, bytes));
    }

    UploadStream out() {
        return out;
    }

    /** Returns the rows that the format cannot hold. */
    List<Reject> write(RowBatch batch) {
        try {
            List<Reject> rejects = writer.write(batch);
            rows += batch.size() - rejects.size();
            return rejects;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ends the format and the compression, and then does as {@link UploadStream#finish}. */
    Upload finish() {
        try {
            writer.finish();
            if (gzip != null) {
                gzip.finish();
            }
            return out.finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** About how many bytes the file would have if it ended now. */
    long estimatedSize() {
        return gzip == null ? writer.size() : out.size();
    }

    long rows() {
        return rows;
    }

    /** See {@link CsvRowWriter#guardedValues}. */
    long guardedValues() {
        return writer instanceof CsvRowWriter csv ? csv.guardedValues() : 0;
    }

    /** The summary's sentence about so many guarded values, if there are any. */
    static List<String> guardNotes(long values) {
        return values == 0
                ? List.of()
                : List.of(
                        "A ' was put before %s that a spreadsheet would run as a formula. For a program, use %s exact."
                                .formatted(Plurals.counted(values, "value"), ExportOptions.TEXT));
    }

    @Override
    public void close() {
        writer.close();
        if (gzip != null) {
            gzip.release();
        }
    }

    private static final class Gzip extends GZIPOutputStream {
        Gzip(OutputStream out) throws IOException {
            super(out, 32 * 1024);
        }

        /** Frees the deflater's memory. Closing the stream would write the end of a file that may have been given up. */
        void release() {
            def.end();
        }
    }
}
