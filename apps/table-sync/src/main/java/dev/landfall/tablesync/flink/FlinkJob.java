package dev.landfall.tablesync.flink;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.dispatch.SplitDispatcher;
import dev.landfall.engine.options.FlinkOptions;
import dev.landfall.engine.run.SyncRun;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The Flink job whose tasks are a run's workers. This class submits the job, watches it, and cancels it once the copy has ended. */
final class FlinkJob implements AutoCloseable {
    private static final long WATCH_MILLIS = 500;
    private static final long END_POLL_MILLIS = 50;
    private static final Duration ENDING = Duration.ofSeconds(5);
    private static final Duration SLOW_START = Duration.ofSeconds(8);

    private final SyncRun run;
    private final FlinkCluster cluster;
    private final SplitDispatcher dispatcher;
    private final Duration timeout;
    private final ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor();
    private final Thread onSignal = new Thread(this::cancel, "cancel");
    private volatile boolean ending;
    private long lastAtWork;
    private long lastInFull;
    private long lastNotOver;
    private boolean toldOfSlots;

    FlinkJob(SyncRun run, FlinkCluster cluster, SplitDispatcher dispatcher) {
        this.run = run;
        this.cluster = cluster;
        this.dispatcher = dispatcher;
        this.timeout = run.options().value(FlinkOptions.WAIT);
    }

    void submit(Path jar) {
        Runtime.getRuntime().addShutdownHook(onSignal);
        cluster.submit(
                jar,
                dispatcher.id(),
                dispatcher.workers(),
                List.of("landfall run " + run.id(), dispatcher.workerConfig()));
        // Workers that saw the run end before their job was cancelled would leave, and it would show as finished.
        run.beforeStop(this::cancel);
        run.tell("Copying on Flink, as job %s with %s."
                .formatted(dispatcher.id(), Plurals.counted(dispatcher.workers(), "worker")));
        lastAtWork = System.nanoTime();
        lastInFull = lastAtWork;
        lastNotOver = lastAtWork;
        var unused = watcher.scheduleWithFixedDelay(this::watch, WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void watch() {
        try {
            FlinkCluster.JobState job = cluster.state(dispatcher.id());
            if (ending) {
                return;
            } else if (job.isOver()) {
                ended(job.state());
            } else {
                lastNotOver = System.nanoTime();
                watchSlots(job);
            }
        } catch (LandfallException e) {
            if (!ending && since(lastAtWork, timeout)) {
                run.stop(e);
            }
        }
    }

    /** Decides what the end of the job means. It waits a moment first, since the last commits or the job's failure may be slow to show. */
    private void ended(String state) {
        String job = "The Flink job " + dispatcher.id();
        boolean settled = since(lastNotOver, ENDING);
        if (state.equals("CANCELED")) {
            run.stop(job + " was cancelled. What it had copied is kept for the next run.");
        } else if (state.equals("FAILED")) {
            cluster.failure(dispatcher.id())
                    .or(() -> Optional.of(LandfallException.failed(job + " failed. See the cluster's logs."))
                            .filter(failure -> settled))
                    .ifPresent(run::stop);
        } else if (settled) {
            run.failCopies(LandfallException.retryable(job + " is gone, with splits still to copy."));
        }
    }

    private void watchSlots(FlinkCluster.JobState job) {
        long now = System.nanoTime();
        lastAtWork = job.running() > 0 ? now : lastAtWork;
        lastInFull = job.running() > 0 && job.waiting() == 0 ? now : lastInFull;
        if (since(lastAtWork, timeout)) {
            run.stop("No worker has had a slot for %s s: %s. Add TaskManagers, or raise %s."
                    .formatted(timeout.toSeconds(), cluster.slots(), FlinkOptions.WAIT));
        } else if (!toldOfSlots && since(lastInFull, SLOW_START)) {
            toldOfSlots = true;
            run.tell("Only %s of %s workers have a slot: %s. Add TaskManagers, or lower %s."
                    .formatted(job.running(), dispatcher.workers(), cluster.slots(), SyncOptions.CHANNELS));
        }
    }

    private static boolean since(long then, Duration time) {
        return System.nanoTime() - then > time.toNanos();
    }

    /** Gives the workers a moment to leave, so that the cluster shows the job as finished. */
    void finish() {
        ending = true;
        try {
            for (long began = System.nanoTime();
                    !since(began, ENDING) && !cluster.state(dispatcher.id()).isOver(); ) {
                Thread.sleep(END_POLL_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (LandfallException e) {
            // The splits are in, whatever has become of the cluster.
        }
    }

    private void cancel() {
        ending = true;
        try {
            cluster.cancel(dispatcher.id());
        } catch (LandfallException e) {
            // Its workers leave by themselves, once the ledger no longer has work for them.
        }
    }

    @Override
    public void close() {
        run.beforeStop(() -> {});
        watcher.shutdownNow();
        cancel();
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException e) {
            // A signal has come, and the hook has nothing left to do.
        }
        try {
            dispatcher.shutDown();
        } catch (LandfallException e) {
            // The run has been cut off from its target. The next one clears this away.
        }
    }
}
