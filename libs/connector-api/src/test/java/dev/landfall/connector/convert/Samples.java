package dev.landfall.connector.convert;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Types by their printed names, one-column batches, and random values packed without the parser's help. */
final class Samples {
    static final TablePath TABLE = new TablePath("shop", "orders");
    static final List<DataType> SCALARS =
            Stream.of("""
                    boolean int16 int32 int64 decimal decimal(4,0) decimal(5,0) decimal(10,2) decimal(18,0) decimal(19,0)
                    decimal(30,10) decimal(3,-2) decimal(2,5) float32 float64 char(1) char(6) char(40) varchar(1) varchar(6)
                    varchar(11) varchar(20) varchar(36) varchar text json jsonb uuid bits(1) bits(12) bits(64) date time
                    time(0) time(3) local_datetime local_datetime(0) local_datetime(3) instant instant(2) interval
                    interval(0) bytes bytes(4) bytes(16) native""".split("\\s+")).map(Samples::type).toList();
    static final List<DataType> TYPES = Stream.concat(
                    SCALARS.stream(),
                    Stream.of(
                            DataType.array(type("int16")),
                            DataType.array(type("decimal(30,10)")),
                            DataType.map(type("int32"), type("text")),
                            DataType.struct(List.of(new DataType.Member("a", type("float32")))),
                            DataType.struct(List.of(
                                    new DataType.Member("b", DataType.array(type("date"))),
                                    new DataType.Member("a", type("float64"))))))
            .toList();

    static final int LAST_TIMESTAMP_DAY = 106_751_982;

    private static final int FIRST_DAY = -2_451_545;
    private static final int LAST_DATE = 2_145_031_948;

    private Samples() {}

    static DataType type(String name) {
        List<String> parts = List.of(name.split("[(,)]"));
        TypeKind kind = TypeKind.valueOf(parts.get(0).toUpperCase(Locale.ROOT));
        if (kind == TypeKind.NATIVE) {
            return DataType.nativeType("citext");
        }
        int size = parts.size() > 1 ? Integer.parseInt(parts.get(1)) : DataType.UNBOUNDED;
        return parts.size() > 2 ? DataType.decimal(size, Integer.parseInt(parts.get(2))) : DataType.of(kind, size);
    }

