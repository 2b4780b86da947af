package dev.landfall.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.row.Interval;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random tables come back as they were written, by Landfall's reader and by way of DuckDB's. */
class RoundTripTest {
    /** DuckDB writes these again as it has read them. */
    private static final List<DataType> NATIVE = List.of(
            DataType.of(TypeKind.BOOLEAN),
            DataType.of(TypeKind.INT16),
            DataType.of(TypeKind.INT32),
            DataType.of(TypeKind.INT64),
            DataType.of(TypeKind.FLOAT32),
            DataType.of(TypeKind.FLOAT64),
            DataType.decimal(9, 2),
            DataType.decimal(18, 18),
            DataType.decimal(19, 0),
            DataType.decimal(38, 10),
            DataType.of(TypeKind.TEXT),
            DataType.of(TypeKind.BYTES),
            DataType.of(TypeKind.UUID),
            DataType.of(TypeKind.DATE),
            DataType.of(TypeKind.TIME, 6),
            DataType.of(TypeKind.LOCAL_DATETIME, 6),
            DataType.of(TypeKind.INSTANT, 6));

    private static final List<DataType> ALL = Stream.concat(
                    NATIVE.stream(),
                    Stream.of(
                            DataType.of(TypeKind.DECIMAL),
                            DataType.decimal(65, 30),
                            DataType.of(TypeKind.CHAR, 40),
                            DataType.of(TypeKind.VARCHAR, 40),
                            DataType.of(TypeKind.JSONB),
                            DataType.of(TypeKind.BITS, 3),
                            DataType.of(TypeKind.INTERVAL)))
            .toList();

    @TempDir
    Path folder;

