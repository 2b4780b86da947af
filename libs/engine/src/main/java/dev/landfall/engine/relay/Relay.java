package dev.landfall.engine.relay;

import dev.landfall.core.error.LandfallException;
import dev.landfall.engine.feed.Feed;
import dev.landfall.engine.feed.FeedThread;
import dev.landfall.engine.feed.Outlet;
import dev.landfall.engine.feed.Processing;
import dev.landfall.engine.land.FeedLanding;
import dev.landfall.engine.metrics.FollowMetrics;
import dev.landfall.engine.options.FormatOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.run.SyncRun;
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

/** Joins a feed to its target in one process, until it is stopped. Once the target has been reached, its outages are outlasted. */
public final class Relay {
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration LAST_DRAIN = Duration.ofSeconds(5);

    /** A target that neither answers nor fails holds up a stop no longer than this. */
    private static final Duration LONGEST_STOP = Duration.ofSeconds(25);

    private final Feed feed;
    private final Processing processing;
    private final Watch watch;
    private final FeedLanding landing;
    private final FeedThread thread;
    private final CountDownLatch stopping = new CountDownLatch(1);

    /** The alarm is given each trouble when it begins. */
    public Relay(
            Options options, FeedJob job, Consumer<String> notices, Consumer<SyncReport> alarm, FollowMetrics metrics) {
        this.feed = job.feed();
        this.processing = new Processing(feed, options, false);
        this.watch = new Watch(notices, alarm, metrics);
        this.landing = new FeedLanding(FormatOptions.withModelsTable(options), job.name(), watch);
        this.thread = new FeedThread(feed, this::pump);
    }

    /** Asks the feed to commit what it has, and returns at once. Any thread may call this. */
    public void stop() {
        stopping.countDown();
    }

    /** Returns the sum of all that has landed. */
    public SyncReport run() {
        FutureTask<Void> keeping = new FutureTask<>(() -> {
            try (landing) {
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
            watch.notice("The target has not answered in time, so the last batch may not have landed.");
        } catch (InterruptedException e) {
            stop();
            Thread.currentThread().interrupt();
        }
        List<LandfallException> failures = Stream.of(landing.refusal(), thread.failure(), failure)
                .filter(Objects::nonNull)
                .toList();
        LandfallException loss = thread.loss();
        if (loss != null && !failures.isEmpty()) {
            watch.notice(loss.getMessage());
        }
        return watch.report(landing.runId(), failures.isEmpty() ? loss : failures.get(0));
    }

    /** A target that is slow, but does commit, is given the time. */
    private void awaitEnd(Future<Void> keeping) throws InterruptedException, ExecutionException, TimeoutException {
        while (true) {
            long before = landing.commits();
            try {
                keeping.get(LONGEST_STOP.toMillis(), TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException e) {
                if (landing.commits() == before) {
                    throw e;
                }
            }
        }
    }

    /** Takes the job, starts the feed, and looks after the target while the feed has nothing to commit. */
    private void keep() throws InterruptedException {
        landing.drain();
        thread.start();
        try {
            long tendAt = System.nanoTime();
            for (int outages = 0; landing.refusal() == null && !thread.hasEnded() && !awaitStop(TICK); ) {
                if (System.nanoTime() - tendAt >= 0) {
                    outages = tend() ? 0 : outages + 1;
                    tendAt = System.nanoTime()
                            + (outages == 0 ? 0 : SyncRun.backOff(outages - 1).toNanos());
                }
                if (landing.refusal() == null) {
                    watch.tell(landing.runId());
                    landing.setTrouble(watch.sourceTrouble());
                }
            }
        } finally {
            stop();
            thread.stop(landing.refusal() == null, landing::commits);
            Stream.of(landing.refusal(), thread.failure())
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(failure -> landing.setTrouble(failure.getMessage()));
        }
        // What is left after that stays parked for the next start.
        landing.awaitDue();
        long end = System.nanoTime() + LAST_DRAIN.toNanos();
        boolean up = true;
        while (up && landing.awaitDue() && System.nanoTime() - end < 0) {
            up = tend();
        }
    }

    /** Lands what is parked, gives word to {@code status}, and tells whether the target could be reached. */
    private boolean tend() {
        try {
            landing.drain();
            landing.pulse(watch.lag(), watch.caughtUp(), watch.backlog(), watch.retained());
            watch.targetTrouble(null);
            return true;
        } catch (LandfallException e) {
            watch.targetTrouble(e);
            return false;
        }
    }

    /** A failure is left for the keeper to find. Were it to stop the relay, it could be taken for one that the stop caused. */
    private void pump() throws InterruptedException {
        boolean lastTry = false;
        for (int outages = 0; !runFeed() && !lastTry && landing.refusal() == null; ) {
            outages = watch.hasLoadedSinceRetry() ? 0 : outages + 1;
            // A feed may hold messages that nobody would send again, so it is run once more after a stop.
            lastTry = awaitStop(SyncRun.backOff(outages));
        }
        stop();
    }

    /** Tells whether the feed ended by itself, rather than for the loss of its outlet. */
    private boolean runFeed() throws InterruptedException {
        watch.retrying();
        if (!tend()) {
            return false;
        }
        try (LedgerOutlet outlet = new LedgerOutlet(landing)) {
            feed.run(processing.before(outlet), watch);
            return true;
        } catch (RuntimeException e) {
            if (!Outlet.Lost.caused(e)) {
                throw e;
            }
            watch.outletLost(LandfallException.from(e));
            return false;
        }
    }

    private boolean awaitStop(Duration patience) throws InterruptedException {
        return stopping.await(patience.toMillis(), TimeUnit.MILLISECONDS);
    }
}
