package dev.landfall.cdc.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.landfall.connector.row.RowBatchBuilder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import tools.jackson.core.io.NumberOutput;

/** Spells MySQL's stored JSON byte for byte as a query does. Debezium's decoder bends large numbers, times and names. */
final class BinaryJson {
    private static final int LARGE_ARRAY = 3;
    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int INT32 = 7;
    private static final int UINT32 = 8;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int SQL_VALUE = 15;

    /** No type of MySQL's: it marks a value that {@link #asStored} has spelt already. */
    private static final int SPELT = 127;

    private static final int SQL_TIMESTAMP = 7;
    private static final int SQL_TIME = 11;
    private static final int SQL_DATETIME = 12;
    private static final int SQL_STRING = 253;

    /** A double has no exponent while its point is within so many places of its first digit. */
    private static final int PLAIN_PLACES = 15;

    private static final List<String> LITERALS = List.of("null", "true", "false");
    private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(76, new byte[] {'\n'});

    /**
     * One value within a stored document. An object or an array has a count and a size, the places of any names, and for each
     * value its type and then itself or its place.
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Value(byte[] data, int type, int at) {
        /** The server takes a document of no bytes for JSON's null. */
        static Value of(byte[] stored) {
            return stored.length == 0 ? new Value(new byte[1], LITERAL, 0) : new Value(stored, stored[0], 1);
        }

        boolean isObject() {
            return type == 0 || type == 1;
        }

        boolean isArray() {
            return type == 2 || type == LARGE_ARRAY;
        }

        int size() {
            return (int) number(0, width());
        }

        /** One character for each byte of UTF-8. */
        String name(int index) {
            int entry = 2 * width() + index * (width() + 2);
            return new String(data, at + (int) number(entry, width()), (int) number(entry + width(), 2), ISO_8859_1);
        }

        Value child(int index) {
            int width = width();
            int entry = 2 * width + (isObject() ? size() * (width + 2) : 0) + index * (width + 1);
            int itsType = data[at + entry];
            boolean inline = itsType >= LITERAL && itsType <= (width == 2 ? UINT16 : UINT32);
            return new Value(data, itsType, at + (inline ? entry + 1 : (int) number(entry + 1, width)));
        }

        private int width() {
            return type % 2 == 0 ? 2 : 4;
        }

        private long number(int offset, int length) {
            return Numbers.littleEndian(data, at + offset, length);
        }

        /** The bytes after a length, which has seven bits in each byte. */
        private byte[] counted(int offset) {
            int start = at + offset;
            int next = start;
            int length = 0;
            do {
                length |= (data[next] & 0x7F) << (7 * (next - start));
            } while (data[next++] < 0);
            Objects.checkFromIndexSize(next, length, data.length);
            return Arrays.copyOfRange(data, next, next + length);
        }
    }

    /** One character for each byte of UTF-8. */
    private final StringBuilder text = new StringBuilder();

    static void put(byte[] data, int at, int length, RowBatchBuilder out) {
        byte[] stored = Arrays.copyOfRange(data, at, at + length);
        try {
            out.putJsonb(spell(stored));
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            out.putUnreadable(stored, "The JSON cannot be read from the log.");
        }
    }

    static byte[] spell(byte[] stored) {
        Value value = Value.of(stored);
        if (value.type() == SPELT) {
            return Arrays.copyOfRange(stored, 1, stored.length);
        }
        BinaryJson json = new BinaryJson();
        json.value(value);
        return json.text.toString().getBytes(ISO_8859_1);
    }

    /** What has been spelt so far, in a form that can stand for a stored document. */
    byte[] asStored() {
        return ((char) SPELT + text.toString()).getBytes(ISO_8859_1);
    }

    void value(Value value) {
        switch (value.type()) {
            case 0, 1, 2, LARGE_ARRAY ->
                container(value.isObject(), value.size(), value::name, i -> value(value.child(i)));
            case LITERAL -> text.append(LITERALS.get((int) value.number(0, 1)));
            case INT16 -> text.append((short) value.number(0, 2));
            case UINT16 -> text.append(value.number(0, 2));
            case INT32 -> text.append((int) value.number(0, 4));
            case UINT32 -> text.append(value.number(0, 4));
            case INT64 -> text.append(value.number(0, 8));
            case UINT64 -> text.append(Long.toUnsignedString(value.number(0, 8)));
            case DOUBLE -> text.append(spell(Double.longBitsToDouble(value.number(0, 8))));
            case STRING -> quote(new String(value.counted(0), ISO_8859_1));
            case SQL_VALUE -> sqlValue((int) value.number(0, 1), value.counted(1));
            default -> throw new IllegalArgumentException();
        }
    }

    /** @param spellChild spells the value at an index */
    void container(boolean object, int size, IntFunction<String> names, IntConsumer spellChild) {
        text.append(object ? '{' : '[');
        for (int i = 0; i < size; i++) {
            text.append(i == 0 ? "" : ", ");
            if (object) {
                quote(names.apply(i));
                text.append(": ");
            }
            spellChild.accept(i);
        }
        text.append(object ? '}' : ']');
    }

    private void sqlValue(int type, byte[] value) {
        switch (type) {
            case Cell.DECIMAL ->
                text.append(new BigDecimal(new String(Numbers.decimal(value, 2, value[0], value[1]), ISO_8859_1))
                        .toPlainString());
            case Cell.DATE, SQL_TIME, SQL_DATETIME, SQL_TIMESTAMP ->
                quote(time(type, Numbers.littleEndian(value, 0, 8)));
            case SQL_STRING -> quote(new String(value, ISO_8859_1));
            default -> quote("base64:type" + type + ":" + BASE64.encodeToString(value));
        }
    }

    private static String time(int type, long packed) {
        long whole = Math.abs(packed) >> 24;
        long months = whole >> 22;
        String date = String.format(Locale.ROOT, "%04d-%02d-%02d", months / 13, months % 13, whole >> 17 & 31);
        String clock = String.format(
                Locale.ROOT,
                "%02d:%02d:%02d.%06d",
                whole >> 12 & (type == SQL_TIME ? 1023 : 31),
                whole >> 6 & 63,
                whole & 63,
                Math.abs(packed) & 0xFFFFFF);
        return type == Cell.DATE ? date : type == SQL_TIME ? (packed < 0 ? "-" : "") + clock : date + " " + clock;
    }

    /** The fewest digits that read back as it, with a point or an exponent to tell it from an integer. */
    static String spell(double value) {
        double size = Math.abs(value);
        BigDecimal number = new BigDecimal(NumberOutput.toString(size, true));
        // That has two digits even where one would do.
        BigDecimal rounded = number.round(new MathContext(1));
        number = (rounded.doubleValue() == size ? rounded : number).stripTrailingZeros();
        int point = number.precision() - number.scale();
        String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
        if (point > -PLAIN_PLACES && (point <= PLAIN_PLACES || number.scale() > 0)) {
            return sign + number.toPlainString() + (number.scale() > 0 ? "" : ".0");
        }
        return sign + number.scaleByPowerOfTen(1 - point).toPlainString() + "e" + (point - 1);
    }

    private void quote(String value) {
        text.append('"');
        for (int i = 0; i < value.length(); i++) {
            char character = value.charAt(i);
            if (character >= ' ' && character != '"' && character != '\\') {
                text.append(character);
            } else {
                int known = "\b\t\n\f\r\"\\".indexOf(character);
                text.append('\\')
                        .append(known < 0 ? "u" + HexFormat.of().toHexDigits(character) : "btnfr\"\\".charAt(known));
            }
        }
        text.append('"');
    }
}
