package dev.landfall.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.option.Options;
import dev.landfall.engine.alert.Webhook;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.run.Follow;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.tablesync.job.TableSyncJob;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A sync that follows in this JVM, polling only when it is told to. */
public final class Following implements AutoCloseable {
    private final Semaphore due = new Semaphore(0);
    private final Semaphore idle = new Semaphore(0);
    private final SyncRun run;
    private final Follow follow;
    private final FutureTask<SyncReport> task;

    public Following(Pair pair, Map<String, String> given) {
        Map<String, List<String>> typed = new HashMap<>();
        Map.of(
                        "source",
                        pair.source().url(),
                        "target",
                        pair.target().url(),
                        "name",
                        "s",
                        "follow",
                        "true",
                        "interval",
                        "0")
                .forEach((name, value) -> typed.put(name, List.of(value)));
        given.forEach((name, value) -> typed.put(name, List.of(value)));
        Options options = Options.of(OptionCatalog.ALL, typed);
        run = new SyncRun(options, notice -> {});
        follow = new Follow(run, options, notice -> {}, Webhook.of(options, warning -> {})::postProblem);
        task = new FutureTask<>(() -> follow.run(poll -> {
            idle.release();
            due.acquireUninterruptibly();
            TableSyncJob.runAlone(poll);
        }));
        new Thread(task).start();
        idle.acquireUninterruptibly();
    }

    public void poll() throws InterruptedException {
        due.release();
        assertThat(idle.tryAcquire(1, TimeUnit.MINUTES)).as("the run goes on").isTrue();
    }

    /** Polls once more, and ends. */
    @Override
    public void close() {
        follow.stop();
        // Rows that were left for later take a further poll.
        due.release(2);
        try (run) {
            task.get();
        } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
        }
    }
}
