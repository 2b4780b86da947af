package dev.landfall.api.cursor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private static final Instant BEGAN = Instant.ofEpochSecond(1_700_000_000);

    /** Where the cursor stands after pages of one record each. */
    private static Watermark after(String field, boolean key, Watermark before, String... values) {
        CursorProgress progress = new CursorProgress(field, key, before);
        for (String value : values) {
            progress.page(BEGAN);
            progress.value(value);
        }
        return progress.reached();
    }

    @Test
    void numbersThatHappenToRiseArePassedOnlyByTheNextPull() {
        Watermark first = after("version", false, Watermark.NONE, "1", "2", "90");

        assertThat(first.safe()).isEqualTo("1");
        assertThat(after("version", false, first, "80", "2", "90").safe()).isEqualTo("90");
    }

    @Test
    void aKeyThatRisesIsPassedAtOnce() {
        assertThat(after("id", true, Watermark.NONE, "1", "2", "4000000000").safe())
                .isEqualTo("4000000000");
    }

    @Test
    void aTimeAsANumberNeverMovesPastTheStartOfThePull() {
        assertThat(after("updated", false, Watermark.NONE, "4102444800", "1699999999", "1700000005")
                        .safe())
                .isEqualTo("1699999999");
        assertThat(after("seenAt", false, Watermark.NONE, "4102444800000", "1699999999000")
                        .safe())
                .isEqualTo("1699999999000");
    }
}
