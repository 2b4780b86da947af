package dev.landfall.formats.read;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Limits;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits separated text into rows of {@link Cells}. Files, messages and {@code text://} all go through this class, so
 * they agree on quoting and share the {@link Limits}. It guesses nothing. It is for one thread, and for one text at a
 * time.
 */
public final class CsvParser {
    /** The text has a quote that is never closed, or text after a closing quote. */
    public static final class Malformed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private Malformed(CsvParseException cause) {
            super(cause);
        }
    }

    /** The rows of one text. */
    public interface Rows {
        /**
         * The next row, or null after the last. The next call overwrites the row.
         *
         * @throws Malformed if the quotes do not match up
         * @throws BadInput if the row passes a limit
         */
        @Nullable
        Cells next() throws IOException;
    }

    private final CsvReader.CsvReaderBuilder builder;
    private final CsvRow row;

    /** A parser that skips empty lines, and for which only an empty unquoted field is NULL. A quote of 0 means none. */
    public CsvParser(String separator, char quote) {
        this(separator, quote, new CsvRow(List.of(), false));
    }

    CsvParser(String separator, char quote, CsvRow row) {
        this.row = row;
        this.builder = CsvReader.builder()
                .fieldSeparator(separator)
                // No text has this character.
                .quoteCharacter(quote == 0 ? '\uFFFF' : quote)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .maxBufferSize(2 * Limits.RECORD_BYTES);
    }

    /** Sets whether spaces and tabs may stand around a quoted field. Allowing them makes parsing slower. */
    public CsvParser trimAroundQuotes(boolean trims) {
        builder.trimWhitespacesAroundQuotes(trims);
        return this;
    }

    /** Makes each empty line a row with no cells. */
    CsvParser keepEmptyLines() {
        builder.skipEmptyLines(false);
        return this;
    }

    public Rows parse(Reader text) {
        return rows(builder.build(row, text).iterator());
    }

    /** Parses a short text without the buffer that a {@link Reader} needs. */
    Rows parse(String text) {
        return rows(builder.build(row, text).iterator());
    }

    private static Rows rows(Iterator<Cells> rows) {
        return () -> {
            try {
                return rows.hasNext() ? rows.next() : null;
            } catch (UncheckedIOException e) {
                throw requireNonNull(e.getCause());
            } catch (CsvParseException e) {
                // The library wraps whatever the input or the row's handler has thrown.
                Throwable cause = e.getCause();
                throw cause instanceof BadInput || cause instanceof LandfallException
                        ? (RuntimeException) cause
                        : new Malformed(e);
            }
        };
    }
}
