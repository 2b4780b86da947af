package dev.landfall.formats.write;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file that a {@link RowFileWriter} wrote back exactly. Unlike a source, it guesses nothing: it is told the
 * columns and the style. Closing it closes its file.
 */
public interface WrittenRows extends AutoCloseable {
    /**
     * The next row's values in their text form, or null after the last row. A file that was written before its table
     * gained columns has fewer values.
     */
    @Nullable
    List<@Nullable String> next() throws IOException;

    @Override
    void close() throws IOException;
}
