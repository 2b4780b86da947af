package dev.landfall.syslog.listen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.messages.MessageBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class DrainingTest {

    private final Draining draining = new Draining(Duration.ZERO);
    private final MessageBuffer<Frame> backlog = new MessageBuffer<>();

    private static Frame frame(int size) {
        return new Frame(new byte[size], "sender", Instant.EPOCH, null);
    }

    @Test
    void aSenderIsNotCutOffWhileItIsHeldBack() throws Exception {
        backlog.put(frame(0), Integer.MAX_VALUE / 2);
        FutureTask<Void> putting = new FutureTask<>(() -> {
            draining.put(frame(1), backlog);
            return null;
        });
        Thread reader = new Thread(putting);
        reader.start();
        while (reader.isAlive() && reader.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        draining.begin();
        Thread.sleep(1);

        assertThat(draining.isOverdue()).isFalse();

        backlog.take(Duration.ZERO, Duration.ZERO);
        putting.get();
        Thread.sleep(1);
        assertThat(draining.isOverdue()).isTrue();
    }
}
