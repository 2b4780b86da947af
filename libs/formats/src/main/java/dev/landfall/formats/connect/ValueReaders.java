package dev.landfall.formats.connect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Chooses the reader for a schema: by its logical name where that is known, otherwise by its plain type. */
final class ValueReaders {
    /** A longer string of bits is taken for one of varying length, which Debezium gives its greatest length. */
    static final int MAX_BITS = 65_536;

    private static final int MAX_PRECISION = 1000;

    private static final Set<String> NON_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    private static final Map<String, String> ISO_INFINITIES = Map.of(
            "+294247-01-10T04:00:25.2",
            "infinity",
            "-290308-12-21T19:59:27.6",
            "-infinity",
            "+5877611-06-21",
            "infinity",
            "-5877611-06-21",
            "infinity",
            "-5877611-06-22",
            "-infinity");

    private ValueReaders() {}

    /** @param timesAreSpans whether the source is MySQL or MariaDB, whose TIME runs from -838 to 838 hours */
    static ValueReader of(ConnectSchema schema, boolean timesAreSpans) {
        TypeKind time = timesAreSpans ? TypeKind.INTERVAL : TypeKind.TIME;
        return switch (schema.name() + " " + schema.type()) {
            case Names.CONNECT + "Decimal bytes" -> decimal(schema);
            case Names.CONNECT + "Date int32", Names.DEBEZIUM_TIME + "Date int32" -> Ticks.days();
            case Names.CONNECT + "Time int32", Names.DEBEZIUM_TIME + "Time int32" -> Ticks.of(time, 3);
            case Names.CONNECT + "Timestamp int64" -> Ticks.of(TypeKind.INSTANT, 3);
            case Names.DEBEZIUM_TIME + "MicroTime int64" -> Ticks.of(time, 6);
            case Names.DEBEZIUM_TIME + "NanoTime int64" -> Ticks.of(time, 9);
            case Names.DEBEZIUM_TIME + "Timestamp int64" -> Ticks.of(TypeKind.LOCAL_DATETIME, 3);
            case Names.DEBEZIUM_TIME + "MicroTimestamp int64" -> Ticks.of(TypeKind.LOCAL_DATETIME, 6);
            case Names.DEBEZIUM_TIME + "NanoTimestamp int64" -> Ticks.of(TypeKind.LOCAL_DATETIME, 9);
            case Names.DEBEZIUM_TIME + "MicroDuration int64" -> Ticks.of(TypeKind.INTERVAL, 6);
            case Names.DEBEZIUM_TIME + "NanoDuration int64" -> Ticks.of(TypeKind.INTERVAL, 9);
            case Names.DEBEZIUM_TIME + "ZonedTimestamp string" -> string(DataType.of(TypeKind.INSTANT, 6));
            case Names.DEBEZIUM_TIME + "ZonedTime string" -> string(DataType.nativeType("time with time zone"));
            case Names.DEBEZIUM_TIME + "Interval string" -> string(DataType.of(TypeKind.INTERVAL, 6));
            case Names.DEBEZIUM_TIME + "IsoDate string" -> iso(DataType.of(TypeKind.DATE));
            case Names.DEBEZIUM_TIME + "IsoTime string" -> iso(DataType.of(TypeKind.TIME, 6));
            case Names.DEBEZIUM_TIME + "IsoTimestamp string" -> iso(DataType.of(TypeKind.LOCAL_DATETIME, 6));
            case Names.DEBEZIUM_DATA + "Json string" -> string(DataType.of(TypeKind.JSON));
            case Names.DEBEZIUM_DATA + "Uuid string" -> string(DataType.of(TypeKind.UUID));
            case Names.DEBEZIUM_DATA + "Bits bytes" -> bits(schema);
            case Names.DEBEZIUM_DATA + "VariableScaleDecimal struct" ->
                new ValueReader.Spelt(DataType.of(TypeKind.DECIMAL), ValueReaders::variableScale);
            default -> plain(schema);
        };
    }

    private static ValueReader plain(ConnectSchema schema) {
        return switch (schema.type()) {
            case "boolean" -> new ValueReader.Spelt(DataType.of(TypeKind.BOOLEAN), ValueReaders::bool);
            case "int8" -> new ValueReader.Whole(DataType.of(TypeKind.INT16), Byte.SIZE);
            case "int16" -> new ValueReader.Whole(DataType.of(TypeKind.INT16), Short.SIZE);
            case "int32" -> new ValueReader.Whole(DataType.of(TypeKind.INT32), Integer.SIZE);
            case "int64" -> new ValueReader.Whole(DataType.of(TypeKind.INT64), Long.SIZE);
            case "float" -> new ValueReader.Spelt(DataType.of(TypeKind.FLOAT32), ValueReaders::floating);
            case "double" -> new ValueReader.Spelt(DataType.of(TypeKind.FLOAT64), ValueReaders::floating);
            case "string" -> string(DataType.of(TypeKind.TEXT));
            case "bytes" -> new ValueReader.Binary(DataType.of(TypeKind.BYTES));
            case "array" -> array(inner(schema.part("items")));
            case "map" -> map(inner(schema.part("keys")), inner(schema.part("values")));
            case "struct" -> struct(schema);
            default -> throw new Malformed("its schema has the type " + schema.type() + ", which Connect does not");
        };
    }

