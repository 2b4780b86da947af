package dev.landfall.formats.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.landfall.core.error.LandfallException;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.ReadSettings;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.SequenceReader;
import org.jspecify.annotations.Nullable;

/** The rows of separated text. */
final class CsvGrid implements Grid {

    private static final int SAMPLE = 1 << 16;
    private static final Pattern MARKUP = Pattern.compile("(?i)\\s*<(!doctype html|html[ >]|\\?xml )");

    private final Metered bytes;
    private final String separator;
    private final CsvReader<Cells> parser;
    private final Iterator<Cells> rows;
    private long line;

    private CsvGrid(Metered bytes, String separator, CsvReader<Cells> parser) {
        this.bytes = bytes;
        this.separator = separator;
        this.parser = parser;
        this.rows = parser.iterator();
    }

    static CsvGrid open(Metered bytes, Charset charset, Format format, ReadSettings settings) throws IOException {
        Reader text = Readers.text(bytes, charset);
        char[] buffer = new char[SAMPLE];
        String start = new String(buffer, 0, IOUtils.read(text, buffer));
        if (start.length() > 3 && start.charAt(1) == 0 && start.charAt(3) == 0) {
            throw new BadInput(Readers.wrongBytes(charset));
        }
        if (MARKUP.matcher(start).lookingAt()) {
            throw new BadInput(
                    "it is a web page or XML, not CSV. If it was downloaded, look for an error in it; if it is XML, give --format xml");
        }
        String separator = settings.separator() != null
                ? settings.separator()
                : format == Format.TSV ? "\t" : Separators.of(start, settings.quote());
        boolean padded = Separators.padded(start, separator, settings.quote());
        return new CsvGrid(
                bytes,
                separator,
                CsvRow.parser(separator, settings.quote())
                        .trimWhitespacesAroundQuotes(padded)
                        .skipEmptyLines(false)
                        .build(
                                new CsvRow(settings.nullTexts(), padded),
                                new SequenceReader(new StringReader(start), text)));
    }

    @Override
    public @Nullable Cells next() throws IOException {
        try {
            bytes.passed();
            Cells row = rows.hasNext() ? rows.next() : null;
            line = row == null ? line : row.line();
            return row;
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } catch (CsvParseException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            if (cause instanceof BadInput || cause instanceof LandfallException) {
                throw (RuntimeException) cause;
            }
            throw new BadInput(
                    "the row after line " + line + " has a quote that is never closed, or text after a closing one."
                            + " Double the quotes in a quoted field; or, if quotes are plain text here, give --quote none");
        }
    }

    @Override
    public String separator() {
        return separator;
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
