package dev.landfall.connector.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.ValueText;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Packs values from the text that {@link ValueText} writes, or that PostgreSQL prints in its ISO style. */
public final class ValueParser {
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private ValueParser() {}

    /**
     * Puts the current row's next value. If the type cannot hold it whole, the row ends as a reject that keeps the text.
     *
     * @param text null for NULL
     */
    public static void put(RowBatchBuilder out, DataType type, @Nullable String text) {
        if (text == null) {
            out.putNull();
            return;
        }
        try {
            switch (type.kind()) {
                case BOOLEAN -> out.putBoolean(text.equals("t") || (!text.equals("f") && bool(text)));
                case FLOAT32, FLOAT64 -> Floats.putPrinted(type.kind(), text, out);
                case CHAR -> {
                    byte[] utf8 = Strings.encode(UTF_8, text);
                    new Strings(type).put(utf8, 0, Strings.unpadded(utf8, 0, utf8.length), out);
                }
                default -> putStrictly(type, text, out);
            }
        } catch (UnfitValueException unfit) {
            out.putUnreadable(text.getBytes(UTF_8), unfit.reason(type));
        }
    }

    /** Likewise for a date or a time that has been read already, as so many microseconds after a packed day's midnight. */
    public static void putMoment(RowBatchBuilder out, DataType type, int day, long micros, Supplier<String> text) {
        try {
            if (type.kind() == TypeKind.TIME) {
                CalendarTime.putTime(type, micros, out);
            } else {
                CalendarTime.of(day, micros).put(type, out);
            }
        } catch (UnfitValueException unfit) {
            out.putUnreadable(text.get().getBytes(UTF_8), unfit.reason(type));
        }
    }

    /** Reads text that is a user's data, so with no allowance for how a database prints its own values. */
    static void putStrictly(DataType type, String text, RowBatchBuilder out) {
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
        }
    }

    static void putBytes(DataType type, byte[] value, RowBatchBuilder out) {
        checkByteCount(type, value.length);
        out.putBytes(value);
    }

    static void checkByteCount(DataType type, int count) {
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
