package dev.landfall.formats.connect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** A table with a column of every kind, and seeded rows for it. */
final class RandomRows {
    private static final List<DataType> SIZED = List.of(
            DataType.decimal(30, 4),
            DataType.decimal(5, -2),
            DataType.of(TypeKind.CHAR, 9),
            DataType.of(TypeKind.VARCHAR, 9),
            DataType.of(TypeKind.BITS, 11),
            DataType.of(TypeKind.BYTES, 9),
            DataType.of(TypeKind.TIME, 0),
            DataType.of(TypeKind.LOCAL_DATETIME, 0),
            DataType.of(TypeKind.INSTANT, 0),
            DataType.nativeType("numeric(5,2)[]"));

    static final TableSchema TABLE = table();

    private RandomRows() {}

    private static TableSchema table() {
        List<Column> columns = new ArrayList<>();
        columns.add(new Column("id", DataType.of(TypeKind.INT32), "integer", false, "0", "The \"id\""));
        Stream.concat(
                        Arrays.stream(TypeKind.values())
                                .filter(kind -> kind != TypeKind.NATIVE && !kind.isNested())
                                .map(DataType::of),
                        SIZED.stream())
                .forEach(type -> columns.add(Column.of(type.toString(), type).withNullable(columns.size() % 3 != 0)));
        nested(columns.stream().skip(1).map(Column::type).toList())
                .forEach(type -> columns.add(Column.of("nested_" + columns.size(), type)));
        return new TableSchema(new TablePath("sales", "Größen.2"), columns, List.of("id"), "Every kind");
    }

    static RowBatch batch(long seed, int rows) {
        Random random = new Random(seed);
        RowBatchBuilder out = new RowBatchBuilder(TABLE);
        for (int row = 0; row < rows; row++) {
            out.beginRow();
            out.putInt(row);
            for (Column column : TABLE.columns().subList(1, TABLE.columns().size())) {
                ValueParser.put(out, column.type(), random.nextInt(10) == 0 ? null : text(column.type(), random));
            }
            out.endRow();
        }
        RowBatch batch = out.build();
        assertThat(batch.rejects()).isEmpty();
        return batch;
    }

    /** Every scalar in each kind of nested type, and keys that Connect writes as strings, numbers and arrays. */
    private static Stream<DataType> nested(List<DataType> scalars) {
        DataType struct = DataType.struct(scalars.stream()
                .map(type -> new DataType.Member(type.toString(), type))
                .toList());
        return Stream.of(
                DataType.array(struct),
                DataType.map(DataType.of(TypeKind.INSTANT), DataType.array(DataType.of(TypeKind.FLOAT64))),
                DataType.map(DataType.of(TypeKind.DATE), DataType.of(TypeKind.JSONB)),
                DataType.map(DataType.array(DataType.of(TypeKind.BYTES)), DataType.of(TypeKind.TEXT)));
    }

    private static String member(DataType type, Random random) {
        if (random.nextInt(5) == 0) {
            return "null";
        }
        return type.kind().isNested() ? text(type, random) : quoted(text(type, random));
    }

    private static String quoted(String text) {
        return new Json.Text(text).spelt();
    }

    private static String text(DataType type, Random random) {
        String fraction = type.bounded() ? "" : ".%06d".formatted(random.nextInt(1_000_000));
        String time = "%02d:%02d:%02d".formatted(random.nextInt(24), random.nextInt(60), random.nextInt(60)) + fraction;
        String date = LocalDate.ofEpochDay(random.nextInt(random.nextBoolean() ? 4_000_000 : 100_000_000) - 2_000_000L)
                .toString();
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.toString(random.nextBoolean());
            case INT16 -> Short.toString((short) random.nextInt());
            case INT32 -> Integer.toString(random.nextInt());
            case INT64 -> Long.toString(random.nextLong());
            case DECIMAL ->
                new BigDecimal(
                                new BigInteger(type.bounded() ? type.size() * 3 : random.nextInt(200), random)
                                        .multiply(BigInteger.valueOf(random.nextInt(3) - 1L)),
                                type.bounded() ? type.scale() : random.nextInt(40))
                        .toPlainString();
            case FLOAT32 -> Float.toString(Float.intBitsToFloat(random.nextInt() & 0xFF7FFFFF));
            case FLOAT64 -> Double.toString(Double.longBitsToDouble(random.nextLong() & 0xFFEFFFFFFFFFFFFFL));
            case CHAR, VARCHAR -> any(random, "", "a\"\\\n", "😀é", " x");
            case TEXT -> any(random, "", "\u0001 ", ConnectDecoder.DEFAULT_PLACEHOLDER);
            case JSON, JSONB -> any(random, "null", "{\"a\": 1.10}");
            case ARRAY ->
                Stream.generate(() -> member(type.element(), random))
                        .limit(random.nextInt(3))
                        .collect(joining(",", "[", "]"));
            case STRUCT ->
                type.members().stream()
                        .map(field -> quoted(field.name()) + ":" + member(field.type(), random))
                        .collect(joining(",", "{", "}"));
            case MAP ->
                random.nextBoolean()
                        ? "{}"
                        : "{" + quoted(text(type.key(), random)) + ":" + member(type.value(), random) + "}";
            case NATIVE -> "{1.50,NULL}";
            case UUID -> new UUID(random.nextLong(), random.nextLong()).toString();
            case BITS ->
                random.ints(type.bounded() ? type.size() : random.nextInt(20), 0, 2)
                        .mapToObj(Integer::toString)
                        .collect(joining());
            case DATE -> any(random, date, date, "infinity", "-infinity", "5874897-12-31");
            case TIME -> any(random, time, time, "24:00:00");
            case LOCAL_DATETIME, INSTANT -> any(random, date + " " + time, date + " " + time, "infinity", "-infinity");
            case INTERVAL ->
                any(
                        random,
                        "infinity",
                        "-00:00:00.5",
                        "%d mons %d days %s%s"
                                .formatted(random.nextInt(), random.nextInt(), any(random, "", "-"), time));
            case BYTES ->
                "\\x" + Long.toHexString(random.nextLong() | Long.MIN_VALUE).substring(2 * random.nextInt(9));
        };
    }

    private static String any(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
