package dev.landfall.formats.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.landfall.formats.record.BadInput;
import java.io.IOException;
import java.util.Map;

/** Files that are named as text, and whose first bytes tell what they are instead. */
final class MagicBytes {
    private static final int LONGEST = 6;
    private static final Map<String, String> SIGNATURES = Map.of(
            "\u001f\u008b\b", "it is packed by gzip. End its name with .gz",
            "PK\3\4", "it is a workbook or a zip archive. End its name with .xlsx or .zip",
            "\u00d0\u00cf\u0011\u00e0\u00a1\u00b1", "it is an .xls workbook. Save it as .xlsx or as CSV",
            "PAR1\u0015", "it is a Parquet file. End its name with .parquet, or give --format parquet");

    private MagicBytes() {}

    /** The bytes stay to be read. */
    static void refuse(BoundedReader bytes) throws IOException {
        bytes.mark(LONGEST);
        String start = new String(bytes.readNBytes(LONGEST), ISO_8859_1);
        bytes.reset();
        SIGNATURES.forEach((signature, what) -> {
            if (start.startsWith(signature)) {
                throw new BadInput(what);
            }
        });
    }
}
