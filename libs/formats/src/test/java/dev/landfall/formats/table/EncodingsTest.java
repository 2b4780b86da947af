package dev.landfall.formats.table;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.formats.record.Format;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EncodingsTest {
    private static final Charset WINDOWS = Charset.forName("windows-1252");
    private static final Map<Format, String> TEXTS = Map.of(
            Format.CSV, "name\tn\r\nZoë\t1\r\n",
            Format.JSON, "[{\"name\": \"Zoë\"}]",
            Format.JSONL, "{\"name\": \"Zoë\"}\r\n",
            Format.XML, "<?xml version=\"1.0\" encoding=\"utf-16\"?><r><o><name>Zoë</name></o></r>");

    private static List<String> names(Format format, byte[] bytes, Charset told) {
        return new Reading()
                .with(it -> it.encoding = told)
                .read(List.of(Reading.input(format, bytes)))
                .column(0);
    }

    @ParameterizedTest
    @EnumSource(names = {"CSV", "JSON", "JSONL", "XML"})
    void aByteOrderMarkGivesTheEncodingWhateverIsSaid(Format format) {
        for (Charset saved : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
            for (Charset told : Arrays.asList(null, WINDOWS, Charset.forName("GBK"))) {
                assertThat(names(format, ("\uFEFF" + TEXTS.get(format)).getBytes(saved), told))
                        .as("%s as %s", saved, told)
                        .containsExactly("Zoë");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CSV", "JSON", "XML"})
    void utf8IsNotGarbledByAnEncodingThatTakesAnyBytes(Format format) {
        assertThatThrownBy(() -> names(format, TEXTS.get(format).getBytes(UTF_8), WINDOWS))
                .hasMessageContaining("Give --encoding UTF-8");
        assertThat(names(format, TEXTS.get(format).getBytes(WINDOWS), WINDOWS)).containsExactly("Zoë");
    }

    @Test
    void textThatIsOnlyPartlyLikeUtf8IsReadAsTold() {
        assertThat(names(Format.CSV, "name\nÃ©\nZoë\n".getBytes(WINDOWS), WINDOWS))
                .containsExactly("Ã©", "Zoë");
        assertThat(names(Format.CSV, "name\nAnn\n".getBytes(WINDOWS), WINDOWS)).containsExactly("Ann");
    }

    @Test
    void aDeclarationOfUtf16ThatIsPlainlyUntrueIsPassedOver() {
        assertThat(names(Format.XML, TEXTS.get(Format.XML).getBytes(UTF_8), null))
                .containsExactly("Zoë");
    }
}
