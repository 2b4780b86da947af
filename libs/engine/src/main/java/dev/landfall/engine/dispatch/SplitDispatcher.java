package dev.landfall.engine.dispatch;

import static java.util.stream.Collectors.toMap;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.options.FlinkOptions;
import dev.landfall.engine.plan.Assignment;
import dev.landfall.engine.run.SplitTask;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.SplitQueue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Hands a run's splits to {@link Worker}s in other processes, through the ledger. The runner starts the workers with the
 * {@link #workerConfig}, and then has each of its channels {@link #offer} a split and watch it to its end. Thread-safe.
 */
public final class SplitDispatcher {
    private final String id = UUID.randomUUID().toString().replace("-", "");
    private final SplitQueue dispatch;
    private final int workers;
    private final String workerConfig;
    private int unoffered;
    private int unended;

    /**
     * Opens a queue in the ledger. A table whose scan cannot be handed to another process fails, and does not stop the
     * others.
     */
    public SplitDispatcher(SyncRun run, List<SplitTask> splits) {
        Options options = FlinkOptions.forWorkers(run.options());
        Map<Long, JobSpec.Table> tables = new HashMap<>();
        for (SplitTask task : splits) {
            if (task.table().failure() == null) {
                try {
                    tables.computeIfAbsent(task.load().id(), load -> jobSpec(task));
                } catch (LandfallException e) {
                    task.table().fail(e);
                }
            }
        }
        JobSpec.Sealed jobSpec = new JobSpec(options.typed(), run.progress().size(), tables).seal();
        this.workerConfig = new WorkerConfig(
                        id,
                        Stream.of(
                                        EndpointOptions.TARGET.all(),
                                        ManagedTarget.connector(options).options())
                                .flatMap(List::stream)
                                .distinct()
                                .collect(toMap(Option::name, options::typed)),
                        jobSpec.text())
                .text();
        this.workers = Math.min(run.channels(), splits.size());
        this.unoffered = splits.size();
        this.unended = splits.size();
        this.dispatch = run.ledger().dispatch(id);
        dispatch.open(run.id(), jobSpec.key(), workers);
    }

    private static JobSpec.Table jobSpec(SplitTask task) {
        Assignment assignment = task.table().assignment();
        return new JobSpec.Table(
                assignment.table(),
                assignment.target(),
                assignment.job(),
                task.plan().read().exportState());
    }

    /** The queue's id, which has 32 hexadecimal digits. */
    public String id() {
        return id;
    }

    /** How many workers can be kept busy. */
    public int workers() {
        return workers;
    }

    /** The text that each worker is started with. It holds no secret. */
    public String workerConfig() {
        return workerConfig;
    }

    public OfferedSplit offer(SplitTask task) {
        SplitQueue.Offer offer =
                new SplitQueue.Offer(task.load().id(), task.split().number());
        dispatch.offer(offer);
        count(1, 0);
        return new OfferedSplit(dispatch, offer, task.table(), () -> count(0, 1));
    }

    /** Counts a split that will not be offered after all. */
    public void passOver() {
        count(1, 1);
    }

    /** Tells the workers how many of them share the rate limits, so that the last splits get a larger share. */
    private synchronized void count(int offered, int ended) {
        unoffered -= offered;
        unended -= ended;
        if (unoffered == 0 || unended < workers) {
            dispatch.announce(Math.max(1, Math.min(workers, unended)), unoffered == 0);
        }
    }

    /** Disconnects any worker that still has a split, and removes the queue from the ledger. */
    public void shutDown() {
        dispatch.shutDown();
    }
}
