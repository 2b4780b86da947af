package dev.landfall.contract.engine;

import dev.landfall.connector.target.LoadSpec;
import dev.landfall.engine.metrics.FollowMetrics;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.engine.relay.Relay;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.testkit.Await;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A sync of a source without end, on a thread of its own. */
public final class RunningSync implements AutoCloseable {
    private final List<String> notices = new CopyOnWriteArrayList<>();
    private final CompletableFuture<TargetWatcher> watcher = new CompletableFuture<>();
    private final CompletableFuture<Void> stopping = new CompletableFuture<>();
    private final CompletableFuture<SyncReport> report;

    RunningSync(Sync sync, @Nullable Crash crash) {
        report = CompletableFuture.supplyAsync(
                () -> sync.inScope(crash, (options, target) -> {
                    watcher.complete(target);
                    return Sync.reportOf(() -> {
                        Relay relay = new Relay(
                                options,
                                ChangeSourceJob.of(options).orElseThrow(),
                                notices::add,
                                alarm -> {},
                                new FollowMetrics());
                        var unused = stopping.thenRun(relay::stop);
                        return relay.run();
                    });
                }),
                work -> new Thread(work, "sync").start());
        CompletableFuture.anyOf(watcher, report).join();
    }

    public TargetWatcher target() {
        return watcher.join();
    }

    /** The last load that the target has committed. */
    public Optional<LoadSpec> lastCommitted() {
        return target().commits().stream().map(TargetWatcher.Committed::spec).reduce((first, second) -> second);
    }

    public boolean hasEnded() {
        return report.isDone();
    }

    public List<String> notices() {
        return notices;
    }

    /** Waits for something that the sync is to bring about, and fails if the sync ends first. */
    public void await(String what, BooleanSupplier done) {
        try {
            Await.until(what, () -> {
                boolean ended = hasEnded();
                if (done.getAsBoolean()) {
                    return true;
                } else if (ended) {
                    throw new AssertionError("The sync ended before " + what + ". " + stop().errors());
                }
                return false;
            });
        } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + " Its notices: " + notices, e);
        }
    }

    /** Stops it as SIGTERM does. */
    public Outcome stop() {
        stopping.complete(null);
        return new Outcome(report.join(), target());
    }

    @Override
    public void close() {
        stop().close();
    }
}
