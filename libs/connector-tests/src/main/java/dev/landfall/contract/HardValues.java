package dev.landfall.contract;

import static dev.landfall.connector.schema.TypeKind.*;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.DataType.Member;
import dev.landfall.contract.memory.SampleTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table with a column for each type and a row for each value, in which the other columns are NULL. */
final class HardValues {
    /**
     * One value.
     *
     * @param ordinary whether it must arrive. Any other may be rejected instead
     */
    record Sample(Column column, String text, boolean ordinary) {
        @Override
        public String toString() {
            return column.type() + " " + shortened(text);
        }
    }

    private static final DataType POINT =
            DataType.struct(List.of(new Member("x", DataType.of(INT32)), new Member("label", DataType.of(TEXT))));

    /** The first value of each type is the ordinary one. */
    static final List<Sample> ALL = Stream.of(
                    of("flag", DataType.of(BOOLEAN), "true", "false"),
                    of("small", DataType.of(INT16), "12", "-32768", "32767"),
                    of("medium", DataType.of(INT32), "123456", "-2147483648", "2147483647"),
                    of(
                            "large",
                            DataType.of(INT64),
                            "12345678901",
                            "9007199254740993",
                            "-9223372036854775808",
                            "9223372036854775807"),
                    of("price", DataType.decimal(12, 2), "19.90", "-0.01", "9999999999.99", "NaN"),
                    of(
                            "precise",
                            DataType.decimal(38, 10),
                            "1.5000000000",
                            "-9999999999999999999999999999.9999999999",
                            "0.0000000001"),
                    of(
                            "any_number",
                            DataType.of(DECIMAL),
                            "12.5",
                            "1" + "0".repeat(70) + ".5",
                            "0." + "0".repeat(50) + "1",
                            "-Infinity"),
                    of("single", DataType.of(FLOAT32), "1.5", "0.1", "1.6777216E7", "3.4028235E38", "1.4E-45", "NaN"),
                    of(
                            "measure",
                            DataType.of(FLOAT64),
                            "2.25",
                            "0.30000000000000004",
                            "-0.0",
                            "4.9E-324",
                            "1.7976931348623157E308",
                            "Infinity",
                            "NaN"),
                    of("code", DataType.of(CHAR, 3), "abc", "a  ", "日本語"),
                    of("brief", DataType.of(VARCHAR, 4), "abcd", "a ", "😀😀😀😀"),
                    of(
                            "prose",
                            DataType.of(TEXT),
                            "Zoë's café",
                            "",
                            " padded ",
                            "NULL",
                            "\\N",
                            "007",
                            "=1+1",
                            "'quoted",
                            "a,b;\"c\"\td|e\\",
                            "one\ntwo\r\nthree\r",
                            "a\0b\u0001",
                            "\uFEFF😀e\u0301\u2028",
                            "_x0041_ &amp; %41 <b>",
                            "x".repeat(70_000)),
                    of(
                            "document",
                            DataType.of(JSON),
                            "{\"a\": [1, true]}",
                            "null",
                            "\"text\"",
                            "[12345678901234567890123.456789]",
                            "{\"\": \"\\\"\\n😀\"}"),
                    of("tree", DataType.of(JSONB), "{\"a\": 1}", "null", "{\"n\": 0.1000000000000000000000001}"),
                    of(
                            "token",
                            DataType.of(UUID),
                            "123e4567-e89b-12d3-a456-426614174000",
                            "00000000-0000-0000-0000-000000000000",
                            "ffffffff-ffff-ffff-ffff-ffffffffffff"),
                    of("mask", DataType.of(BITS, 10), "1000000101", "0000000001"),
                    of(
                            "born",
                            DataType.of(DATE),
                            "2024-02-29",
                            "1900-02-28",
                            "1582-10-10",
                            "0001-01-01",
                            "9999-12-31",
                            "0044-03-15 BC",
                            "12345-01-01",
                            "infinity"),
                    of("alarm", DataType.of(TIME), "12:34:56", "00:00:00", "23:59:59.999999", "24:00:00"),
                    of(
                            "wall_clock",
                            DataType.of(LOCAL_DATETIME),
                            "2024-01-02 03:04:05",
                            "2024-03-31 02:30:00.000001",
                            "1969-12-31 23:59:59.999999",
                            "0001-01-01 00:00:00",
                            "9999-12-31 23:59:59.999999",
                            "-infinity"),
                    of(
                            "moment",
                            DataType.of(INSTANT),
                            "2024-01-02 03:04:05+00",
                            "2024-10-27 00:30:00.123456+00",
                            "1883-11-18 12:00:00+00",
                            "2262-04-12 00:00:00+00",
                            "infinity"),
                    of(
                            "span",
                            DataType.of(INTERVAL),
                            "01:30:00",
                            "14 mons -3 days 00:00:00.000001",
                            "-838:59:59",
                            "100000:00:00"),
                    of("octets", DataType.of(BYTES), "\\x01ff", "\\x", "\\x000a0d1a225c2cc328"),
                    of("addresses", DataType.nativeType("inet"), "192.0.2.1", "2001:db8::/32"),
                    of("numbers", DataType.array(DataType.of(INT64)), "[1,2]", "[]", "[null]", "[9007199254740993]"),
                    of("place", POINT, "{\"x\":1,\"label\":\"a\"}", "{\"x\":null,\"label\":null}"),
                    of(
                            "prices",
                            DataType.map(DataType.of(TEXT), DataType.decimal(30, 2)),
                            "{\"a\":1.50}",
                            "{}",
                            "{\"\":null,\"b\":1234567890123456789012345678.91}"),
                    of(
                            "routes",
                            DataType.array(DataType.array(POINT)),
                            "[[{\"x\":1,\"label\":\"a\"}]]",
                            "[[],null,[null,{\"x\":-1,\"label\":\"\\\"{,}\\n\"}]]"))
            .flatMap(List::stream)
            .toList();