    /** A type that is nested at most so deep. */
    static DataType randomType(Random random, int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(4)) {
            case 0 -> SCALARS.get(random.nextInt(SCALARS.size()));
            case 1 -> DataType.array(randomType(random, depth - 1));
            case 2 -> DataType.map(randomType(random, depth - 1), randomType(random, depth - 1));
            default ->
                DataType.struct(Stream.of("id", "Unit \"price\"", "é, <>:")
                        .limit(random.nextInt(1, 4))
                        .map(name -> new DataType.Member(name, randomType(random, depth - 1)))
                        .toList());
        };
    }

    static TableSchema table(DataType type) {
        return new TableSchema(TABLE, List.of(Column.of("v", type)), List.of(), null);
    }

    static RowBatch parsed(DataType type, @Nullable String text) {
        RowBatchBuilder rows = new RowBatchBuilder(table(type));
        rows.beginRow();
        ValueParser.put(rows, type, text);
        rows.endRow();
        return rows.build();
    }

    /** The only value of a batch, or "!" and why it was rejected. */
    static String outcome(RowBatch batch) {
        return batch.size() == 1
                ? String.valueOf(batch.texts(0).get(0))
                : "!" + batch.rejects().get(0).reason().replaceAll("^.*?: the value |\\.$", "");
    }

    static RowBatch random(DataType type, Random random, int count) {
        RowBatchBuilder rows = new RowBatchBuilder(table(type));
        for (int i = 0; i < count; i++) {
            rows.beginRow();
            put(type, random, rows);
            rows.endRow();
        }
        return rows.build();
    }

    private static void put(DataType type, Random random, RowBatchBuilder out) {
        int size = type.bounded() ? type.size() : 20;
        switch (type.kind()) {
            case BOOLEAN -> out.putBoolean(random.nextBoolean());
            case INT16 -> out.putShort((short) number(random, 16));
            case INT32 -> out.putInt((int) number(random, 32));
            case INT64 -> out.putLong(number(random, 64));
            case DECIMAL -> out.putDecimal(decimal(type, random).toPlainString().getBytes(US_ASCII));
            case FLOAT32 ->
                out.putFloat(
                        random.nextBoolean() ? Float.intBitsToFloat(random.nextInt()) : (float) number(random, 32) / 4);
            case FLOAT64 ->
                out.putDouble(
                        random.nextBoolean()
                                ? Double.longBitsToDouble(random.nextLong())
                                : (double) number(random, 64) / 4);
            case CHAR -> {
                int length = random.nextInt(size + 1);
                out.putBytes((text(random, length) + " ".repeat(size - length)).getBytes(UTF_8));
            }
            case VARCHAR, TEXT, NATIVE ->
                out.putBytes(text(random, random.nextInt(size + 1)).getBytes(UTF_8));
            case JSON -> out.putBytes(("[" + random.nextInt() + "]").getBytes(UTF_8));
            case JSONB -> out.putJsonb(("[" + random.nextInt() + "]").getBytes(UTF_8));
            case UUID -> out.putBytes(bytes(random, 16));
            case BYTES -> out.putBytes(bytes(random, random.nextInt(size + 1)));
            case BITS -> {
                byte[] bits = bytes(random, (size + 7) / 8);
                bits[bits.length - 1] &= (byte) (0xFF << (-size & 7));
                out.putBytes(ByteBuffer.allocate(4 + bits.length)
                        .putInt(size)
                        .put(bits)
                        .array());
            }
            case DATE -> out.putInt(random.nextInt(20) == 0 ? Integer.MIN_VALUE : day(random, LAST_DATE));
            case TIME -> out.putLong(clock(type, random));
            case LOCAL_DATETIME, INSTANT ->
                out.putLong(
                        random.nextInt(20) == 0
                                ? Long.MAX_VALUE
                                : day(random, LAST_TIMESTAMP_DAY) * Packed.MICROS_PER_DAY + clock(type, random));
            case ARRAY, STRUCT, MAP -> {
                int count = switch (type.kind()) {
                    case STRUCT -> type.members().size();
                    case MAP -> 2 * random.nextInt(2);
                    default -> random.nextInt(4);
                };
                out.beginNested();
                for (int i = 0; i < count; i++) {
                    if (random.nextInt(6) == 0 && (type.kind() != TypeKind.MAP || i % 2 == 1)) {
                        out.putNull();
                    } else {
                        put(type.memberAt(i), random, out);
                    }
                }
                out.endNested();
            }
            case INTERVAL -> {
                int calendar = random.nextInt(2);
                long micros = calendar == 0 ? clock(type, random) : truncated(type, number(random, 64));
                out.putInterval(calendar * random.nextInt(), calendar * random.nextInt(), micros);
            }
        }
    }

    /** Of any magnitude that fits in so many bits, and often an extreme. */
    private static long number(Random random, int bits) {
        return switch (random.nextInt(10)) {
            case 0 -> Long.MIN_VALUE >> (64 - bits);
            case 1 -> Long.MAX_VALUE >> (64 - bits);
            default -> random.nextLong() >> random.nextInt(64 - bits, 64);
        };
    }

    private static BigDecimal decimal(DataType type, Random random) {
        BigInteger bound = BigInteger.TEN.pow(random.nextInt((type.bounded() ? type.size() : 40) + 1));
        BigInteger digits = new BigInteger(200, random).mod(bound);
        return new BigDecimal(
                random.nextBoolean() ? digits : digits.negate(),
                type.bounded() ? type.scale() : random.nextInt(-9, 20));
    }

    private static int day(Random random, int last) {
        return random.nextInt(FIRST_DAY, random.nextBoolean() ? 100_000 : last + 1);
    }

    private static long clock(DataType type, Random random) {
        return random.nextInt(4) == 0 ? 0 : truncated(type, random.nextLong(Packed.MICROS_PER_DAY));
    }

    private static long truncated(DataType type, long micros) {
        return micros
                - micros
                        % BigInteger.TEN
                                .pow(type.bounded() ? 6 - type.size() : 0)
                                .longValue();
    }

    private static String text(Random random, int length) {
        int[] letters =
                (random.nextBoolean() ? "1" : "a1 é漢😀\\\n").codePoints().toArray();
        return new String(
                random.ints(length, 0, letters.length).map(i -> letters[i]).toArray(), 0, length);
    }

    private static byte[] bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
