package dev.landfall.formats.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.row.Reject;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.ReadSettings;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferenceTest {

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "17 -3 9223372036854775807 | int64",
                "17 007 | text",
                "17 A9 | text",
                "+4930123 | text",
                "12E45 | text",
                "192.168.100.200 | text",
                "2024.1.5 | text",
                "05:30 | text",
                "31/01/24 | text",
                "13/01/2026 01/13/2026 | text",
                "2026-02-30 | text",
                "2026-01-01T00:00:00.123456789Z | text",
                "1 1.50 9223372036854775808 123456789012345678901234567890.000000000000000000001 | decimal",
                "true false | boolean",
                "true 1 | text",
                "23:59:59.5 | time",
                "2026-01-01 0001-01-01 | date"
            })
    void aTypeIsChosenThatKeepsEveryValueAsItIs(String values, String type) {
        List<String> typed = List.of(values.split(" "));
        Reading.Table table = new Reading().csv("v\n" + String.join("\n", typed));

        assertThat(table.columns()).containsExactly("v " + type);
        assertThat(table.column(0)).isEqualTo(typed);
    }

    @Test
    void aLateValueWidensAllEarlierOnes() {
        Reading.Table table = new Reading().csv("code\n" + "17\n".repeat(50_000) + "007\nA9\n");

        assertThat(table.column(0).subList(49_999, 50_002)).containsExactly("17", "007", "A9");
    }

    @Test
    void eachValueOfALongInputCountsWhereverItStands() {
        int records = 13_000;
        List<Integer> odd =
                new Random(5).ints(1, records).distinct().limit(20).boxed().collect(Collectors.toList());
        odd.addAll(List.of(9_999, 10_000, 10_001, 11_023, 11_024, records - 1));
        String header =
                IntStream.range(0, odd.size()).mapToObj(i -> "c" + i).collect(Collectors.joining(",", "", ",note\n"));
        String rows = IntStream.range(0, records)
                .mapToObj(row -> odd.stream()
                        .map(place -> place == row ? "0.5" : "1")
                        .collect(Collectors.joining(",", "", "," + "x".repeat(row % 997 == 0 ? 9_000 : 1) + "\n")))
                .collect(Collectors.joining());

        Reading.Table table = new Reading().csv(header + rows);

        assertThat(table.columns().subList(0, odd.size())).allMatch(column -> column.endsWith(" decimal"));
        assertThat(table.rows()).hasSize(records);
    }

    @Test
    void theSummarySaysWhyWhatLooksLikeNumbersIsText() {
        assertThat(new Reading()
                        .csv("name,a,b,c\nAnn,1,n/a,$5\nBo,x,2,$6\nCy,3,4,$7\n")
                        .notes())
                .extracting(note -> note.replaceAll("The column (\\w+) is text.* line (\\d+) .*", "$1 $2"))
                .containsExactly("a 3", "b 2", "c 2");
    }

    @Test
    void typesOnlyWidenFromOneLoadToTheNext() {
        Reading reading = new Reading();

        assertThat(reading.csv("n,d\n1,2026-01-01\n").columns()).containsExactly("n int64", "d date");
        assertThat(reading.csv("N,d\n1.5,2026-01-01 10:00\n").columns())
                .containsExactly("n decimal", "d local_datetime");
        assertThat(reading.csv("n,x\n2,true\n").columns())
                .containsExactly("n decimal", "d local_datetime", "x boolean");
        Reading.Table odd = reading.csv("n,d,x\nn/a,,\n,2026-01-01T10:00Z,\n,,3\n");
        assertThat(odd.columns()).containsExactly("n decimal", "d local_datetime", "x boolean");
        assertThat(odd.rejects()).extracting(Reject::column).containsExactly("n", "d", "x");
    }

    @Test
    void oddValuesChangeNeitherTheTypeOfALandedColumnNorHowItsOtherValuesAreRead() {
        List<List<String>> spellings = List.of(
                List.of("7", "-12", "2,50", "1.234", "1.234,5"),
                List.of("7", "9.50", "1.234", "1,234.5", "1.5e3"),
                List.of("24.03.2026", "03.04.2026", "Mar 5, 2026 10:00", "2026-01-02"),
                List.of("true", "FALSE"));
        List<String> odd = List.of(
                "-", "n/a", "007", "+4930", "12E45", "$5", "yes", "2026-02-30", "10:00:00", "2026-01-01T10:00Z");
        Random random = new Random(7);
        for (int round = 0; round < 400; round++) {
            List<String> good = spellings.get(round % spellings.size());
            Reading clean = new Reading().with(it -> it.rows = new ReadSettings.Rows(1, null, 0, List.of()));
            clean.read(Format.TSV, "v\n" + String.join("\n", good.subList(0, good.size() / 2 + 1)));
            Reading mixed = new Reading().with(it -> it.rows = clean.rows).with(it -> it.shape = clean.shape);
            List<String> values = random.ints(1 + random.nextInt(60), 0, odd.size() + good.size())
                    .mapToObj(i -> i < odd.size() ? odd.get(i) : good.get(i - odd.size()))
                    .toList();

            Reading.Table expected = clean.read(
                    Format.TSV, values.stream().filter(good::contains).collect(joining("\n", "v\n", "")));
            Reading.Table table = mixed.read(Format.TSV, "v\n" + String.join("\n", values));

            assertThat(table.columns()).as("%s", values).isEqualTo(expected.columns());
            assertThat(table.rows()).as("%s", values).isEqualTo(expected.rows());
            assertThat(table.rejects())
                    .hasSize(values.size() - table.rows().size())
                    .allSatisfy(reject -> assertThat(reject.reason()).contains("--null-text", "--type-map"));
        }
    }

    @Test
    void instantsKeepTheirMoment() {
        assertThat(new Reading()
                        .csv("t\n2026-01-01T08:00:00.000123+08:00\n10/Oct/2000:13:55:36 -0700\n1/31/2026 1:05 PM UTC\n")
                        .column(0))
                .containsExactly("2026-01-01 00:00:00.000123+00", "2000-10-10 20:55:36+00", "2026-01-31 13:05:00+00");
    }

    @Test
    void anEmptyTextIsKeptWhereItWasQuotedOnPurpose() {
        assertThat(new Reading().csv("a,b\n1,\"\"\n2,3\n").column(1)).containsExactly("", "3");
        assertThat(new Reading().csv("\"a\",\"b\"\n\"1\",\"\"\n\"2\",\"3\"\n").column(1))
                .containsExactly(null, "3");
    }

    @Test
    void noInferredValueIsEverRejectedOrChanged() {
        Random random = new Random(11);
        for (int round = 0; round < 3000; round++) {
            List<String> values = Stream.generate(() -> random.ints(1 + random.nextInt(7), 0, 16)
                            .mapToObj(i -> "0011223459.,-e+ ".substring(i, i + 1))
                            .collect(joining())
                            .strip())
                    .filter(value -> !value.isEmpty())
                    .limit(1 + random.nextInt(2))
                    .toList();
            char mark = round % 2 == 0 ? '.' : ',';
            Reading.Table table = new Reading()
                    .with(it -> it.decimalMark = mark)
                    .with(it -> it.rows = new ReadSettings.Rows(1, null, 0, List.of()))
                    .read(Format.TSV, "v\n" + String.join("\n", values));

            assertThat(table.rejects()).as("%s", values).isEmpty();
            for (int i = 0; i < values.size(); i++) {
                if (table.columns().equals(List.of("v text"))) {
                    assertThat(table.column(0).get(i)).isEqualTo(values.get(i));
                } else {
                    String plain = values.get(i)
                            .replaceAll(mark == '.' ? "[, ]" : "[. ]", "")
                            .replace(',', '.');
                    assertThat(new BigDecimal(table.column(0).get(i)))
                            .as("%s", values)
                            .isEqualByComparingTo(plain);
                }
            }
        }
    }

    @Test
    void everyDateIsReadInEachUsualSpelling() {
        Random random = new Random(3);
        for (String pattern :
                List.of("uuuu-MM-dd", "uuuu/M/d", "d.M.uuuu", "dd/MM/uuuu", "M/d/uuuu", "d-MMM-uuuu", "MMMM d, uuuu")) {
            List<LocalDate> dates = random.longs(200, -100_000, 100_000)
                    .mapToObj(LocalDate::ofEpochDay)
                    .toList();
            String text = dates.stream()
                    .map(DateTimeFormatter.ofPattern(pattern, Locale.US)::format)
                    .collect(joining("\n", "d\n", ""));

            assertThat(new Reading().read(Format.TSV, text).column(0))
                    .isEqualTo(dates.stream().map(LocalDate::toString).toList());
        }
    }
}
