package dev.landfall.connector.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueParserTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean | t | true
            boolean | f | false
            float64 | 9.999999999999999e+22 | 1.0E23
            float64 | 5e-324 | 4.9E-324
            float32 | 1e-45 | 1.4E-45
            float64 | -0 | -0.0
            float64 | 0.10000000000000001 | !would be rounded
            float32 | 16777217 | !would be rounded
            decimal | 1.500 | 1.500
            decimal | -Infinity | -Infinity
            char(2) | 'ab   ' | ab
            varchar(2) | 'ab ' | !has 3 characters
            date | 4714-11-24 BC | 4714-11-24 BC
            date | 4714-11-23 BC | !is out of range
            date | 0000-01-01 BC | !is not on the calendar
            date | 5874897-12-31 | 5874897-12-31
            instant | 294276-12-31 23:59:59.999999+00 | 294276-12-31 23:59:59.999999+00
            instant | 294277-01-01 00:00:00+00 | !is out of range
            instant | 0044-03-15 12:00:00+00:09:21 BC | 0044-03-15 11:50:39+00 BC
            time | 24:00:00 | 24:00:00
            time | 24:00:01 | !is out of range
            interval | 1 year 2 mons -3 days +04:05:06.5 | 14 mons -3 days 04:05:06.5
            interval | -1 years | -12 mons 00:00:00
            interval | 1 day | 1 days 00:00:00
            interval | P-1Y-2M3DT-4H-5M-6.5S | -14 mons 3 days -04:05:06.5
            interval | PT-0.5S | -00:00:00.5
            interval | -2562047788:00:54.775808 | -2562047788:00:54.775808
            interval | 2562047788:00:54.775808 | !is out of range
            interval | 178956971 years | !is out of range
            interval(0) | -infinity | -infinity
            interval | '' | !is not an interval
            interval | P | !is not an interval
            bytes | \\xABcd | \\xabcd
            bytes | \\xabc | !is not \\x and pairs of hex digits
            bits | '' | ''
            text | | null
            """)
    void textIsPackedOrRejected(String type, @Nullable String text, String expected) {
        String outcome = Samples.outcome(Samples.parsed(Samples.type(type), text));
        if (type.startsWith("float") && !expected.startsWith("!")) {
            assertThat(Double.valueOf(outcome)).isEqualTo(Double.valueOf(expected));
        } else {
            assertThat(outcome).isEqualTo(expected);
        }
    }

    @Test
    void aRejectKeepsTheTextAsItCame() {
        Reject reject = Samples.parsed(Samples.type("int16"), "70000").rejects().get(0);

        assertThat(reject)
                .isEqualTo(
                        new Reject(1, "", "v", "Not a valid int16: the value is out of range.", "{\"v\":\"70000\"}"));
    }

    @Test
    void halfASurrogatePairIsRejected() {
        assertThat(Samples.outcome(Samples.parsed(Samples.type("text"), "a\ud83d")))
                .isEqualTo("!has a character that UTF-8 lacks");
    }

    @Test
    void everyKindsTextReadsBackAsTheSameValue() {
        assertThat(Samples.TYPES.stream().map(DataType::kind)).contains(TypeKind.values());
        Random random = new Random(1);
        for (DataType type : Samples.TYPES) {
            RowBatch batch = Samples.random(type, random, 1000);
            for (int row = 0; row < batch.size(); row++) {
                String text = batch.texts(row).get(0);
                assertThat(Samples.outcome(Samples.parsed(type, text)))
                        .as("%s", type)
                        .isEqualTo(text);
            }
        }
    }
}
