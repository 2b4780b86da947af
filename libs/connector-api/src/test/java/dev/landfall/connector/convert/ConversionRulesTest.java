package dev.landfall.connector.convert;

import static dev.landfall.connector.convert.Samples.type;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConversionRulesTest {

    @ParameterizedTest
    @CsvFileSource(resources = "conversions.txt", delimiter = '|')
    void aValueArrivesWholeOrIsRejected(String from, String to, String value, String expected) {
        assertThat(convert(from, to, value, ColumnFormats.NONE)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            dd/MM/yyyy | text | date | 29/02/2024 | 2024-02-29
            dd/MM/yyyy | text | date | 29/02/2023 | !is not a date in the format dd/MM/yyyy
            dd/MM/uuuu | text | instant | 01/03/2024 | 2024-03-01 00:00:00+00
            yyyyMMdd | char(10) | date | 20240229 | 2024-02-29
            yyyy-DDD | text | date | 2024-060 | 2024-02-29
            yyyy-MM | text | date | 2024-02 | 2024-02-01
            yyyy-MM | text | date | 2024-13 | !is not a date in the format yyyy-MM
            d MMMM yyyy h:mm a | text | local_datetime | 3 MARCH 2024 1:05 pm | 2024-03-03 13:05:00
            yyyy-MM-dd'T'HH | text | local_datetime | 2024-03-03T13 | 2024-03-03 13:00:00
            yyyy-MM-dd HH:mm | text | date | 2024-03-03 00:01 | !has a time of day
            yyyy-MM-dd HH:mmXXX | text | instant | 2024-03-03 00:00+05:30 | 2024-03-02 18:30:00+00
            yyyy-MM-dd HH:mm VV | text | instant | 2024-07-01 02:30 Europe/Paris | 2024-07-01 00:30:00+00
            yyyy-MM-dd HH:mm VV | text | instant | 2024-03-31 02:30 Europe/Paris | !is a time that Europe/Paris skips or repeats
            HHmmss.SSSSSSS | text | time | 010203.0000001 | !has too many digits after the second
            HHmm | text | time | 1305 | 13:05:00
            HHmm | time | text | 13:05:00 | 1305
            HHmm | time | text | 24:00:00 | !has parts that the format HHmm would drop
            dd/MM/yyyy | instant | text | 2024-02-29 00:00:00+00 | 29/02/2024
            dd/MM/yyyy | instant | text | 2024-02-29 00:00:01+00 | !has parts that the format dd/MM/yyyy would drop
            dd/MM/yyyy | date | text | 0044-03-15 BC | !has parts that the format dd/MM/yyyy would drop
            dd/MM/yy | date | text | 1999-12-31 | !has parts that the format dd/MM/yy would drop
            dd/MM/yyyy | date | text | infinity | !is infinite
            dd/MM/yyyy | date | native | 2024-02-29 | 2024-02-29
            """)
    void datesFollowTheirColumnsFormat(String pattern, String from, String to, String value, String expected) {
        assertThat(convert(from, to, value, ColumnFormats.parse(List.of("v=" + pattern), List.of())))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            instant | local_datetime | 2024-07-01 00:30:00+00 | 2024-07-01 02:30:00
            instant | local_datetime | infinity | infinity
            instant | text | 2024-01-01 00:30:00.5+00 | 2024-01-01 01:30:00.5
            instant | date | 2023-12-31 23:00:00+00 | 2024-01-01
            date | instant | 2024-01-01 | 2023-12-31 23:00:00+00
            local_datetime | instant | 2024-03-31 02:30:00 | !is a time that Europe/Paris skips or repeats
            local_datetime | date | 2024-01-01 00:00:00 | 2024-01-01
            local_datetime | int64 | 1970-01-01 01:00:00 | 0
            int64 | local_datetime | 0 | 1970-01-01 01:00:00
            text | instant | 2024-1-1 1:00:00 | 2024-01-01 00:00:00+00
            text | instant | 2024-01-01 01:00:00Z | 2024-01-01 01:00:00+00
            text | local_datetime | 2024-01-01 01:00:00Z | 2024-01-01 02:00:00
            text | local_datetime | 2024-03-31 02:30:00 | 2024-03-31 02:30:00
            text | date | 20240229 | 2024-02-29
            text | date | 20230229 | !is not on the calendar
            text | int32 | -7.00 | -7
            text | int32 | 7.01 | !is not an integer
            """)
    void localTimesCountInTheirZoneAndLooseTextLosesNothing(String from, String to, String value, String expected) {
        assertThat(convert(
                        from,
                        to,
                        value,
                        ColumnFormats.NONE.inZone(ZoneId.of("Europe/Paris")).loose(true)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            latin1 | bytes | text | \\xe9 | é
            latin1 | text | bytes | é | \\xe9
            latin1 | text | bytes | € | !has a character that ISO-8859-1 lacks
            windows-1252 | bytes | text | \\x81 | !is not text in windows-1252
            Shift_JIS | text | bytes | ¥ | !has a character that Shift_JIS lacks
            UTF-16LE | bytes | varchar(1) | \\x3dd800de | 😀
            """)
    void bytesFollowTheirColumnsCharset(String charset, String from, String to, String value, String expected) {
        assertThat(convert(from, to, value, ColumnFormats.parse(List.of(), List.of("v=" + charset))))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "float64,date", "decimal,instant", "int64,bytes", "bytes,int64", "date,boolean", "boolean,date",
                "float32,boolean",
        "boolean,float64", "date,time", "time,instant", "interval,date", "uuid,int64", "json,int32", "int32,jsonb",
        "native,int32", "bytes,native", "date,bytes", "bits(8),float64"
    })
    void aSenselessPairIsRefusedByName(String from, String to) {
        assertThatThrownBy(() -> RowConverter.between(Samples.table(type(from)), List.of(type(to)), ColumnFormats.NONE))
                .isInstanceOfSatisfying(
                        LandfallException.class, e -> assertThat(e.kind()).isEqualTo(LandfallException.Kind.USAGE))
                .hasMessageContainingAll("column v of shop.orders", "from " + type(from) + " to " + type(to));
    }

    @ParameterizedTest
    @ValueSource(strings = {"int64", "decimal", "decimal(10,2)", "float32", "float64", "date", "time", "interval"})
    void millionsOfDigitsAreRejected(String to) {
        String digits = "7".repeat(2_000_000);
        for (String text :
                List.of(digits, "0." + digits, "1e" + digits, "1e-" + digits, "00:00:00." + digits, digits + "x")) {
            assertThat(convert("text", to, text, ColumnFormats.NONE)).startsWith("!");
        }
    }

    private static String convert(String from, String to, String value, ColumnFormats formats) {
        RowBatch source = Samples.parsed(type(from), value);
        assertThat(source.rejects()).isEmpty();
        return Samples.outcome(RowConverter.between(source.schema(), List.of(type(to)), formats)
                .convert(source));
    }
}
