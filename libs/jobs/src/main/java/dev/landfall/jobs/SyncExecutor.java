package dev.landfall.jobs;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.alert.Webhook;
import dev.landfall.engine.metrics.FollowMetrics;
import dev.landfall.engine.metrics.MetricsServer;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.engine.relay.Relay;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.run.Follow;
import dev.landfall.engine.run.SyncRun;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one sync of a job on the calling thread, with the part of the engine that its {@link SyncKind} needs. */
record SyncExecutor(BoundedRunner runner, JobRun job, JobListener listener) {
    /**
     * @param typed the options of the sync's step
     * @param options the same after they were prepared
     */
    SyncReport run(Options typed, Options options) {
        return switch (SyncKind.of(typed)) {
            case BOUNDED -> load(options);
            case POLLING -> poll(options);
            case CHANGE_SOURCE -> relay(ChangeSourceJob.of(typed).orElseThrow(), options);
        };
    }

    private SyncReport load(Options options) {
        try (SyncRun run = new SyncRun(options, listener::notice)) {
            job.attach(() -> run.stop(SyncRun.STOPPED), run::progress);
            reportingProgress(() -> runner.run(run));
            return run.report();
        }
    }

    private SyncReport poll(Options options) {
        FollowMetrics metrics = new FollowMetrics();
        try (SyncRun run = new SyncRun(options, listener::notice);
                MetricsServer server = serve(metrics, options)) {
            Follow follow = new Follow(run, options, listener::notice, alarm(options));
            job.attach(follow::stop, run::progress);
            AtomicBoolean first = new AtomicBoolean(true);
            return follow.run(poll -> {
                Instant begun = Instant.now();
                if (first.getAndSet(false)) {
                    reportingProgress(() -> runner.run(poll));
                } else {
                    runner.run(poll);
                }
                metrics.add(poll.report(), begun);
            });
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw LandfallException.failed("The run was stopped.");
        }
    }

    private SyncReport relay(ChangeSourceJob source, Options options) {
        FollowMetrics metrics = new FollowMetrics();
        Relay relay = new Relay(options, source, listener::notice, alarm(options), metrics);
        job.attach(relay::stop, List::of);
        try (MetricsServer server = serve(metrics, options)) {
            return relay.run();
        }
    }

    private void reportingProgress(Runnable load) {
        listener.loadStarted(job);
        try {
            load.run();
        } finally {
            listener.loadEnded();
        }
    }

    /** A sync that never ends posts each problem to the webhook when it begins. */
    private Consumer<SyncReport> alarm(Options options) {
        return Webhook.of(options, listener::notice)::postProblem;
    }

    private static @Nullable MetricsServer serve(FollowMetrics metrics, Options options) {
        return options.get(RunOptions.METRICS_PORT)
                .map(address -> new MetricsServer(address, metrics))
                .orElse(null);
    }
}
