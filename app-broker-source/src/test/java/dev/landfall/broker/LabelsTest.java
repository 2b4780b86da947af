package dev.landfall.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LabelsTest {
    @Test
    void anyBytesCanBeToldFromTheirTextWhichHasNoNul() {
        byte[] alphabet = {0, '\\', 'x', '0', 'a', (byte) 0xC3, (byte) 0xA9, (byte) 0xEF, (byte) 0xBF, (byte) 0xBD};
        Random random = new Random(6);
        for (int round = 0; round < 20_000; round++) {
            byte[] bytes = new byte[random.nextInt(6)];
            for (int at = 0; at < bytes.length; at++) {
                bytes[at] = alphabet[random.nextInt(alphabet.length)];
            }

            String text = MessageMetadata.text(bytes);

            assertThat(text).doesNotContain("\0");
            assertThat(text.startsWith("\\x") ? HexFormat.of().parseHex(text.substring(2)) : text.getBytes(UTF_8))
                    .isEqualTo(bytes);
        }
        assertThat(MessageMetadata.text("é".getBytes(UTF_8))).isEqualTo("é");
    }

    @Test
    void aTimestampInTheWrongUnitIsNoTime() {
        assertThat(MessageMetadata.time(1_900_000_000_000L)).isEqualTo("2030-03-17T17:46:40Z");
        assertThat(MessageMetadata.time(1_900_000_000_000_000L)).isNull();
        assertThat(MessageMetadata.time(-1)).isNull();
    }
}
