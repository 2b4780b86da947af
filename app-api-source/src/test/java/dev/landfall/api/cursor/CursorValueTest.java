package dev.landfall.api.cursor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CursorValueTest {
    private static final Instant NOW = Instant.parse("2026-06-01T12:00:00Z");

    private static CursorValue value(String text) {
        return CursorValue.parse(text).orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({
        "2024-03-01T00:00:00.120+0800, 2024-02-29T23:59:59.120+0800",
        "2024-03-01 10:00, 2024-03-01 09:59",
        "2024-03-01, 2024-02-29",
        "1700000000.000200, 1699999999.000200",
        "0100, 0099",
        "0, 0"
    })
    void theValueThatIsSentIsOneStepBackInTheSameSpelling(String stored, String sent) {
        assertThat(value(stored).before(Duration.ZERO).text()).isEqualTo(sent);
    }

    @Test
    void timesInAnyZonesAreOrderedAsTheirInstantsAndSteppedBackByTheLookBack() {
        Random random = new Random(5);
        Supplier<OffsetDateTime> times = () ->
                NOW.plusMillis(random.nextInt()).atOffset(ZoneOffset.ofTotalSeconds((random.nextInt(97) - 48) * 900));
        for (int i = 0; i < 2000; i++) {
            OffsetDateTime one = times.get();
            OffsetDateTime other = times.get();
            CursorValue value = value(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(one));
            assertThat(value.compareTo(value(other.toString())))
                    .isEqualTo(Integer.signum(one.toInstant().compareTo(other.toInstant())));
            assertThat(OffsetDateTime.parse(
                            value.before(Duration.ofMinutes(i + 1)).text()))
                    .isEqualTo(one.minusMinutes(i + 1));
        }
    }

    private static Watermark pull(Watermark before, String... pages) {
        CursorProgress progress = new CursorProgress("at", false, before);
        for (String page : pages) {
            progress.page(NOW);
            Stream.of(page.split(",", -1)).forEach(progress::value);
        }
        return progress.reached();
    }

    @Test
    void aNumberFromALaterPageCountsFromTheNextPullOn() {

        Watermark unsorted = pull(Watermark.NONE, "5,2", "10,3");
        assertThat(unsorted.safe()).isEqualTo("5");
        assertThat(pull(unsorted, "5,6", "11,10").safe()).isEqualTo("10");
    }

    @Test
    void aTimeInTheFutureOrPerhapsWithinThePullDoesNotMoveTheCursor() {
        assertThat(pull(Watermark.NONE, "2099-01-01T00:00:00Z,2026-05-01T00:00:00Z")
                        .safe())
                .isEqualTo("2026-05-01T00:00:00Z");
        assertThat(pull(Watermark.NONE, "2026-05-01 00:00", "2026-05-30 00:00,2026-06-01 08:00")
                        .safe())
                .isEqualTo("2026-05-30 00:00");
    }
}
