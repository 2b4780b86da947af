package dev.landfall.connector.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RetryTest {
    private static List<Long> pauses(Retry.Attempts attempts, int failures) {
        return Stream.generate(() -> attempts.countFailure().toSeconds())
                .limit(failures)
                .toList();
    }

    @Test
    void pausesGrowToTheirLimitAndStartOverAfterASuccess() {
        Retry.Attempts outage = Retry.OUTAGE.start();
        assertThat(pauses(outage, 7)).containsExactly(1L, 2L, 4L, 8L, 16L, 30L, 30L);
        outage.reset();
        assertThat(pauses(outage, 2)).containsExactly(1L, 2L);
        assertThat(Retry.OUTAGE.pauseAfter(Integer.MAX_VALUE)).hasSeconds(30);

        Retry linear = Retry.linear(Duration.ofSeconds(2), Duration.ofSeconds(5));
        assertThat(pauses(linear.start(), 4)).containsExactly(2L, 4L, 5L, 5L);
    }

    @Test
    void theFirstAttemptCountsTowardsTheLimit() {
        AtomicInteger made = new AtomicInteger();
        Retry thrice = Retry.every(Duration.ZERO).maxAttempts(3);

        assertThat(thrice.until(() -> made.incrementAndGet() > 3)).isFalse();
        assertThat(made).hasValue(3);
        assertThat(thrice.untilPresent(() -> Optional.of(made.incrementAndGet()).filter(count -> count == 6)))
                .contains(6);
    }

    @Test
    void oneAttemptIsMadeEvenIfTheTimeIsUp() {
        AtomicInteger made = new AtomicInteger();
        Retry late = Retry.every(Duration.ofDays(1)).within(Duration.ofSeconds(-1));

        assertThat(late.until(() -> made.incrementAndGet() > 1)).isFalse();
        assertThat(made).hasValue(1);
    }

    @Test
    void aStopOrTheLimitEndsTheWait() throws InterruptedException {
        Retry daily = Retry.every(Duration.ofDays(1));

        assertThat(daily.start().awaitNext(new CountDownLatch(0))).isFalse();
        assertThat(daily.maxAttempts(1).start().awaitNext()).isFalse();
        assertThat(Retry.every(Duration.ZERO).start().awaitNext()).isTrue();
    }
}
