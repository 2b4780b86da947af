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

/** Joins a change source to its target in one process, until it is stopped. Once the target has been reached, its outages are outlasted. */
public final class Relay {
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration LAST_DRAIN = Duration.ofSeconds(5);

    /** A target that neither answers nor fails holds up a stop no longer than this. */
    private static final Duration LONGEST_STOP = Duration.ofSeconds(25);

    private final Options options;
    private final ChangeSource changeSource;
    private final CollectorChain processing;
    private final RelayMonitor relayMonitor;
    private final CheckpointedSink sink;
    private final ChangeSourceThread thread;
    private final CountDownLatch stopping = new CountDownLatch(1);

    /** The alarm is given each trouble when it begins. */
    public Relay(
            Options options,
            ChangeSourceJob job,
            Consumer<String> notices,
            Consumer<SyncReport> alarm,
            FollowMetrics metrics) {
        this.options = options;
        this.changeSource = job.changeSource();
        this.processing = new CollectorChain(changeSource, options, false);
        this.relayMonitor = new RelayMonitor(notices, alarm, metrics);
        this.sink = new CheckpointedSink(FormatOptions.withModelsTable(options), job.name(), relayMonitor);
        this.thread = new ChangeSourceThread(changeSource, this::pump);
    }

    /** Asks the change source to commit what it has, and returns at once. Any thread may call this. */
    public void stop() {
        stopping.countDown();
    }

    /** Returns the sum of all that has landed. */
    public SyncReport run() {
        FutureTask<Void> keeping = new FutureTask<>(() -> {
            try (sink) {
                keep();
                return null;
            } finally {
                stop();
            }
        });
        Thread keeper = new Thread(keeping, "relay");
        keeper.setDaemon(true);
        keeper.start();
        LandfallException failure = null;
        try {
            stopping.await();
            awaitEnd(keeping);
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

    /** A target that is slow, but does commit, is given the time. */
    private void awaitEnd(Future<Void> keeping) throws InterruptedException, ExecutionException, TimeoutException {
        while (true) {
            long before = sink.commits();
            try {
                keeping.get(LONGEST_STOP.toMillis(), TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException e) {
                if (sink.commits() == before) {
                    throw e;
                }
            }
        }
    }

    /** Takes the job, starts the change source, and looks after the target while the change source has nothing to commit. */
    private void keep() throws InterruptedException {
        sink.drain();
        thread.start();
        try {
            long tendAt = System.nanoTime();
            Retry.Attempts outage = Retry.OUTAGE.start();
            while (sink.refusal() == null && !thread.hasEnded() && !awaitStop(TICK)) {
                if (System.nanoTime() - tendAt >= 0) {
                    if (tend()) {
                        outage.reset();
                    } else {
                        tendAt = System.nanoTime() + outage.countFailure().toNanos();
                    }
                }
                if (sink.refusal() == null) {
                    relayMonitor.tell(sink.runId());
                    sink.setTrouble(relayMonitor.sourceTrouble());
                }
            }
        } finally {
            stop();
            thread.stop(sink.refusal() == null, sink::commits);
            Stream.of(sink.refusal(), thread.failure())
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(failure -> sink.setTrouble(failure.getMessage()));
        }
        // What is left after that stays parked for the next start.
        sink.awaitDue();
        long end = System.nanoTime() + LAST_DRAIN.toNanos();
        boolean up = true;
        while (up && sink.awaitDue() && System.nanoTime() - end < 0) {
            up = tend();
        }
    }

    /** Lands what is parked, gives word to {@code status}, and tells whether the target could be reached. */
    private boolean tend() {
        try {
            sink.drain();
            sink.pulse(relayMonitor.lag(), relayMonitor.caughtUp(), relayMonitor.backlog(), relayMonitor.retained());
            relayMonitor.targetTrouble(null);
            return true;
        } catch (LandfallException e) {
            relayMonitor.targetTrouble(e);
            return false;
        }
    }

    /** A failure is left for the keeper to find. Were it to stop the relay, it could be taken for one that the stop caused. */
    private void pump() throws InterruptedException {
        boolean lastTry = false;
        for (int outages = 0; !runFeed() && !lastTry && sink.refusal() == null; ) {
            outages = relayMonitor.hasLoadedSinceRetry() ? 0 : outages + 1;
            // A change source may hold messages that nobody would send again, so it is run once more after a stop.
            lastTry = awaitStop(Retry.OUTAGE.pauseAfter(outages));
        }
        stop();
    }

    /** Tells whether the change source ended by itself, rather than for the loss of its collector. */
    private boolean runFeed() throws InterruptedException {
        relayMonitor.retrying();
        if (!tend()) {
            return false;
        }
        try (LedgerCollector collector = new LedgerCollector(options, sink)) {
            changeSource.run(processing.before(collector), relayMonitor);
            return true;
        } catch (RuntimeException e) {
            if (!Collector.Lost.caused(e)) {
                throw e;
            }
            relayMonitor.collectorLost(LandfallException.from(e));
            return false;
        }
    }

    private boolean awaitStop(Duration patience) throws InterruptedException {
        return stopping.await(patience.toMillis(), TimeUnit.MILLISECONDS);
    }
}
