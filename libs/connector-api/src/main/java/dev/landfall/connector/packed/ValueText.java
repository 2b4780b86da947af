package dev.landfall.connector.packed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;

/** The text form of a packed value: exact, the same in every zone and locale, and what PostgreSQL reads back. */
public final class ValueText {
    private ValueText() {}

    public static String of(DataType type, byte[] data, int at, int length) {
        return type.kind().isNested()
                ? new String(utf8(type, data, at, length), UTF_8)
                : of(type.kind(), data, at, length);
    }

    /** The text form in UTF-8. Text that is not valid UTF-8 keeps its bytes. */
    public static byte[] utf8(DataType type, byte[] data, int at, int length) {
        TypeKind kind = type.kind();
        if (kind.isPackedAsText() || kind == TypeKind.JSONB) {
            return Arrays.copyOfRange(data, kind == TypeKind.JSONB ? at + 1 : at, at + length);
        }
        return kind.isNested()
                ? NestedJson.TEXT_FORM.write(type, data, at, length)
                : of(kind, data, at, length).getBytes(UTF_8);
    }

    /** The text form of a value that is not nested. */
    public static String of(TypeKind kind, byte[] data, int at, int length) {
        return switch (kind) {
            case BOOLEAN -> Boolean.toString(data[at] != 0);
            case INT16 -> Short.toString(Packed.getShort(data, at));
            case INT32 -> Integer.toString(Packed.getInt(data, at));
            case INT64 -> Long.toString(Packed.getLong(data, at));
            case DECIMAL -> PackedDecimal.text(data, at);
            case FLOAT32 -> Float.toString(Float.intBitsToFloat(Packed.getInt(data, at)));
            case FLOAT64 -> Double.toString(Double.longBitsToDouble(Packed.getLong(data, at)));
            case CHAR, VARCHAR, TEXT, JSON, NATIVE -> new String(data, at, length, UTF_8);
            case JSONB -> new String(data, at + 1, length - 1, UTF_8);
            case UUID -> new UUID(Packed.getLong(data, at), Packed.getLong(data, at + 8)).toString();
            case BITS -> bits(data, at);
            case DATE -> date(Packed.getInt(data, at));
            case TIME -> clock(new StringBuilder(), Packed.getLong(data, at)).toString();
            case LOCAL_DATETIME -> dateTime(Packed.getLong(data, at), "");
            case INSTANT -> dateTime(Packed.getLong(data, at), "+00");
            case INTERVAL ->
                interval(Packed.getInt(data, at + 12), Packed.getInt(data, at + 8), Packed.getLong(data, at));
            case BYTES -> "\\x" + HexFormat.of().formatHex(data, at, at + length);
            case ARRAY, STRUCT, MAP -> throw new IllegalArgumentException("A nested value needs its whole type");
        };
    }

    private static String bits(byte[] data, int at) {
        char[] digits = new char[Packed.getInt(data, at)];
        for (int i = 0; i < digits.length; i++) {
            digits[i] = (data[at + 4 + i / 8] & (0x80 >> (i % 8))) == 0 ? '0' : '1';
        }
        return new String(digits);
    }

    private static String date(int days) {
        if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
            return infinity(days);
        }
        return calendar(days, "");
    }

    private static String dateTime(long micros, String zone) {
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            return infinity(micros);
        }
        StringBuilder time = clock(new StringBuilder(" "), Math.floorMod(micros, Packed.MICROS_PER_DAY));
        return calendar(Math.floorDiv(micros, Packed.MICROS_PER_DAY), time.append(zone));
    }

    private static String calendar(long days, CharSequence time) {
        LocalDate date = LocalDate.ofEpochDay(days + Packed.EPOCH_DAY);
        int year = date.getYear();
        StringBuilder text = new StringBuilder();
        pad(text, year > 0 ? year : 1 - year, 4).append('-');
        pad(text, date.getMonthValue(), 2).append('-');
        pad(text, date.getDayOfMonth(), 2);
        return text.append(time).append(year > 0 ? "" : " BC").toString();
    }

    private static String interval(int months, int days, long micros) {
        if ((months == Integer.MAX_VALUE && days == Integer.MAX_VALUE && micros == Long.MAX_VALUE)
                || (months == Integer.MIN_VALUE && days == Integer.MIN_VALUE && micros == Long.MIN_VALUE)) {
            return infinity(micros);
        }
        StringBuilder text = new StringBuilder();
        if (months != 0) {
            text.append(months).append(" mons ");
        }
        if (days != 0) {
            text.append(days).append(" days ");
        }
        return clock(text.append(micros < 0 ? "-" : ""), micros).toString();
    }

    /** Appends the size of a span as hours, minutes and seconds. */
    private static StringBuilder clock(StringBuilder text, long micros) {
        long seconds = Math.abs(micros / Packed.MICROS_PER_SECOND);
        long fraction = Math.abs(micros % Packed.MICROS_PER_SECOND);
        pad(text, seconds / 3600, 2).append(':');
        pad(text, seconds / 60 % 60, 2).append(':');
        pad(text, seconds % 60, 2);
        if (fraction != 0) {
            int digits = 6;
            for (; fraction % 10 == 0; fraction /= 10) {
                digits--;
            }
            pad(text.append('.'), fraction, digits);
        }
        return text;
    }

    private static String infinity(long sign) {
        return sign < 0 ? "-infinity" : "infinity";
    }

    static StringBuilder pad(StringBuilder text, long number, int width) {
        long bound = 10;
        for (int digits = 1; digits < width; digits++, bound *= 10) {
            if (number < bound) {
                text.append('0');
            }
        }
        return text.append(number);
    }
}
