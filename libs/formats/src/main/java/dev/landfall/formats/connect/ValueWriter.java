package dev.landfall.formats.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.row.ByteSlice;
import dev.landfall.connector.row.Interval;
import dev.landfall.connector.row.ValueGetters;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * How a column's values are written in Connect's JSON.
 *
 * @param schema the members of the field's schema that give its type
 * @param conversion gives the JSON of a value that is not NULL
 */
record ValueWriter(Map<String, Json> schema, Map<String, String> parameters, Conversion conversion) {
    private static final long MICROS_PER_MINUTE = 60_000_000;
    private static final LocalDateTime FIRST_UNWRITABLE = LocalDate.EPOCH
            .atStartOfDay()
            .plusSeconds(Ticks.INFINITY / 1_000_000)
            .plusNanos(Ticks.INFINITY % 1_000_000 * 1000);

    /** Throws {@link Malformed} if the format cannot hold the value. */
    interface Conversion {
        Json of(ValueGetters values, int index);
    }

    Json write(ValueGetters values, int index) {
        return values.isNull(index) ? Json.Literal.NULL : conversion.of(values, index);
    }

    /** The schema of a field or a member, with the parameters that give its logical type back, and some more. */
    Map<String, Json> schemaOf(DataType type, boolean optional, boolean sized, Map<String, String> more) {
        Map<String, String> all = new HashMap<>(parameters);
        all.putAll(more);
        all.put(Names.KIND, type.kind().name().toLowerCase(Locale.ROOT));
        if (type.kind() == TypeKind.NATIVE) {
            all.put(Names.NATIVE, type.nativeName());
        }
        if (type.bounded() && (sized || type.kind() == TypeKind.CHAR || type.kind() == TypeKind.BITS)) {
            all.put(Names.SIZE, Integer.toString(type.size()));
        }
        Map<String, Json> whole = new HashMap<>(schema);
        whole.put("optional", optional ? Json.Literal.TRUE : Json.Literal.FALSE);
        whole.put("parameters", strings(all));
        return whole;
    }

    static Json strings(Map<String, String> texts) {
        Map<String, Json> members = new HashMap<>();
        texts.forEach((member, text) -> members.put(member, new Json.Text(text)));
        return sorted(members);
    }

    static ValueWriter of(DataType type) {

        Conversion digits = (values, i) -> new Json.Digits(values.getString(i));
        Conversion text = (values, i) -> new Json.Text(values.getString(i));
        return switch (type.kind()) {
            case BOOLEAN ->
                plain("boolean", (values, i) -> values.getBoolean(i) ? Json.Literal.TRUE : Json.Literal.FALSE);
            case INT16 -> plain("int16", digits);
            case INT32 -> plain("int32", digits);
            case INT64 -> plain("int64", digits);
            case FLOAT32 -> plain("float", (values, i) -> floating(values.getString(i)));
            case FLOAT64 -> plain("double", (values, i) -> floating(values.getString(i)));
            case DECIMAL -> type.bounded() ? decimal(type) : variableScale();
            case CHAR, VARCHAR, TEXT, NATIVE -> plain("string", ValueWriter::utf8);
            case JSON, JSONB -> named("string", Names.DEBEZIUM_DATA + "Json", ValueWriter::utf8);

            case ARRAY -> NestedWriters.array(type);
            case STRUCT -> NestedWriters.struct(type);
            case MAP -> NestedWriters.map(type);
            case UUID -> named("string", Names.DEBEZIUM_DATA + "Uuid", text);
            // Debezium's Bits is a number, which has no length of its own.
            case BITS -> type.size() > 0 && type.size() <= ValueReaders.MAX_BITS ? bits(type) : plain("string", text);
            case DATE -> named("int32", Names.CONNECT + "Date", ValueWriter::date);
            case TIME ->
                named("int64", Names.DEBEZIUM_TIME + "MicroTime", (values, i) -> number(values.getMicrosOfDay(i)));
            case LOCAL_DATETIME -> named("int64", Names.DEBEZIUM_TIME + "MicroTimestamp", ValueWriter::timestamp);
            case INSTANT -> named("string", Names.DEBEZIUM_TIME + "ZonedTimestamp", ValueWriter::instant);
            case INTERVAL -> named("string", Names.DEBEZIUM_TIME + "Interval", ValueWriter::interval);
            case BYTES ->
                plain("bytes", (values, i) -> base64(values.getBytes(i).copy()));
        };
    }

