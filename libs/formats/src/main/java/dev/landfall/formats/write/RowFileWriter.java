package dev.landfall.formats.write;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import java.io.IOException;
import java.util.List;

/** Writes rows as one file, in one pass and in bounded memory. One thread uses it. It never closes its stream. */
public interface RowFileWriter extends AutoCloseable {
    /** Writes the rows, and returns those with a value that the format cannot hold exactly. */
    List<Reject> write(RowBatch rows) throws IOException;

    /** About how many bytes the file would have if it ended now. */
    long size();

    /** Writes whatever ends the file, and flushes. */
    void finish() throws IOException;

    /** Frees the writer's buffers, whether or not the file was finished. */
    @Override
    void close();
}
