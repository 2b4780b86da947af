package dev.landfall.cdc.postgres;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.cdc.flow.RowImage;
import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.schema.DataType;
import java.time.LocalDate;
import java.util.HexFormat;

/** Packs the text that the log has for a value into what a binary COPY gives for it. */
final class TextValues {
    private static final int DATE_LENGTH = "yyyy-mm-dd".length();

    private TextValues() {}

    static RowImage.Decoder decoder(DataType type) {
        RowImage.Decoder parsed =
                (data, at, length, out) -> ValueParser.put(out, type, new String(data, at, length, UTF_8));
        return switch (type.kind()) {
            case CHAR, VARCHAR, TEXT, JSON, NATIVE -> (data, at, length, out) -> out.putBytes(data, at, length);
            case JSONB -> (data, at, length, out) -> out.putUtf8(data, at, length);
            case INT16 -> (data, at, length, out) -> out.putShort((short) integer(data, at, length));
            case INT32 -> (data, at, length, out) -> out.putInt((int) integer(data, at, length));
            case INT64 -> (data, at, length, out) -> out.putLong(integer(data, at, length));
            case DECIMAL ->
                (data, at, length, out) -> {
                    if (data[at + length - 1] <= '9') {
                        out.putDecimal(data, at, at + length, 0);
                    } else {
                        out.putNonFiniteDecimal(Double.parseDouble(new String(data, at, length, US_ASCII)));
                    }
                };
            case DATE ->
                (data, at, length, out) -> {
                    if (length == DATE_LENGTH) {
                        out.putDate(LocalDate.of((int) integer(data, at, 4), (int) integer(data, at + 5, 2), (int)
                                integer(data, at + 8, 2)));
                    } else {
                        parsed.put(data, at, length, out);
                    }
                };
            // A geometry's digits have no \x before them.
            case BYTES ->
                (data, at, length, out) -> {
                    int prefix = data[at] == '\\' ? 2 : 0;
                    out.putBytes(HexFormat.of().parseHex(new String(data, at + prefix, length - prefix, US_ASCII)));
                };
            default -> parsed;
        };
    }

    private static long integer(byte[] data, int at, int length) {
        boolean negative = data[at] == '-';
        long value = 0;
        for (int i = negative ? 1 : 0; i < length; i++) {
            value = value * 10 + data[at + i] - '0';
        }
        return negative ? -value : value;
    }
}
