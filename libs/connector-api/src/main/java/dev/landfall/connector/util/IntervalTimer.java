package dev.landfall.connector.util;

import java.time.Duration;

/** Spaces out something that is not worth doing at every turn of a loop. It is due at once. For one thread. */
public final class IntervalTimer {

    private final Duration between;
    private long dueAt = System.nanoTime();

    public IntervalTimer(Duration between) {
        this.between = between;
    }

    public boolean isDue() {
        return System.nanoTime() - dueAt >= 0;
    }

    public void done() {
        dueAt = System.nanoTime() + between.toNanos();
    }
}
