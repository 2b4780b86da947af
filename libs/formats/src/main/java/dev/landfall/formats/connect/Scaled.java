package dev.landfall.formats.connect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Connect's Decimal: a JSON number, or in base64 an integer that the schema's scale turns into one. */
record Scaled(DataType type, int scale) implements ValueReader {
    private static final int MAX_BYTES = 64 * 1024;
    private static final int MAX_PLAIN_SCALE = 16_383;

    @Override
    public String text(Json value) {
        return value instanceof Json.Digits number ? number.text() : spell(number(value, scale));
    }

    /** Most values plainly fit their type, and need not be parsed again to find that out. */
    @Override
    public void put(Json value, RowBatchBuilder out) {
        if (value instanceof Json.Text && type.bounded() && type.scale() == scale && scale >= 0) {
            BigDecimal number = number(value, scale);
            if (number.precision() <= type.size()) {
                out.putDecimal(number.toPlainString().getBytes(US_ASCII));
                return;
            }
        }
        ValueReader.super.put(value, out);
    }

    static BigDecimal number(Json value, int scale) {
        byte[] bytes = value.asBytes();
        if (bytes.length == 0 || bytes.length > MAX_BYTES) {
            throw new Malformed("the value has " + bytes.length + " bytes");
        }
        BigInteger digits = new BigInteger(bytes);
        return bytes.length <= Long.BYTES
                ? BigDecimal.valueOf(digits.longValue(), scale)
                : new BigDecimal(digits, scale);
    }

    static String spell(BigDecimal number) {
        return Math.abs((long) number.scale()) <= MAX_PLAIN_SCALE ? number.toPlainString() : number.toString();
    }
}
