package dev.landfall.connector.convert;

import static dev.landfall.connector.convert.Samples.type;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.landfall.connector.row.ByteSlice;
import dev.landfall.connector.row.PackedRows;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.row.ValueGetters;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessorsTest {
    @Test
    void everyValueComesBackThroughObjectsTextAndTypedAccessors() {
        Random random = new Random(5);
        List<DataType> types = Stream.concat(
                        Samples.TYPES.stream(),
                        Stream.generate(() -> Samples.randomType(random, 4)).limit(150))
                .toList();
        for (DataType type : types) {
            RowBatch batch = Samples.random(type, random, 60);
            assertThat(batch.size()).isEqualTo(60);
            assertCopies(batch, (row, out) -> out.putObject(row.getObject(0)));
            assertCopies(batch, (row, out) -> out.putString(row.getText(0)));
            assertCopies(batch, (row, out) -> out.putValue(row, 0));
            assertCopies(batch, (row, out) -> copyTyped(row, 0, out));
            assertThat(texts(PackedRows.read(
                            batch.schema(), Arrays.copyOf(batch.data(), batch.byteSize()), List.of(), 0)))
                    .isEqualTo(texts(batch));
        }
    }

    private static void assertCopies(RowBatch batch, BiConsumer<RowCursor, RowBatchBuilder> copy) {
        RowBatchBuilder out = new RowBatchBuilder(batch.schema());
        for (RowCursor row = batch.cursor(); row.next(); ) {
            out.beginRow();
            copy.accept(row, out);
            out.endRow();
        }
        RowBatch copied = out.build();
        assertThat(copied.rejects()).isEmpty();
        assertThat(texts(copied)).as("%s", batch.schema().columns()).isEqualTo(texts(batch));
    }

    /** Goes through primitives and slices wherever the type has them. */
    private static void copyTyped(ValueGetters in, int i, RowBatchBuilder out) {
        DataType type = in.type(i);
        if (in.isNull(i)) {
            out.putNull();
            return;
        }
        if (!in.isFinite(i)) {
            out.putNonFinite(in.getNonFinite(i));
            return;
        }
        switch (type.kind()) {
            case BOOLEAN -> out.putBoolean(in.getBoolean(i));
            case INT16, INT32, INT64 -> out.putInteger(in.getLong(i));
            case FLOAT32 -> out.putFloat(in.getFloat(i));
            case FLOAT64 -> out.putDouble(in.getDouble(i));
            case DECIMAL -> {
                if (type.bounded() && type.size() <= 18) {
                    out.putUnscaled(in.getUnscaledLong(i), type.scale());
                } else {
                    out.putDecimal(in.getDecimal(i));
                }
            }
            case CHAR, VARCHAR, TEXT, JSON, JSONB, NATIVE -> {
                ByteSlice text = in.getUtf8(i);
                out.putUtf8(text.array(), text.offset(), text.length());
            }
            case BYTES, UUID -> {
                ByteSlice bytes = in.getBytes(i);
                out.putBinary(bytes.array(), bytes.offset(), bytes.length());
            }
            case DATE -> out.putEpochDay(in.getEpochDay(i));
            case TIME -> out.putMicrosOfDay(in.getMicrosOfDay(i));
            case LOCAL_DATETIME, INSTANT -> {
                try {
                    out.putEpochMicros(in.getEpochMicros(i));
                } catch (ArithmeticException beyondALong) {
                    assertThat(in.getString(i)).startsWith("2942");
                    out.putValue(in, i);
                }
            }
            case INTERVAL -> out.putInterval(in.getInterval(i));
            case BITS -> out.putString(in.getString(i));
            case ARRAY, STRUCT -> {
                ValueGetters members = type.kind() == TypeKind.ARRAY ? in.getArray(i) : in.getStruct(i);
                out.beginNested();
                for (int member = 0; member < members.size(); member++) {
                    copyTyped(members, member, out);
                }
                out.endNested();
            }
            case MAP -> {
                ValueGetters keys = in.getMapKeys(i);
                ValueGetters values = in.getMapValues(i);
                out.beginNested();
                for (int entry = 0; entry < keys.size(); entry++) {
                    copyTyped(keys, entry, out);
                    copyTyped(values, entry, out);
                }
                out.endNested();
            }
        }
    }

    @Test
    void gettersCountFrom1970AndScaleDecimalsByTheirType() {
        assertThat(parsed("date", "1970-01-03").getEpochDay(0)).isEqualTo(2);
        assertThat(parsed("date", "0001-01-01 BC").getDate(0)).isEqualTo(LocalDate.of(0, 1, 1));
        assertThat(parsed("instant", "1969-12-31 23:59:59.5+00").getEpochMicros(0))
                .isEqualTo(-500_000);
        assertThat(parsed("instant", "1969-12-31 23:59:59.5+00").getInstant(0)).isEqualTo(Instant.ofEpochMilli(-500));
        assertThat(parsed("decimal(10,3)", "-12.5").getUnscaledLong(0)).isEqualTo(-12_500);
        assertThat(parsed("decimal(3,-2)", "12300").getUnscaledLong(0)).isEqualTo(123);
        assertThat(parsed("decimal(19,0)", "-9223372036854775808").getUnscaledLong(0))
                .isEqualTo(Long.MIN_VALUE);
        assertThat(parsed("interval", "-infinity").getNonFinite(0)).isEqualTo(Double.NEGATIVE_INFINITY);
        assertThat(parsed("decimal", "NaN").getNonFinite(0)).isNaN();
    }

    @Test
    void aGetterFailsRatherThanGiveAnotherValue() {
        assertThatThrownBy(() -> parsed("date", "infinity").getEpochDay(0)).isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> parsed("time", "24:00:00").getTime(0)).isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> parsed("decimal(19,0)", "9223372036854775808").getUnscaledLong(0))
                .isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> parsed("date", "2020-01-01").getInt(0)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> parsed("int32", null).getInt(0)).hasMessageContaining("NULL");
    }

    @Test
    void anObjectIsPutExactlyOrItsRowIsRejected() {
        DataType point = DataType.struct(List.of(new DataType.Member("x", type("int16"))));

        assertThat(put(type("int64"), new BigDecimal("1E+3"))).isEqualTo("1000");
        assertThat(put(type("decimal(5,2)"), 1.5)).isEqualTo("1.50");
        assertThat(put(type("decimal(5,2)"), 999)).isEqualTo("999.00");
        assertThat(put(type("instant"), OffsetDateTime.parse("2020-01-01T02:00+02:00")))
                .isEqualTo("2020-01-01 00:00:00+00");
        assertThat(put(type("interval"), Duration.ofMillis(-61_500))).isEqualTo("-00:01:01.5");
        assertThat(put(DataType.array(type("int64")), new int[] {1, 2})).isEqualTo("[1,2]");
        assertThat(put(point, Map.of())).isEqualTo("{\"x\":null}");

        assertThat(put(type("decimal(5,2)"), 1000)).isEqualTo("!is out of range");
        assertThat(put(type("int32"), 1.5)).isEqualTo("!has a fraction");
        assertThat(put(type("float32"), 0.1)).isEqualTo("!would be rounded");
        assertThat(put(type("instant"), Instant.ofEpochSecond(0, 1)))
                .isEqualTo("!has too many digits after the second");
        assertThat(put(type("instant"), LocalDateTime.MIN)).isEqualTo("!is a LocalDateTime");
        assertThat(put(type("date"), LocalDate.MAX)).isEqualTo("!is out of range");
        assertThat(put(type("uuid"), new byte[3])).isEqualTo("!has 3 bytes, not 16");
        assertThat(put(point, Map.of("y", 1))).isEqualTo("!has a field that the struct lacks");
    }

    @Test
    void anUnfitMemberRejectsItsRowWithTheWholeValueAndSparesTheNext() {
        RowBatchBuilder out = new RowBatchBuilder(Samples.table(DataType.array(DataType.array(type("int16")))));

        out.addRow(List.of(List.of(List.of(1, 70_000), List.of(3))));
        out.addRow(List.of(List.of(List.of(4))));
        RowBatch batch = out.build();

        assertThat(batch.rejects()).singleElement().satisfies(reject -> {
            assertThat(reject.reason()).isEqualTo("Not a valid int16: the value is out of range.");
            assertThat(reject.row()).isEqualTo("{\"v\":\"[[1,\\\"70000\\\"],[3]]\"}");
        });
        assertThat(texts(batch)).containsExactly("[[4]]");
    }

    @Test
    void aMapWithANullOrRepeatedKeyIsRejected() {
        for (int entries : new int[] {2, 40}) {
            Consumer<RowBatchBuilder> distinct =
                    out -> IntStream.range(0, 2 * entries).forEach(out::putInt);

            assertThat(map(distinct)).startsWith("{\"0\":1,\"2\":3");
            assertThat(map(distinct.andThen(out -> Stream.of(2, 9).forEach(out::putObject))))
                    .isEqualTo("!has the same key twice");
            assertThat(map(distinct.andThen(out -> Stream.of(null, 9).forEach(out::putObject))))
                    .isEqualTo("!has a key that is NULL");
        }
    }

    @Test
    void readingCommonTypesMakesNoObjectForEachValue() {
        DataType struct = DataType.struct(Stream.of("int64", "decimal(10,2)", "text", "date", "instant")
                .map(name -> new DataType.Member(name, type(name)))
                .toList());
        RowBatchBuilder out = new RowBatchBuilder(Samples.table(struct));
        List<String> value = List.of(
                "{\"int64\":1,\"decimal(10,2)\":2.5,\"text\":\"a\",\"date\":\"2020-01-01\",\"instant\":\"2020-01-01\"}");
        IntStream.range(0, 5000).forEach(row -> out.addRow(value));
        RowBatch batch = out.build();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long expected = sum(batch);

        long before = threads.getCurrentThreadAllocatedBytes();
        long sum = sum(batch);

        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(4L * batch.size());
        assertThat(sum).isEqualTo(expected).isEqualTo(5000 * (1 + 250 + 1 + 18_262 + 1_577_836_800_000_000L));
    }

    private static long sum(RowBatch batch) {
        long sum = 0;
        for (RowCursor row = batch.cursor(); row.next(); ) {
            ValueGetters fields = row.getStruct(0);
            sum += fields.getLong(0)
                    + fields.getUnscaledLong(1)
                    + fields.getUtf8(2).length();
            sum += fields.getEpochDay(3) + fields.getEpochMicros(4);
        }
        return sum;
    }

    @Test
    void textThatIsNotUtf8KeepsItsBytesInAReject() {
        RowBatchBuilder out = new RowBatchBuilder(Samples.table(DataType.array(type("text"))));
        out.beginRow();
        out.beginNested();
        out.putUtf8(new byte[] {(byte) 0xE9}, 0, 1);
        out.endNested();
        out.endRow();

        assertThat(out.build().reject(0, null, "").row().getBytes(UTF_8))
                .asString()
                .contains("5b22e9225d");
    }

    private static String map(Consumer<RowBatchBuilder> entries) {
        RowBatchBuilder out = new RowBatchBuilder(Samples.table(DataType.map(type("int32"), type("int32"))));
        out.beginRow();
        out.beginNested();
        entries.accept(out);
        out.endNested();
        out.endRow();
        return Samples.outcome(out.build());
    }

    private static String put(DataType type, Object value) {
        RowBatchBuilder out = new RowBatchBuilder(Samples.table(type));
        out.addRow(List.of(value));
        return Samples.outcome(out.build());
    }

    private static RowCursor parsed(String type, String text) {
        return Samples.parsed(type(type), text).cursor().moveTo(0);
    }

    private static List<String> texts(RowBatch batch) {
        return IntStream.range(0, batch.size())
                .mapToObj(row -> batch.texts(row).get(0))
                .toList();
    }
}
