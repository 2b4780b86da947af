package dev.landfall.messages;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.util.Retry;
import java.util.concurrent.CountDownLatch;

/** Lets a broker's source reconnect after every failure, until the source is told to finish. */
public final class Reconnection {

    private final CountDownLatch finishing = new CountDownLatch(1);
    private final Retry.Attempts attempts;
    private boolean begun;

    public Reconnection(Retry policy) {
        this.attempts = policy.start();
    }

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

    /** Reports a failure. If the broker refuses the options before it has ever accepted them, the failure is thrown instead. */
    public void failed(LandfallException failure, ChangeSource.Listener listener) {
        if (!begun && failure.kind() == LandfallException.Kind.USAGE) {
            throw failure;
        }
        listener.problem(failure.getMessage());
    }

    /** Pauses after a failure, and returns whether to try again. */
    public boolean pause() throws InterruptedException {
        return attempts.awaitNext(finishing);
    }

    /** Notes that the connection works, so that the next pause is the shortest again. */
    public void succeeded() {
        attempts.reset();
    }
}