    private static ValueReader string(DataType type) {
        return new ValueReader.Spelt(type, Json::asString);
    }

    /** Debezium ends these in Z although they have no zone. */
    private static ValueReader iso(DataType type) {
        return new ValueReader.Spelt(type, value -> {
            String text = value.asString();
            String local = text.endsWith("Z") ? text.substring(0, text.length() - 1) : text;
            return ISO_INFINITIES.getOrDefault(local, local);
        });
    }

    private static String bool(Json value) {
        if (value != Json.Literal.TRUE && value != Json.Literal.FALSE) {
            throw new Malformed("the value is not JSON's true or false");
        }
        return Boolean.toString(value == Json.Literal.TRUE);
    }

    private static String floating(Json value) {
        if (value instanceof Json.Digits number) {
            return number.text();
        }
        if (value instanceof Json.Text string && NON_FINITE.contains(string.text())) {
            return string.text();
        }
        throw new Malformed("the value is not a JSON number");
    }

    private static ValueReader decimal(ConnectSchema schema) {
        Integer scale = schema.number(Names.SCALE);
        Integer precision = schema.number(Names.PRECISION);
        if (scale == null) {
            throw new Malformed("its schema has a Decimal with no scale");
        }
        boolean bounded = precision != null
                && precision > 0
                && precision <= MAX_PRECISION
                && Math.abs((long) scale) <= MAX_PRECISION;
        return new Scaled(
                bounded ? DataType.decimal(requireNonNull(precision), scale) : DataType.of(TypeKind.DECIMAL), scale);
    }

    private static String variableScale(Json value) {
        long scale = value.get("scale").asLong();
        if (value.asMembers().size() != 2 || scale != (int) scale) {
            throw new Malformed("the value is not a scale and an unscaled value");
        }
        return Scaled.spell(Scaled.number(value.get("value"), (int) scale));
    }

    /** The bytes are a little-endian number, whose lowest bit is the string's last. */
    private static ValueReader bits(ConnectSchema schema) {
        int length = requireNonNullElse(schema.number(Names.LENGTH), 0);
        boolean fixed = length > 0 && length <= MAX_BITS;
        return new ValueReader.Spelt(DataType.of(TypeKind.BITS, fixed ? length : DataType.UNBOUNDED), value -> {
            BitSet bits = BitSet.valueOf(value.asBytes());
            char[] digits = new char[Math.max(bits.length(), fixed ? length : 0)];
            for (int i = 0; i < digits.length; i++) {
                digits[digits.length - 1 - i] = bits.get(i) ? '1' : '0';
            }
            return new String(digits);
        });
    }

    private static UnaryOperator<Json> inner(ConnectSchema schema) {
        ValueReader reader = of(schema, false);
        return value -> value.isNull() ? value : reader.nested(value);
    }

    private static ValueReader array(UnaryOperator<Json> item) {
        return new ValueReader.Nested(
                value -> new Json.Items(value.asItems().stream().map(item).toList()));
    }

    /** Connect writes a map as an object if its keys are strings, and otherwise as an array of pairs. */
    private static ValueReader map(UnaryOperator<Json> key, UnaryOperator<Json> entry) {
        ValueReader pairs = array(pair -> {
            List<Json> both = pair.asItems();
            if (both.size() != 2) {
                throw new Malformed("a map's entry is not a key and a value");
            }
            return new Json.Items(List.of(key.apply(both.get(0)), entry.apply(both.get(1))));
        });
        return new ValueReader.Nested(value -> {
            if (value instanceof Json.Items) {
                return pairs.nested(value);
            }
            Map<String, Json> members = new LinkedHashMap<>();
            value.asMembers().forEach((name, member) -> members.put(name, entry.apply(member)));
            return new Json.Members(members);
        });
    }

    private static ValueReader struct(ConnectSchema schema) {
        Map<String, UnaryOperator<Json>> readers = new HashMap<>();
        schema.fields().forEach((name, field) -> readers.put(name, inner(field)));
        return new ValueReader.Nested(value -> {
            Map<String, Json> given = value.asMembers();
            if (!readers.keySet().containsAll(given.keySet())) {
                throw new Malformed("the value has a field that its schema lacks");
            }
            Map<String, Json> members = new LinkedHashMap<>();
            schema.fields().forEach((name, field) -> {
                Json member = given.get(name);
                members.put(
                        name, requireNonNull(readers.get(name)).apply(member == null ? field.whenAbsent() : member));
            });
            return new Json.Members(members);
        });
    }
}
