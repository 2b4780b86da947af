package dev.landfall.mqtt;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.util.IntervalTimer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the messages of QoS 0 that found no room, and tells of them now and then. */
final class Drops {

    private final AtomicLong count = new AtomicLong();
    private final IntervalTimer notices = new IntervalTimer(Duration.ofSeconds(10));
    private long told;

    /** Any thread may call this. */
    void add() {
        count.incrementAndGet();
    }

    void tell(ChangeSource.Listener listener, boolean atOnce) {
        long now = count.get();
        if (now > told && (atOnce || notices.isDue())) {
            listener.notice("Dropped " + now + " messages of QoS 0 since the start, while the target was behind."
                    + " With QoS 1, at the publisher too, they would wait in the broker.");
            told = now;
            notices.done();
        }
    }
}
