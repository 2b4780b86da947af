package dev.landfall.engine.relay;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.util.Retry;
import dev.landfall.engine.follow.ChangeSourceThread;
import dev.landfall.engine.follow.CollectorChain;
import dev.landfall.engine.metrics.FollowMetrics;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.sink.CheckpointedSink;
import dev.landfall.formats.option.FormatOptions;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Runs a change source into its target until it is stopped. Once the target has been reached, an outage of the target
 * is waited out.
 *
 * <p>Three threads take part. The source's thread runs the change source, whose commits write to the target. A
 * supervising thread retries rows that could not be written yet, and reports the job's state. The caller of {@link
 * #run} only waits, so that it can give up on a target that hangs during a stop.
 */
public final class Relay {
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration LAST_DRAIN = Duration.ofSeconds(5);

    /** A target that neither answers nor fails holds up a stop no longer than this. */
    private static final Duration LONGEST_STOP = Duration.ofSeconds(25);

    private final Options options;
    private final ChangeSource changeSource;
    private final CollectorChain chain;
    private final RelayMonitor relayMonitor;
    private final CheckpointedSink sink;
    private final ChangeSourceThread thread;
    private final CountDownLatch stopping = new CountDownLatch(1);

    /**
     * Connects to nothing yet.
     *
     * @param notices takes messages for the user
     * @param alarm is given a report whenever a new problem begins
     */
    public Relay(
            Options options,
            ChangeSourceJob job,
            Consumer<String> notices,
            Consumer<SyncReport> alarm,
            FollowMetrics metrics) {
        this.options = options;
        this.changeSource = job.changeSource();
        this.chain = new CollectorChain(changeSource, options, false);
        this.relayMonitor = new RelayMonitor(notices, alarm, metrics);
        this.sink = new CheckpointedSink(FormatOptions.withModelsTable(options), job.name(), relayMonitor);
        this.thread = new ChangeSourceThread(changeSource, this::runSource);
    }

    /** Asks the change source to commit what it has, and returns at once. Any thread may call this. */
    public void stop() {
        stopping.countDown();
    }

    /** Runs until the relay is stopped or fails, and returns the totals of all that was written. */
    public SyncReport run() {
        FutureTask<Void> supervision = new FutureTask<>(() -> {
            try (sink) {
                supervise();
                return null;
            } finally {
                stop();
            }
        });
        Thread supervisor = new Thread(supervision, "relay");
        supervisor.setDaemon(true);
        supervisor.start();
        LandfallException failure = null;
        try {
            stopping.await();
            awaitEnd(supervision);
        } catch (ExecutionException e) {
            failure = LandfallException.from(e);
        } catch (TimeoutException e) {
            relayMonitor.notice("The target has not answered in time, so the last batch may not have landed.");
        } catch (InterruptedException e) {
            stop();
            Thread.currentThread().interrupt();
        }
        List<LandfallException> failures = Stream.of(sink.refusal(), thread.failure(), failure)
                .filter(Objects::nonNull)
                .toList();
        LandfallException loss = thread.loss();
        if (loss != null && !failures.isEmpty()) {
            relayMonitor.notice(loss.getMessage());
        }
        return relayMonitor.report(sink.runId(), failures.isEmpty() ? loss : failures.get(0));
    }

    /** Waits for the supervising thread. A target that is slow gets more time for as long as it keeps committing. */
    private void awaitEnd(Future<Void> supervision) throws InterruptedException, ExecutionException, TimeoutException {
        while (true) {
            long before = sink.commits();
            try {
                supervision.get(LONGEST_STOP.toMillis(), TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException e) {
                if (sink.commits() == before) {
                    throw e;
                }
            }
        }
    }

    /**
     * Locks the job and starts the change source. Then it looks after the target every second until the relay stops.
     */
    private void supervise() throws InterruptedException {
        sink.drain();
        thread.start();
        try {
            long maintainAt = System.nanoTime();
            Retry.Attempts outage = Retry.OUTAGE.start();
            while (sink.refusal() == null && !thread.hasEnded() && !awaitStop(TICK)) {
                if (System.nanoTime() - maintainAt >= 0) {
                    if (maintainTarget()) {
                        outage.reset();
                    } else {
                        maintainAt = System.nanoTime() + outage.countFailure().toNanos();
                    }
                }
                if (sink.refusal() == null) {
                    relayMonitor.reportProgress(sink.runId());
                    sink.setProblem(relayMonitor.sourceProblem());
                }
            }
        } finally {
            stop();
            thread.stop(sink.refusal() == null, sink::commits);
            Stream.of(sink.refusal(), thread.failure())
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(failure -> sink.setProblem(failure.getMessage()));
        }
        sink.stopGathering();
        // What is left after that stays parked for the next start.
        sink.awaitDue();
        long end = System.nanoTime() + LAST_DRAIN.toNanos();
        boolean up = true;
        while (up && sink.awaitDue() && System.nanoTime() - end < 0) {
            up = maintainTarget();
        }
    }

    /**
     * Writes the rows that are parked in the ledger, records the job's state for {@code status}, and returns whether the
     * target could be reached.
     */
    private boolean maintainTarget() {
        try {
            sink.drain();
            sink.recordHeartbeat(
                    relayMonitor.lag(), relayMonitor.caughtUp(), relayMonitor.backlog(), relayMonitor.retained());
            relayMonitor.targetProblem(null);
            return true;
        } catch (LandfallException e) {
            relayMonitor.targetProblem(e);
            return false;
        }
    }

    /**
     * Runs the change source again each time that its collector is lost. A failure is left for the supervising thread
     * to find: if it stopped the relay from here, it could be mistaken for an error that the stop had caused.
     */
    private void runSource() throws InterruptedException {
        boolean lastTry = false;
        for (int outages = 0; !runWithOneCollector() && !lastTry && sink.refusal() == null; ) {
            outages = relayMonitor.hasLoadedSinceRetry() ? 0 : outages + 1;
            // A change source may hold messages that nobody would send again, so it is run once more after a stop.
            lastTry = awaitStop(Retry.OUTAGE.pauseAfter(outages));
        }
        stop();
    }

    /** Runs the change source with one collector. Returns false if the collector was lost or could not be opened. */
    private boolean runWithOneCollector() throws InterruptedException {
        relayMonitor.retrying();
        if (!maintainTarget()) {
            return false;
        }
        try (LedgerCollector collector = new LedgerCollector(options, sink)) {
            changeSource.run(chain.before(collector), relayMonitor);
            return true;
        } catch (RuntimeException e) {
            if (!Collector.Lost.caused(e)) {
                throw e;
            }
            relayMonitor.collectorLost(LandfallException.from(e));
            return false;
        }
    }

    private boolean awaitStop(Duration timeout) throws InterruptedException {
        return stopping.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }
}
