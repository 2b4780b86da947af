package dev.landfall.connector.convert;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.error.LandfallException;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnFormatsTest {

    @ParameterizedTest
    @CsvSource({
        "NOTE,true",
        "orders.note,true",
        "Shop.Orders.Note,true",
        "*,true",
        "ord*.n*e,true",
        "*.note,true",
        "ord*,false",
        "items.note,false",
        "not,false",
        "n.te,false",
        "sh*.note,false"
    })
    void aNameMatchesInAnyCaseAndByGlob(String name, boolean matches) {
        assertThat(charset(name + "=US-ASCII")).isEqualTo(matches ? US_ASCII : UTF_8);
    }

    @Test
    void theMostExactEntryWinsAndThenTheLast() {
        assertThat(charset("note=US-ASCII", "orders.*=latin1")).isEqualTo(US_ASCII);
        assertThat(charset("orders.note=US-ASCII", "note=latin1")).isEqualTo(US_ASCII);
        assertThat(charset("note=latin1", "note=US-ASCII")).isEqualTo(US_ASCII);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "yyyy",
                "=yyyy",
                "v=",
                "v=yyyy-bb",
                "v=yyyy'",
                "v=YYYY-MM-dd",
                "v=yyyy-mm-dd",
                "v=yyyy-MM-dd hh:mm",
                "v=MM-dd",
                "v=--"
            })
    void aDateFormatThatCannotBeReadIsAUsageError(String entry) {
        assertThatThrownBy(() -> ColumnFormats.parse(List.of(entry), List.of()))
                .isInstanceOf(LandfallException.class)
                .hasMessageContaining("date format \"" + entry + "\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"latin1", "v=klingon", "v=a b", "v=x-JISAutoDetect"})
    void anUnusableCharsetIsAUsageError(String entry) {
        assertThatThrownBy(() -> charset(entry))
                .isInstanceOf(LandfallException.class)
                .hasMessageContaining("charset \"" + entry + "\"");
    }

    @ParameterizedTest
    @CsvSource({"HH:mm,date,with a date", "yyyy-MM-dd,time,without a date"})
    void aFormatMustSuitItsColumn(String pattern, String type, String remedy) {
        ColumnFormats formats = ColumnFormats.parse(List.of("v=" + pattern), List.of());

        assertThatThrownBy(() ->
                        RowConverter.between(Samples.table(Samples.type("text")), List.of(Samples.type(type)), formats))
                .hasMessageContainingAll("column v of shop.orders", remedy);
    }

    @ParameterizedTest
    @CsvSource({"1700000000.5,true", "-1,true", "20240101120000Z,false", "1e9,false"})
    void anEpochFormatReadsOnlyCounts(String text, boolean reads) {
        assertThat(new DatePattern("epoch_seconds").reads(text)).isEqualTo(reads);
    }

    private static Charset charset(String... entries) {
        return ColumnFormats.parse(List.of(), List.of(entries)).charset(Samples.TABLE, "note");
    }
}
