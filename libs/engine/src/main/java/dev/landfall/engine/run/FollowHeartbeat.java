package dev.landfall.engine.run;

import dev.landfall.ledger.StreamRate;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tells the ledger, from a thread of its own, that a following run is alive. If the run cannot poll, the heartbeat says
 * why.
 */
final class FollowHeartbeat implements AutoCloseable {
    private final RunConnections connections;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "heartbeat");
        thread.setDaemon(true);
        return thread;
    });
    private volatile @Nullable String problem;

    @SuppressWarnings("FutureReturnValueIgnored") // The timer is shut down as a whole.
    FollowHeartbeat(RunConnections connections) {
        this.connections = connections;
        timer.scheduleWithFixedDelay(
                this::heartbeat,
                StreamRate.HEARTBEAT_INTERVAL.toMillis(),
                StreamRate.HEARTBEAT_INTERVAL.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    /** Sets the reason why the run cannot poll, or null. A new reason is recorded at once. */
    void setProblem(@Nullable String now) {
        if (!Objects.equals(now, problem)) {
            problem = now;
            heartbeat();
        }
    }

    private synchronized void heartbeat() {
        try {
            connections.heartbeat(problem);
        } catch (RuntimeException e) {
            // The next poll meets the same outage, and reports it. Until then, status shows the run as silent.
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
