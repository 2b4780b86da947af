package dev.landfall.engine.follow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ChangeSourceThreadTest {

    private static final Duration GRACE = Duration.ofMillis(10);

    private final CountDownLatch held = new CountDownLatch(3);
    private final ChangeSource changeSource = new ChangeSource() {
        @Override
        public void run(Collector collector, Listener listener) {}

        @Override
        public boolean finish() {
            return true;
        }

        @Override
        public long messagesAtRisk() {
            return held.getCount();
        }
    };
    private final ChangeSourceThread thread = new ChangeSourceThread(changeSource, held::await, GRACE);

    @Test
    void aFeedThatGoesOnCommittingIsWaitedForPastItsGrace() throws InterruptedException {
        AtomicLong looks = new AtomicLong();
        thread.start();

        thread.stop(true, () -> {
            if (looks.incrementAndGet() % 2 == 0) {
                held.countDown();
            }
            return looks.get();
        });

        assertThat(thread.loss()).isNull();
    }

    @Test
    void oneThatCommitsNothingIsBrokenOffAndWhatItHeldIsCounted() throws InterruptedException {
        thread.start();

        thread.stop(true, () -> 0);

        assertThat(thread.loss()).hasMessageContaining("3 messages");
    }
}
