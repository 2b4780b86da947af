package dev.landfall.formats.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.row.ByteSlice;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** Writes one JSON object a line. Numbers keep all their digits, and JSON and nested values are nested. */
public final class JsonLinesRowWriter extends LineWriter {
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final byte[] QUOTE = {'"'};
    private static final byte[] NOTHING = {};

    /** The bytes that a JSON string holds as they are, with no check. */
    private static final boolean[] ORDINARY = new boolean[256];

    static {
        for (int ascii = ' '; ascii < 0x80; ascii++) {
            ORDINARY[ascii] = ascii != '"' && ascii != '\\';
        }
    }

    /** What comes before each value. */
    private final byte[][] keys;

    private final TypeKind[] kinds;
    private final QuickText quick = new QuickText();

    public JsonLinesRowWriter(TableSchema schema, OutputStream out) {
        super(out, UTF_8);
        List<Column> columns = schema.columns();
        this.kinds = columns.stream().map(column -> column.type().kind()).toArray(TypeKind[]::new);
        this.keys = new byte[kinds.length][];
        Arrays.setAll(keys, i -> ((i == 0 ? "{" : ",") + quoted(columns.get(i).name()) + ":").getBytes(UTF_8));
    }

    /** Whether the text form of such a value is JSON. */
    static boolean isJson(TypeKind kind) {
        return kind == TypeKind.JSON || kind == TypeKind.JSONB || kind.isNested();
    }

    @Override
    @Nullable
    Reject appendRow(RowCursor row) {
        for (int i = 0; i < kinds.length; i++) {
            append(keys[i]);
            if (row.isNull(i)) {
                append(NULL);
            } else if (!appendValue(row, i)) {
                return row.reject(i, NOT_UTF8);
            }
        }
        appendAscii('}');
        appendAscii('\n');
        return null;
    }

    /** Returns false for text that is not UTF-8. */
    private boolean appendValue(RowCursor row, int column) {
        TypeKind kind = kinds[column];
        if (quick.spell(row, column)) {
            boolean number = kind.family() == TypeKind.Family.LONG;
            append(number ? NOTHING : QUOTE);
            append(quick);
            append(number ? NOTHING : QUOTE);
            return true;
        }
        // JSON has no number for NaN or infinity.
        boolean literal = switch (kind.family()) {
            case BOOL, LONG -> true;
            case DOUBLE -> row.isFinite(column);
            default -> false;
        };
        ByteSlice value = row.getUtf8(column);
        if (literal) {
            append(value);
        } else if (!isJson(kind) && hasOnly(ORDINARY, value)) {
            appendAscii('"');
            append(value);
            appendAscii('"');
        } else {
            String text = decode(value);
            if (text == null) {
                return false;
            }
            // In JSON, a raw line break can only be spacing.
            append(isJson(kind) ? text.replace('\n', ' ').replace('\r', ' ') : quoted(text));
        }
        return true;
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(text, json);
        return json.append('"').toString();
    }
}
