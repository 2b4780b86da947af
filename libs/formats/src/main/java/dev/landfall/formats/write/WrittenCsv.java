package dev.landfall.formats.write;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads back what a {@link CsvRowWriter} wrote. */
public final class WrittenCsv implements WrittenRows {
    private final List<Column> columns;
    private final CsvStyle style;
    private final BufferedReader text;
    private final Iterator<List<@Nullable String>> records;

    public WrittenCsv(TableSchema schema, CsvStyle style, InputStream in) throws IOException {
        this.columns = schema.columns();
        this.style = style;
        this.text = new BufferedReader(new InputStreamReader(in, style.charset().newDecoder()));
        text.skip(style.bom() ? 1 : 0);
        Pattern separator = Pattern.compile(String.valueOf(style.separator()), Pattern.LITERAL);
        this.records = style.text() == CsvStyle.Text.PLAIN
                ? text.lines().map(line -> unquoted(separator.split(line, -1))).iterator()
                : CsvReader.builder()
                        .fieldSeparator(style.separator())
                        // Comments are off, but their character must still differ from the separator.
                        .commentCharacter(style.separator() == '#' ? '!' : '#')
                        .skipEmptyLines(false)
                        .maxBufferSize(1 << 30)
                        .build(new Values(), text)
                        .iterator();
        if (style.header()) {
            next();
        }
    }

    @Override
    public @Nullable List<@Nullable String> next() throws IOException {
        try {
            return records.hasNext() ? records.next() : null;
        } catch (UncheckedIOException | CsvParseException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void close() throws IOException {
        text.close();
    }

    private List<@Nullable String> unquoted(String[] fields) {
        List<@Nullable String> values = new ArrayList<>();
        for (String field : fields) {
            values.add(value(values.size(), field, false));
        }
        return values;
    }

    private @Nullable String value(int column, String field, boolean quoted) {
        if (!quoted && field.equals(style.nullText())) {
            return null;
        }
        return column < columns.size() && CsvRowWriter.isGuarded(columns.get(column), style)
                ? FormulaGuard.undo(field)
                : field;
    }

    /** Gathers a record's values, since only the parser knows which were in quotes. */
    private final class Values extends CsvCallbackHandler<List<@Nullable String>> {
        private List<@Nullable String> values = new ArrayList<>();

        @Override
        protected void beginRecord(long line) {
            values = new ArrayList<>();
        }

        @Override
        protected void addField(char[] buffer, int from, int length, boolean quoted) {
            values.add(value(values.size(), new String(buffer, from, length), quoted));
        }

        @Override
        protected void setEmpty() {
            values.add(value(0, "", false));
        }

        @Override
        protected void setComment(char[] buffer, int from, int length) {
            throw new IllegalStateException("Comments are off");
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return values.size();
        }

        @Override
        protected List<@Nullable String> buildRecord() {
            return values;
        }
    }
}
