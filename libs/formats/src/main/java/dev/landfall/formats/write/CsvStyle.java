package dev.landfall.formats.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.List;

/**
 * How rows are spelt in a CSV or TSV file. It is stored beside tables as JSON, so its fields keep their names.
 *
 * @param encoding the name of a charset
 * @param titles the fields of the header; if there are none, it has the columns' names
 */
public record CsvStyle(
        char separator, String encoding, boolean bom, boolean header, List<String> titles, String nullText, Text text) {

    /** What becomes of text that a spreadsheet would take for a formula. */
    public enum Text {
        /** It gets a {@code '} before it. */
        GUARDED,
        EXACT,
        /** It stays as it is, and no value is quoted. */
        PLAIN
    }

    public Charset charset() {
        return Charset.forName(encoding);
    }

    /** Whether the encoding has all of a text's characters. Some write one that they lack as another, so it is read back. */
    public boolean holds(String value) {
        Charset charset = charset();
        return charset.equals(UTF_8) || new String(value.getBytes(charset), charset).equals(value);
    }

    /** This style for rows that go on from the start of a file. */
    public CsvStyle withoutHead() {
        return new CsvStyle(separator, encoding, false, false, List.of(), nullText, text);
    }
}
