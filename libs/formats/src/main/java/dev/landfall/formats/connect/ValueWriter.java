package dev.landfall.formats.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.packed.Fields;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;

/**
 * How a column's values are written in Connect's JSON.
 *
 * @param schema the members of the field's schema that give its type
 * @param conversion gives the JSON of the current field, or throws {@link Malformed} if the format cannot hold it
 */
record ValueWriter(Map<String, Json> schema, Map<String, String> parameters, Function<Fields, Json> conversion) {
    private static final long EPOCH_MICROS = Packed.EPOCH_DAY * Packed.MICROS_PER_DAY;

    static ValueWriter of(DataType type) {
        TypeKind kind = type.kind();
        Function<Fields, Json> digits = field -> new Json.Digits(field.text(kind));
        Function<Fields, Json> text = field -> new Json.Text(field.text(kind));
        return switch (kind) {
            case BOOLEAN ->
                plain("boolean", field -> field.data()[field.offset()] == 0 ? Json.Literal.FALSE : Json.Literal.TRUE);
            case INT16 -> plain("int16", digits);
            case INT32 -> plain("int32", digits);
            case INT64 -> plain("int64", digits);
            case FLOAT32 -> plain("float", field -> floating(field.text(kind)));
            case FLOAT64 -> plain("double", field -> floating(field.text(kind)));
            case DECIMAL -> type.bounded() ? decimal(type) : variableScale();
            case CHAR, VARCHAR, TEXT, NATIVE -> plain("string", field -> utf8(field, 0));
            case JSON -> named("string", Names.DEBEZIUM_DATA + "Json", field -> utf8(field, 0));
            case JSONB -> named("string", Names.DEBEZIUM_DATA + "Json", field -> utf8(field, 1));
            case ARRAY, STRUCT, MAP ->
                named("string", Names.DEBEZIUM_DATA + "Json", field -> new Json.Text(field.text(type)));
            case UUID -> named("string", Names.DEBEZIUM_DATA + "Uuid", text);
            // Debezium's Bits is a number, which has no length of its own.
            case BITS -> type.size() > 0 && type.size() <= ValueReaders.MAX_BITS ? bits(type) : plain("string", text);
            case DATE -> named("int32", Names.CONNECT + "Date", ValueWriter::date);
            case TIME -> named("int64", Names.DEBEZIUM_TIME + "MicroTime", field -> number(micros(field)));
            case LOCAL_DATETIME -> named("int64", Names.DEBEZIUM_TIME + "MicroTimestamp", ValueWriter::timestamp);
            case INSTANT -> named("string", Names.DEBEZIUM_TIME + "ZonedTimestamp", ValueWriter::instant);
            case INTERVAL -> named("string", Names.DEBEZIUM_TIME + "Interval", ValueWriter::interval);
            case BYTES ->
                plain(
                        "bytes",
                        field -> base64(
                                Arrays.copyOfRange(field.data(), field.offset(), field.offset() + field.length())));
        };
    }

    private static ValueWriter plain(String type, Function<Fields, Json> conversion) {
        return new ValueWriter(Map.of("type", new Json.Text(type)), Map.of(), conversion);
    }

    private static ValueWriter named(String type, String name, Function<Fields, Json> conversion) {
        return new ValueWriter(
                Map.of("type", new Json.Text(type), "name", new Json.Text(name), "version", number(1)),
                Map.of(),
                conversion);
    }

    private ValueWriter with(Map<String, String> given) {
        return new ValueWriter(schema, given, conversion);
    }

    private static ValueWriter decimal(DataType type) {
        return named("bytes", Names.CONNECT + "Decimal", field -> {
                    try {
                        return unscaled(finite(field).setScale(type.scale(), RoundingMode.UNNECESSARY));
                    } catch (ArithmeticException e) {
                        throw new Malformed("has more digits after the point than its column");
                    }
                })
                .with(Map.of(
                        Names.SCALE, Integer.toString(type.scale()), Names.PRECISION, Integer.toString(type.size())));
    }

    private static ValueWriter variableScale() {
        ValueWriter struct = named("struct", Names.DEBEZIUM_DATA + "VariableScaleDecimal", field -> {
            BigDecimal number = finite(field);
            return sorted(Map.of("scale", number(number.scale()), "value", unscaled(number)));
        });
        Map<String, Json> schema = new HashMap<>(struct.schema());
        schema.put("fields", new Json.Items(List.of(required("scale", "int32"), required("value", "bytes"))));
        return new ValueWriter(schema, Map.of(), struct.conversion());
    }

