package dev.landfall.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.Input;
import java.io.ByteArrayInputStream;
import java.io.SequenceInputStream;
import java.util.List;
import org.apache.commons.io.input.InfiniteCircularInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest {

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "CSV | a\\n\" | x | larger than the limit",
                "CSV | a\\n1 | , | fields, which is the limit",
                "LINES | a | x | larger than the limit",
                "JSON | [{\"a\":\" | x | the limit",
                "JSON | [{\"a\": | [ | levels deep",
                "JSON | {\"a\": | {\"a\": | levels deep",
                "XML | <r><i a=\" | x | larger than the limit",
                "XML | <r> | <i> | levels deep"
            })
    void inputWithoutEndIsRefused(Format format, String start, String repeated, String message) {
        Input endless = new Input(
                "in",
                format,
                () -> new SequenceInputStream(
                        new ByteArrayInputStream(start.replace("\\n", "\n").getBytes(UTF_8)),
                        new InfiniteCircularInputStream(repeated.getBytes(UTF_8))));

        assertThatThrownBy(() -> new Reading().read(List.of(endless)))
                .isInstanceOf(LandfallException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aRecordOfSeveralMegabytesIsRead() {
        String large = "é".repeat(5_000_000);

        assertThat(new Reading().csv("a,b\n1," + large).column(1)).containsExactly(large);
        assertThat(new Reading().read(Format.JSONL, "{\"b\":\"" + large + "\"}").column(0))
                .containsExactly(large);
    }
}
