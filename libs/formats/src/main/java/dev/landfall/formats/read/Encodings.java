package dev.landfall.formats.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.ReadSettings;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What an input's first bytes say of how to read it. */
final class Encodings {
    private static final Pattern DECLARED = Pattern.compile("<\\?xml[^>]*encoding\\s*=\\s*[\"']([A-Za-z][\\w.-]*)");
    private static final Map<String, String> NO_TEXT = Map.of(
            "\u001f\u008b\b", "it is packed by gzip. End its name with .gz",
            "PK\3\4", "it is a workbook or a zip archive. End its name with .xlsx or .zip",
            "\u00d0\u00cf\u0011\u00e0\u00a1\u00b1", "it is an .xls workbook. Save it as .xlsx or as CSV",
            "PAR1\u0015", "it is a Parquet file, which Landfall does not read. Export it as CSV or JSON Lines");

    private Encodings() {}

    /** A byte order mark holds over what the user has said, which is for all the files of a folder. */
    static Charset of(Input input, Metered bytes, ReadSettings settings) throws IOException {
        // In the middle of a log, such bytes are only a bad line.
        String start = input.linesBefore() > 0 ? "" : start(bytes);
        NO_TEXT.forEach((signature, what) -> {
            if (start.startsWith(signature)) {
                throw new BadInput(what);
            }
        });
        if (start.startsWith("\u00ef\u00bb\u00bf")) {
            return UTF_8;
        }
        // With two zeros after it, the first of these marks UTF-32.
        if ((start.startsWith("\u00ff\u00fe") && !start.startsWith("\0\0", 2)) || start.startsWith("\u00fe\u00ff")) {
            return UTF_16;
        }
        Matcher declared = DECLARED.matcher(start);
        // .NET declares UTF-16 in text that is then saved otherwise. Were it true, it could not have been read here.
        return input.format() == Format.XML
                        && settings.encoding() == null
                        && declared.lookingAt()
                        && Charset.isSupported(declared.group(1))
                        && !declared.group(1).matches("(?i)utf-?16.*")
                ? Charset.forName(declared.group(1))
                : settings.charset(input);
    }

    /** A character for each of the next few bytes, which stay to be read. */
    static String start(Metered bytes) throws IOException {
        bytes.mark(256);
        String start = new String(bytes.readNBytes(256), ISO_8859_1);
        bytes.reset();
        return start;
    }
}