    private final List<Sample> samples;
    private final SampleTable table;

    /** A table with the values that the filter accepts. Its last row is NULL in every column but the key. */
    HardValues(BiPredicate<DataType, String> filter) {
        samples = ALL.stream()
                .filter(sample -> filter.test(sample.column().type(), sample.text()))
                .toList();
        SampleTable wide = SampleTable.empty();
        List<Map<String, String>> rows = new ArrayList<>();
        for (Sample sample : samples) {
            wide = wide.withColumn(sample.column());
            rows.add(Map.of(SampleTable.ID, id(rows.size()), sample.column().name(), sample.text()));
        }
        rows.add(Map.of(SampleTable.ID, id(rows.size())));
        table = wide.with(rows);
    }

    private static List<Sample> of(String name, DataType type, String ordinary, String... hard) {
        Column column = Column.of(name, type);
        return Stream.concat(
                        Stream.of(new Sample(column, ordinary, true)),
                        Stream.of(hard).map(text -> new Sample(column, text, false)))
                .toList();
    }

    private static String id(int index) {
        return Integer.toString(index + 1);
    }

    private static String shortened(String text) {
        return "'" + (text.length() > 100 ? text.substring(0, 100) + "..." : text) + "'";
    }

    SampleTable table() {
        return table;
    }

    /** Asserts that each value has arrived unchanged, or that its row is among the stored rejects. */
    void assertArrived(List<Map<String, String>> landed, List<Reject> rejects) {
        Map<String, Map<String, String>> byId = SampleTable.only(table.schema().columnNames(), landed).stream()
                .collect(Collectors.toMap(row -> requireNonNull(row.get(SampleTable.ID)), row -> row));
        List<String> faults = new ArrayList<>();
        for (int i = 0; i < samples.size(); i++) {
            Sample sample = samples.get(i);
            Map<String, String> row = byId.get(id(i));
            String arrived = row == null ? null : row.get(sample.column().name());
            if (row == null) {
                if (sample.ordinary()) {
                    faults.add(sample + " is an ordinary value, and did not arrive");
                }
            } else if (arrived == null || !SameValue.is(sample.column().type(), sample.text(), arrived)) {
                faults.add(sample + " became " + (arrived == null ? "NULL" : shortened(arrived)));
            } else if (row.size() > 2) {
                faults.add("a NULL beside " + sample + " became a value: " + row.keySet());
            }
        }
        assertThat(faults)
                .as("the values that were changed or lost. The rejects: %s", reasons(rejects))
                .isEmpty();
        String last = id(samples.size());
        assertThat(byId.get(last)).as("the row of NULLs").isEqualTo(Map.of(SampleTable.ID, last));
        assertThat(rejects)
                .as("the stored rejects, one for each row that did not arrive")
                .hasSize(table.rows().size() - landed.size());
    }

    private static List<String> reasons(List<Reject> rejects) {
        return rejects.stream()
                .map(reject -> reject.column() + ": " + reject.reason())
                .toList();
    }
}
