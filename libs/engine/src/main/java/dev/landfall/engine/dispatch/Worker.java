package dev.landfall.engine.dispatch;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.util.RateLimit;
import dev.landfall.connector.util.Retry;
import dev.landfall.engine.run.SplitTask;
import dev.landfall.engine.run.TableState;
import dev.landfall.engine.source.Sources;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.engine.throttle.Throttle;
import dev.landfall.ledger.SplitQueue;
import dev.landfall.ledger.WorkerLease;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Copies the splits that a run's {@link SplitDispatcher} offers, one at a time, until there are no more or the run is
 * gone. It plans each table as the run did, and commits under the run's epoch.
 */
public final class Worker implements AutoCloseable {
    private static final long HEARTBEAT_MILLIS = 500;
    private static final Retry IDLE = Retry.linear(Duration.ofMillis(5), Duration.ofMillis(100));

    private record Copying(SplitQueue.Offer offer, TableState table) {}

    private final WorkerConfig workerConfig;
    private final int number;

    private final Consumer<SplitTask> copier;
    private final ScheduledExecutorService heartbeat = Executors.newSingleThreadScheduledExecutor();
    private final List<Runnable> closers = new ArrayList<>();
    private volatile @Nullable Copying copying;
    private volatile boolean allOffered;
    private volatile @Nullable LandfallException failure;
    private volatile boolean closed;

    /**
     * @param number tells this worker from the others. A worker that restarts with the same number takes over its
     *     predecessor's split
     * @param copier copies a split on the calling thread, and gives any failure to the split's table
     */
    public Worker(String workerConfig, int number, Consumer<SplitTask> copier) {
        this.workerConfig = WorkerConfig.parse(workerConfig);
        this.number = number;

        this.copier = copier;
    }

    /**
     * Works until there is nothing left. It throws only if it cannot go on at all. The failure of a split is reported
     * to the run.
     */
    public void run() throws InterruptedException {
        try {
            ManagedTarget target =
                    connect(Endpoint.Role.TARGET, () -> ManagedTarget.open(Options.restore(workerConfig.target()), 1));
            closeLater(target::close);
            WorkerLease lease = target.ledger().lease(workerConfig.dispatch(), number);
            WorkerLease.RunState runState = lease.runState().orElse(null);
            if (runState == null) {
                throw LandfallException.usage(
                        "The target's ledger does not know the run. Check that its address leads to the same database on every machine.");
            } else if (runState.runIsLive()) {
                work(target, lease, runState);
            }
        } catch (RuntimeException e) {
            // Closing breaks whatever the connections were doing.
            if (!closed) {
                throw e;
            }
        } finally {
            close();
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void work(ManagedTarget target, WorkerLease lease, WorkerLease.RunState runState)
            throws InterruptedException {
        JobSpec jobSpec = JobSpec.open(new JobSpec.Sealed(runState.specKey(), workerConfig.jobSpec()));
        Options options = Options.restore(jobSpec.options());
        Source source = connect(Endpoint.Role.SOURCE, () -> Sources.open(options));
        closeLater(source::close);
        Throttle throttle = new Throttle(RateLimit.of(options));
        throttle.shareAmong(runState.concurrentSplits());
        allOffered = runState.allOffered();
        WorkerTables tables = new WorkerTables(jobSpec, runState.runId(), source, target, throttle);
        var unused = heartbeat.scheduleWithFixedDelay(
                () -> heartbeat(lease, throttle), HEARTBEAT_MILLIS, HEARTBEAT_MILLIS, TimeUnit.MILLISECONDS);
        lease.takeOver().ifPresent(offer -> copy(offer, tables, lease));
        Retry.Attempts polls = IDLE.start();
        while (!closed) {
            boolean last = allOffered;
            SplitQueue.Offer offer = lease.take().orElse(null);
            if (offer != null) {
                copy(offer, tables, lease);
                polls.reset();
            } else if (last) {
                return;
            } else {
                polls.awaitNext();
            }
        }
    }

    private static <T> T connect(Endpoint.Role role, Supplier<T> opening) {
        try {
            return opening.get();
        } catch (LandfallException e) {
            throw new LandfallException(
                    e.kind(),
                    "%s Every TaskManager must reach the %s by the same address or name, and have its password in the same place."
                            .formatted(e.getMessage(), role),
                    e);
        }
    }

    private void copy(SplitQueue.Offer offer, WorkerTables tables, WorkerLease lease) {
        RowCounts counts = RowCounts.NONE;
        LandfallException error;
        try {
            SplitTask task = tables.task(offer);
            copying = new Copying(offer, task.table());
            copier.accept(task);
            counts = task.table().countsSoFar();
            error = task.table().failure();
        } catch (RuntimeException e) {
            error = LandfallException.from(e);
        } finally {
            copying = null;
        }
        // Closing a worker does not fail its split, since the worker's successor takes the split over.
        if (error != null && !closed) {
            lease.fail(offer, counts, error);
        }
    }

    private void heartbeat(WorkerLease lease, Throttle throttle) {
        try {
            WorkerLease.RunState runState =
                    lease.runState().filter(WorkerLease.RunState::runIsLive).orElse(null);
            if (runState == null) {
                close();
                return;
            }
            throttle.shareAmong(runState.concurrentSplits());
            allOffered = runState.allOffered();
            Copying now = copying;
            if (now != null) {
                lease.heartbeat(now.offer(), now.table().countsSoFar())
                        .ifPresent(why -> now.table()
                                .fail(new LandfallException(why, "The run has called the split back.", null)));
            }
        } catch (RuntimeException e) {
            if (!closed) {
                failure = LandfallException.from(e);
                close();
            }
        }
    }

    private synchronized void closeLater(Runnable closer) {
        closers.add(closer);
        if (closed) {
            close();
        }
    }

    /** Breaks the work off. Any thread may call this. A split that has not committed leaves nothing behind. */
    @Override
    public synchronized void close() {
        closed = true;
        heartbeat.shutdown();
        Copying now = copying;
        if (now != null) {
            now.table().fail(LandfallException.retryable("The worker was stopped."));
        }
        closers.forEach(Runnable::run);
        closers.clear();
    }
}
