package dev.landfall.messages;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.error.LandfallException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** How a broker's feed outlasts the broker's failures, until it is told to finish. */
public final class Reconnection {

    private final CountDownLatch finishing = new CountDownLatch(1);
    private boolean begun;

    /** Any thread may call this. */
    public void finish() {
        finishing.countDown();
    }

    public boolean isFinishing() {
        return finishing.getCount() == 0;
    }

    /** The broker has accepted the options. */
    public void begin() {
        begun = true;
    }

    public boolean hasBegun() {
        return begun;
    }

    /** A refusal is the user's slip at the start, and thrown. Later it is a trouble like any other. */
    public void failed(LandfallException failure, ChangeSource.Listener listener) {
        if (!begun && failure.kind() == LandfallException.Kind.USAGE) {
            throw failure;
        }
        listener.trouble(failure.getMessage());
    }

    /** Waits, and tells whether to try again. */
    public boolean pause(Duration time) throws InterruptedException {
        return !finishing.await(time.toMillis(), TimeUnit.MILLISECONDS);
    }
}