    private static ValueWriter plain(String type, Conversion conversion) {
        return new ValueWriter(Map.of("type", new Json.Text(type)), Map.of(), conversion);
    }

    private static ValueWriter named(String type, String name, Conversion conversion) {
        return new ValueWriter(
                Map.of("type", new Json.Text(type), "name", new Json.Text(name), "version", number(1)),
                Map.of(),
                conversion);
    }

    private ValueWriter with(Map<String, String> given) {
        return new ValueWriter(schema, given, conversion);
    }

    private static ValueWriter decimal(DataType type) {
        return named("bytes", Names.CONNECT + "Decimal", (values, i) -> {
                    try {
                        return unscaled(finite(values, i).setScale(type.scale(), RoundingMode.UNNECESSARY));
                    } catch (ArithmeticException e) {
                        throw new Malformed("has more digits after the point than its column");
                    }
                })
                .with(Map.of(
                        Names.SCALE, Integer.toString(type.scale()), Names.PRECISION, Integer.toString(type.size())));
    }

    private static ValueWriter variableScale() {
        ValueWriter struct = named("struct", Names.DEBEZIUM_DATA + "VariableScaleDecimal", (values, i) -> {
            BigDecimal number = finite(values, i);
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
        return named("bytes", Names.DEBEZIUM_DATA + "Bits", (values, i) -> {
                    String digits = values.getString(i);
                    if (digits.length() != type.size()) {
                        throw new Malformed("has " + digits.length() + " bits");
                    }
                    BitSet bits = new BitSet();
                    for (int bit = 0; bit < digits.length(); bit++) {
                        bits.set(bit, digits.charAt(digits.length() - 1 - bit) == '1');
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

    private static BigDecimal finite(ValueGetters values, int i) {
        if (!values.isFinite(i)) {
            throw new Malformed("is a decimal's " + values.getString(i));
        }
        return values.getDecimal(i);
    }

    private static Json utf8(ValueGetters values, int i) {
        ByteSlice text = values.getUtf8(i);
        try {
            return new Json.Text(UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(text.array(), text.offset(), text.length()))
                    .toString());
        } catch (CharacterCodingException e) {
            throw new Malformed("is not UTF-8");
        }
    }

    private static Json date(ValueGetters values, int i) {
        if (!values.isFinite(i)) {
            return number(values.getNonFinite(i) > 0 ? Ticks.INFINITE_DAY : Ticks.MINUS_INFINITE_DAY);
        }
        return number(values.getEpochDay(i));
    }

    private static Json timestamp(ValueGetters values, int i) {
        if (!values.isFinite(i)) {
            return number(values.getNonFinite(i) > 0 ? Ticks.INFINITY : Ticks.MINUS_INFINITY);
        }
        if (!values.getDateTime(i).isBefore(FIRST_UNWRITABLE)) {
            throw new Malformed("is later than 64 bits of microseconds reach, early in the year 294247");
        }
        return number(values.getEpochMicros(i));
    }

    private static Json instant(ValueGetters values, int i) {
        return new Json.Text(values.isFinite(i) ? values.getInstant(i).toString() : values.getString(i));
    }

    private static Json interval(ValueGetters values, int i) {
        if (!values.isFinite(i)) {
            return new Json.Text(values.getString(i));
        }
        Interval span = values.getInterval(i);
        long minutes = span.micros() / MICROS_PER_MINUTE;
        String seconds = BigDecimal.valueOf(span.micros() % MICROS_PER_MINUTE, 6)
                .stripTrailingZeros()
                .toPlainString();
        return new Json.Text("P" + span.months() / 12 + "Y" + span.months() % 12 + "M" + span.days() + "DT"
                + minutes / 60 + "H" + minutes % 60 + "M" + seconds + "S");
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
