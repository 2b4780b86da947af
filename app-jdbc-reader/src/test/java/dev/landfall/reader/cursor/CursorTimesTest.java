package dev.landfall.reader.cursor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CursorTimesTest {
    @ParameterizedTest
    @CsvSource({
        "2024-04-06T15:40:00Z, 2024-04-07T02:39, 2024-04-07T02:00",
        "2024-04-06T16:10:00Z, 2024-04-07T02:59, 2024-04-07T02:00",
        "2024-11-03T05:59:00Z, 2024-11-03T01:58, 2024-11-03T01:00",
        "2024-04-06T18:10:00Z, 2024-04-07T02:59,",
        "2024-07-01T00:40:00Z, 2024-07-01T02:39,"
    })
    void anHourIsHeldOpenOnlyWhileSomeZoneRepeatsIt(Instant now, LocalDateTime time, LocalDateTime start) {
        assertThat(CursorTimes.repeatingSince(time, now, Duration.ofSeconds(5))).isEqualTo(Optional.ofNullable(start));
    }

    @ParameterizedTest
    @CsvSource({"2024-07-01T17:29:58, true", "2024-07-01T04:59:57, true", "2024-07-01T11:50:00, false"})
    void aTimeIsHotIfAnyZoneHasJustShownIt(LocalDateTime time, boolean hot) {
        assertThat(CursorTimes.justShown(time, Instant.parse("2024-07-01T12:00:00Z"), Duration.ofSeconds(5)))
                .isEqualTo(hot);
    }
}
