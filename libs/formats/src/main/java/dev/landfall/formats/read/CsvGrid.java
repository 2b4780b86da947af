package dev.landfall.formats.read;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.ReadSettings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.SequenceReader;
import org.jspecify.annotations.Nullable;

/** The rows of separated text. */
final class CsvGrid implements Grid {

    private static final int SAMPLE = 1 << 16;
    private static final int LONGEST_SAMPLE = 1 << 22;
    private static final Pattern MARKUP = Pattern.compile("(?i)\\s*<(!doctype html|html[ >]|\\?xml )");

    private final Input input;
    private final ReadSettings settings;
    private final int skipped;
    private final String separator;
    private final boolean padded;
    private final @Nullable StrayQuotes strayQuotes;
    private BoundedReader bytes;
    private CsvParser.Rows rows;
    private boolean trims;
    private long line;

    CsvGrid(Input input, BoundedReader bytes, ReadSettings settings) throws IOException {
        this.input = input;
        this.bytes = bytes;
        this.settings = settings;
        this.skipped = settings.rows().linesAbove();
        this.line = skipped;
        BufferedReader text = new BufferedReader(Readers.text(bytes, settings.charset(input)));
        String firstLine = skipLines(text);
        String start = sample(text);
        if (start.length() > 3 && start.charAt(1) == 0 && start.charAt(3) == 0) {
            throw new BadInput(Readers.wrongBytes(settings.charset(input)));
        }
        if (MARKUP.matcher(start).lookingAt()) {
            throw new BadInput(
                    "it is a web page or XML, not CSV. If it was downloaded, look for an error in it; if it is XML, give --format xml");
        }
        // The sample may end in the middle of a line.
        String lines =
                start.length() < SAMPLE || !start.contains("\n") ? start : start.substring(0, start.lastIndexOf('\n'));
        this.separator = Optional.ofNullable(settings.separator())
                .or(() -> Separators.told(skipped > 0 ? firstLine : start))
                .orElseGet(() -> Separators.of(lines, settings.quote(), input.format() == Format.TSV ? "\t" : ","));
        this.padded = Separators.padded(lines, separator, settings.quote());
        this.trims = padded;
        this.strayQuotes = settings.quoting().told() ? null : new StrayQuotes(separator, settings.quote(), padded);
        this.rows = parse(new SequenceReader(new StringReader(start), text));
    }

    /** What stands above the table need not be CSV. Returns the first of those lines. */
    private String skipLines(BufferedReader text) throws IOException {
        String first = skipped == 0 ? "" : requireNonNullElse(text.readLine(), "");
        for (int i = 1; i < skipped && text.readLine() != null; i++) {
            bytes.passed();
        }
        return first;
    }

    /** Long enough to have some lines that are no comments. */
    private static String sample(Reader text) throws IOException {
        char[] buffer = new char[SAMPLE];
        String start = "";
        int count;
        do {
            count = IOUtils.read(text, buffer);
            start += new String(buffer, 0, count);
        } while (count == SAMPLE
                && start.length() < LONGEST_SAMPLE
                && start.startsWith("#")
                && start.lines().filter(line -> !line.startsWith("#")).count() < 3);
        return start;
    }

    private CsvParser.Rows parse(Reader text) {
        Character escape = settings.quoting().escape();
        char quote = escape == null ? settings.quote() : Unescaping.quoteFor(settings.quote());
        return new CsvParser(separator, quote, new CsvRow(settings.nullTexts(), padded).after(skipped))
                .trimAroundQuotes(trims)
                .keepEmptyLines()
                .parse(escape == null ? text : new Unescaping(text, separator, settings.quote(), escape));
    }

    @Override
    public @Nullable Cells next() throws IOException {
        try {
            Cells row;
            do {
                bytes.passed();
                row = rows.next();
            } while (row != null && row.line() <= line);
            if (row != null) {
                line = row.line();
                if (strayQuotes != null) {
                    strayQuotes.check(row);
                }
            }
            return row;
        } catch (CsvParser.Malformed e) {
            if (trims) {
                throw new BadInput("the row after line " + line
                        + " has a quote that is never closed, or text after a closing one. If quotes are plain text here,"
                        + " give --quote none. If a backslash escapes them, give --escape '\\'."
                        + (line < Header.SAMPLE_ROWS
                                ? " If the line is a title, give the header's line with --header-row."
                                : "")
                        + " Otherwise double the quotes in a quoted field");
            }
            startAgainTrimming();
            return next();
        }
    }

    /** The parser that allows spaces and tabs around quotes is slower, so it takes over only when the other has failed. */
    private void startAgainTrimming() throws IOException {
        bytes.close();
        bytes = new BoundedReader(input.opener().open());
        BufferedReader text = new BufferedReader(Readers.text(bytes, settings.charset(input)));
        skipLines(text);
        trims = true;
        rows = parse(text);
    }

    @Override
    public String separator() {
        return separator;
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