    @Test
    void landfallReadsWhatItWrote() throws IOException {
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            TableSchema table = table(random, ALL);
            Path path = folder.resolve("t.parquet");
            Rows written = Rows.write(path, table, rows(random, table, random.nextInt(60)));

            assertThat(Rows.table(ParquetFile.open(path))).as("seed %d", seed).isEqualTo(table);
            assertThat(Rows.read(path)).as("seed %d", seed).isEqualTo(written);
        }
    }

    @Test
    void duckDbWritesAgainWhatLandfallWrote() throws IOException {
        List<String> codecs = List.of("uncompressed", "snappy", "gzip", "zstd", "lz4_raw");
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            TableSchema table = table(random, NATIVE);
            Path ours = folder.resolve(seed + "-ours.parquet");
            Path theirs = folder.resolve(seed + "-theirs.parquet");
            Rows written = Rows.write(ours, table, rows(random, table, 1 + random.nextInt(400)));

            Duck.run("copy (from '%s') to '%s' (compression %s, parquet_version v%d)"
                    .formatted(ours, theirs, codecs.get(seed % codecs.size()), 1 + seed % 2));

            assertThat(Rows.read(theirs)).as("seed %d, %s", seed, table).isEqualTo(written);
        }
    }

    @Test
    void manyOpenWritersMakeSmallRowGroupsWhichCanBeJoined() throws IOException {
        TableSchema table = Rows.table(List.of(
                Column.of("id", DataType.of(TypeKind.INT64)),
                Column.of("word", DataType.of(TypeKind.TEXT)),
                Column.of("parts", DataType.array(DataType.of(TypeKind.INT32)))));
        // The words repeat at first, so that their chunk starts with a dictionary and goes on without it.
        List<List<Object>> values = IntStream.range(0, 60_000)
                .mapToObj(i -> List.<Object>of((long) i, "w" + (i < 9000 ? i % 7 : i * 31), List.of(i % 3, i)))
                .toList();
        Path one = folder.resolve("one.parquet");
        Path many = folder.resolve("many.parquet");
        Rows written = Rows.write(one, table, values);
        List<ParquetRowWriter> others = Stream.generate(
                        () -> new ParquetRowWriter(table, OutputStream.nullOutputStream()))
                .limit(5000)
                .toList();
        try {
            Rows.write(many, table, values);
        } finally {
            others.forEach(ParquetRowWriter::close);
        }
        Path empty = folder.resolve("empty.parquet");
        Rows.write(empty, table, List.of());
        Path joined = folder.resolve("joined.parquet");
        try (OutputStream out = Files.newOutputStream(joined)) {
            ParquetFile.join(Stream.of(many, empty, one).map(ParquetFile::open).toList(), out);
        }

        assertThat(ParquetFile.open(one).rowGroups()).hasSize(1);
        assertThat(ParquetFile.open(many).rowGroups()).hasSizeGreaterThan(2);
        assertThat(Rows.read(joined).texts())
                .isEqualTo(Stream.concat(written.texts().stream(), written.texts().stream())
                        .toList());
        assertThat(Duck.run("select count(*) || ' ' || sum(parts[2]) || ' ' || count(*) filter (word = 'w3') from '%s'"
                        .formatted(joined)))
                .containsExactly("120000 3599940000 2572");
        assertThat(Duck.run("select count(*) from '%s'".formatted(empty))).containsExactly("0");
    }

    @Test
    void statisticsHaveTheBoundsOfTheValues() throws IOException {
        for (DataType type : NATIVE) {
            TableSchema table = Rows.table(List.of(Column.of("c", type)));
            Path path = folder.resolve(type.toString().replaceAll("\\W", "") + ".parquet");
            List<List<Object>> rows = rows(new Random(type.toString().hashCode()), table, 200);
            rows.removeIf(row -> String.valueOf(row.get(0)).equals("NaN"));
            Rows.write(path, table, rows);

            // Without statistics DuckDB would give no bounds, and with wrong ones it would give other bounds.
            assertThat(Duck.run("""
                            select stats_min_value || ' ' || stats_max_value || ' ' || stats_null_count
                            from parquet_metadata('%s')""".formatted(path))).as("%s", type).isEqualTo(Duck.run("""
                            select list_min(l) || ' ' || list_max(l) || ' ' || (len(l) - list_count(l))
                            from (select list(c) l from '%s')""".formatted(path)));
        }
    }

    private static TableSchema table(Random random, List<DataType> scalars) {
        return Rows.table(IntStream.range(0, 1 + random.nextInt(6))
                .mapToObj(i -> Column.of("c" + i, type(random, scalars, 3)))
                .toList());
    }

    private static DataType type(Random random, List<DataType> scalars, int depth) {
        return switch (depth == 0 ? 3 : random.nextInt(7)) {
            case 0 -> DataType.array(type(random, scalars, depth - 1));
            case 1 -> DataType.map(DataType.of(TypeKind.INT32), type(random, scalars, depth - 1));
            case 2 ->
                DataType.struct(IntStream.range(0, 1 + random.nextInt(3))
                        .mapToObj(i -> new DataType.Member("f" + i, type(random, scalars, depth - 1)))
                        .toList());
            default -> scalars.get(random.nextInt(scalars.size()));
        };
    }

    /** In half of the tables the rows repeat, which brings in dictionaries. */
    private static List<List<Object>> rows(Random random, TableSchema table, int count) {
        boolean repeating = random.nextBoolean();
        List<List<Object>> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            rows.add(
                    repeating && i > 8
                            ? rows.get(random.nextInt(i))
                            : table.columns().stream()
                                    .map(column -> value(random, column.type()))
                                    .toList());
        }
        return rows;
    }

    private static Object value(Random random, DataType type) {
        if (random.nextInt(5) == 0) {
            return null;
        }
        long number = random.nextLong() >> random.nextInt(Long.SIZE);
        Instant instant = Instant.ofEpochSecond(number % 60_000_000_000L, random.nextInt(1_000_000) * 1000L);
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean();
            case INT16 -> (short) number;
            case INT32 -> (int) number;
            case INT64 -> number;
            case FLOAT32 -> Float.intBitsToFloat(random.nextInt());
            case FLOAT64 -> Double.longBitsToDouble(random.nextLong());
            case DECIMAL -> {
                BigInteger bound = BigInteger.TEN.pow(1 + random.nextInt(type.bounded() ? type.size() : 90));
                BigInteger unscaled = new BigInteger(400, random).mod(bound);
                yield new BigDecimal(
                        random.nextBoolean() ? unscaled : unscaled.negate(),
                        type.bounded() ? type.scale() : random.nextInt(50));
            }
            case TEXT, CHAR, VARCHAR ->
                Stream.generate(() ->
                                List.of("a", "Z", "é", "語", "😀", "\"", "\n").get(random.nextInt(7)))
                        .limit(random.nextInt(20))
                        .reduce("", String::concat);
            case BYTES -> BigInteger.valueOf(number).toByteArray();
            case UUID -> new UUID(random.nextLong(), number);
            case JSONB -> "{\"n\": " + number + "}";
            case BITS -> Integer.toBinaryString(4 + random.nextInt(4));
            case DATE -> LocalDate.ofEpochDay(number % 2_000_000);
            case TIME -> LocalTime.ofInstant(instant, ZoneOffset.UTC);
            case LOCAL_DATETIME -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            case INSTANT -> instant;
            case INTERVAL -> new Interval(random.nextInt(), random.nextInt(), number);
            case ARRAY ->
                Stream.generate(() -> value(random, type.element()))
                        .limit(random.nextInt(4))
                        .toList();
            case STRUCT -> {
                Map<Object, Object> fields = new LinkedHashMap<>();
                type.members().forEach(member -> fields.put(member.name(), value(random, member.type())));
                yield fields;
            }
            case MAP -> {
                Map<Object, Object> entries = new LinkedHashMap<>();
                random.ints(random.nextInt(4)).forEach(key -> entries.put(key, value(random, type.value())));
                yield entries;
            }
            default -> throw new IllegalArgumentException(type.toString());
        };
    }
}
