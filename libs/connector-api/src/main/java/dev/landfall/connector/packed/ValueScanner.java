package dev.landfall.connector.packed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** Packs values from their text forms. A method that throws an {@link UnfitValueException} has put nothing. */
public final class ValueScanner {
    private static final int UUID_BYTES = 16;
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private ValueScanner() {}

    /** Reads the text that {@link ValueText} writes, or that PostgreSQL prints in its ISO style. */
    public static void putPrinted(DataType type, String text, PackedWriter out) {
        switch (type.kind()) {
            case BOOLEAN -> out.putBoolean(text.equals("t") || (!text.equals("f") && bool(text)));
            case FLOAT32, FLOAT64 -> Floats.putPrinted(type.kind(), text, out);
            case CHAR, VARCHAR, TEXT, JSON, JSONB, NATIVE -> {
                byte[] utf8 = Strings.encode(UTF_8, text);
                Strings.putPrinted(type, utf8, 0, utf8.length, out);
            }
            default -> putStrictly(type, text, out);
        }
    }

    /** Reads text that is a user's data, so with no allowance for how a database prints its own values. */
    public static void putStrictly(DataType type, String text, PackedWriter out) {
        switch (type.kind()) {
            case BOOLEAN -> out.putBoolean(bool(text));
            case INT16, INT32, INT64 -> Integers.put(type.kind(), Integers.parse(text), out);
            case DECIMAL -> Decimals.put(type, text, out);
            case FLOAT32, FLOAT64 -> Floats.put(type.kind(), text, out);
            case CHAR, VARCHAR, TEXT, JSON, JSONB, NATIVE -> new Strings(type).put(text, out);
            case UUID -> out.putBytes(uuid(text));
            case BITS -> Bits.put(type, text, out);
            case DATE, LOCAL_DATETIME, INSTANT -> IsoDates.moment(text).put(type, out);
            case TIME -> CalendarTime.putTime(type, IsoDates.time(text), out);
            case INTERVAL -> Intervals.put(type, text, out);
            case BYTES -> putBytes(type, hex(text), out);
            case ARRAY, STRUCT, MAP -> NestedJson.TEXT_FORM.read(type, text, out);
        }
    }

    public static void putBytes(DataType type, byte[] value, PackedWriter out) {
        checkByteCount(type, value.length);
        out.putBytes(value);
    }

    public static void checkByteCount(DataType type, int count) {
        if (type.kind() == TypeKind.UUID && count != UUID_BYTES) {
            throw new UnfitValueException("has " + count + " bytes, not " + UUID_BYTES);
        }
        if (type.bounded() && count > type.size()) {
            throw new UnfitValueException("has " + count + " bytes");
        }
    }

    private static boolean bool(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new UnfitValueException("is neither true nor false");
        };
    }

    private static byte[] uuid(String text) {
        if (!UUID_TEXT.matcher(text).matches()) {
            throw new UnfitValueException("is not hex digits in groups of 8-4-4-4-12");
        }
        return HexFormat.of().parseHex(text.replace("-", ""));
    }

    private static byte[] hex(String text) {
        if (!text.startsWith("\\x")
                || text.length() % 2 != 0
                || !text.chars().skip(2).allMatch(HexFormat::isHexDigit)) {
            throw new UnfitValueException("is not \\x and pairs of hex digits");
        }
        return HexFormat.of().parseHex(text, 2, text.length());
    }
}
