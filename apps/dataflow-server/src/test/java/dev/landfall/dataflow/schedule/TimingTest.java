package dev.landfall.dataflow.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimingTest {
    private static Timing berlin(String expression) {
        return Timing.of(Map.of(Timing.EXPRESSION, expression, Timing.ZONE, "Europe/Berlin"));
    }

    @ParameterizedTest
    @CsvSource({
        "30 2 * * *,     2025-01-10T12:00:00Z, 2025-01-11T01:30:00Z",
        "30 2 * * *,     2025-07-10T12:00:00Z, 2025-07-11T00:30:00Z",
        "*/10 * * * * *, 2025-01-10T12:00:00Z, 2025-01-10T12:00:10Z",
        "0 0 9 ? * MON,  2025-01-10T12:00:00Z, 2025-01-13T08:00:00Z",
        "@daily,         2025-01-10T12:00:00Z, 2025-01-10T23:00:00Z"
    })
    void timesAreInTheSchedulesZone(String expression, Instant after, Instant next) {
        assertThat(berlin(expression).nextAfter(after)).isEqualTo(next);
    }

    @ParameterizedTest
    @CsvSource({
        "30 2 * * *, 2025-03-29T12:00:00Z, 2025-03-30T01:30:00Z",
        "30 2 * * *, 2025-10-25T12:00:00Z, 2025-10-26T00:30:00Z",
        "30 2 * * *, 2025-10-26T00:30:00Z, 2025-10-27T01:30:00Z",
        "30 2 * * *, 2025-10-26T01:10:00Z, 2025-10-27T01:30:00Z",
        "30 * * * *, 2025-10-26T00:30:00Z, 2025-10-26T01:30:00Z"
    })
    void aChangeOfClocksNeitherLosesNorDoublesALaunch(String expression, Instant after, Instant next) {
        assertThat(berlin(expression).nextAfter(after)).isEqualTo(next);
    }

    @ParameterizedTest
    @ValueSource(strings = {"*/7 * * * *", "30 2 * * *", "0 9-17 * * MON-FRI", "0 0 1 * *"})
    void theCatchUpIsForTheLastTimeMissed(String expression) {
        Random random = new Random(4);
        Timing timing = berlin(expression);
        for (int i = 0; i < 200; i++) {
            Instant missed =
                    timing.nextAfter(Instant.parse("2025-01-01T00:00:00Z").plusSeconds(random.nextInt(1 << 25)));
            Instant now = missed.plusSeconds(random.nextInt(1 << random.nextInt(24)));
            Instant latest = timing.latest(missed, now);
            assertThat(latest).isBetween(missed, now).isEqualTo(timing.nextAfter(latest.minusSeconds(1)));
            assertThat(timing.nextAfter(latest)).isAfter(now);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "scheduler.cron.expression, 61 * * * *, cron expression is wrong",
        "scheduler.cron.expression, 0 0 30 2 *, never due",
        "scheduler.cron.zone, Europe/Atlantis, no time zone",
        "scheduler.missed, all, once or skip",
        "scheduler.timezone, UTC, scheduler.cron.zone"
    })
    void aWrongPropertyIsRefusedWithTheRemedy(String key, String value, String message) {
        Map<String, String> properties = new HashMap<>(Map.of(Timing.EXPRESSION, "* * * * *"));
        properties.put(key, value);
        assertThatThrownBy(() -> Timing.of(properties)).hasMessageContaining(message);
    }
}