    private static Json required(String name, String type) {
        return sorted(
                Map.of("field", new Json.Text(name), "type", new Json.Text(type), "optional", Json.Literal.FALSE));
    }

    /** Equal rows must give equal bytes in every process, since a key's bytes choose its partition. */
    static Json sorted(Map<String, Json> members) {
        return new Json.Members(new TreeMap<>(members));
    }

    private static ValueWriter bits(DataType type) {
        return named("bytes", Names.DEBEZIUM_DATA + "Bits", field -> {
                    String digits = field.text(TypeKind.BITS);
                    if (digits.length() != type.size()) {
                        throw new Malformed("has " + digits.length() + " bits");
                    }
                    BitSet bits = new BitSet();
                    for (int i = 0; i < digits.length(); i++) {
                        bits.set(i, digits.charAt(digits.length() - 1 - i) == '1');
                    }
                    return base64(Arrays.copyOf(bits.toByteArray(), (digits.length() + 7) / 8));
                })
                .with(Map.of(Names.LENGTH, Integer.toString(type.size())));
    }

    private static Json floating(String text) {
        return isFinite(text) ? new Json.Digits(text) : new Json.Text(text);
    }

    private static boolean isFinite(String number) {
        return Character.isDigit(number.charAt(number.length() - 1));
    }

    private static BigDecimal finite(Fields field) {
        String text = field.text(TypeKind.DECIMAL);
        if (!isFinite(text)) {
            throw new Malformed("is a decimal's " + text);
        }
        return new BigDecimal(text);
    }

    private static Json utf8(Fields field, int skipped) {
        try {
            return new Json.Text(UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(field.data(), field.offset() + skipped, field.length() - skipped))
                    .toString());
        } catch (CharacterCodingException e) {
            throw new Malformed("is not UTF-8");
        }
    }

    private static Json date(Fields field) {
        int day = Packed.getInt(field.data(), field.offset());
        if (day == Integer.MAX_VALUE || day == Integer.MIN_VALUE) {
            return number(day > 0 ? Ticks.INFINITE_DAY : Ticks.MINUS_INFINITE_DAY);
        }
        return number(day + Packed.EPOCH_DAY);
    }

    private static Json timestamp(Fields field) {
        long micros = micros(field);
        if (isInfinite(micros)) {
            return number(micros > 0 ? Ticks.INFINITY : Ticks.MINUS_INFINITY);
        }
        if (micros >= Ticks.INFINITY - EPOCH_MICROS) {
            throw new Malformed("is later than 64 bits of microseconds reach, early in the year 294247");
        }
        return number(micros + EPOCH_MICROS);
    }

    private static Json instant(Fields field) {
        long micros = micros(field);
        if (isInfinite(micros)) {
            return new Json.Text(field.text(TypeKind.INSTANT));
        }
        long seconds = Math.floorDiv(micros, Packed.MICROS_PER_SECOND) + EPOCH_MICROS / Packed.MICROS_PER_SECOND;
        return new Json.Text(Instant.ofEpochSecond(seconds, Math.floorMod(micros, Packed.MICROS_PER_SECOND) * 1000)
                .toString());
    }

    private static Json interval(Fields field) {
        long micros = micros(field);
        if (isInfinite(micros) && field.text(TypeKind.INTERVAL).endsWith("infinity")) {
            return new Json.Text(field.text(TypeKind.INTERVAL));
        }
        int days = Packed.getInt(field.data(), field.offset() + 8);
        int months = Packed.getInt(field.data(), field.offset() + 12);
        long minute = 60 * Packed.MICROS_PER_SECOND;
        String seconds =
                BigDecimal.valueOf(micros % minute, 6).stripTrailingZeros().toPlainString();
        return new Json.Text("P" + months / 12 + "Y" + months % 12 + "M" + days + "DT" + micros / minute / 60 + "H"
                + micros / minute % 60 + "M" + seconds + "S");
    }

    private static boolean isInfinite(long micros) {
        return micros == Long.MAX_VALUE || micros == Long.MIN_VALUE;
    }

    private static long micros(Fields field) {
        return Packed.getLong(field.data(), field.offset());
    }

    private static Json number(long value) {
        return new Json.Digits(Long.toString(value));
    }

    private static Json unscaled(BigDecimal number) {
        return base64(number.unscaledValue().toByteArray());
    }

    private static Json base64(byte[] bytes) {
        return new Json.Text(Base64.getEncoder().encodeToString(bytes));
    }
}
