package dev.landfall.tablesync.partition;

import static java.util.Objects.requireNonNull;

import dev.landfall.engine.run.SplitTask;
import dev.landfall.engine.run.SyncRun;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.batch.core.partition.Partitioner;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Makes one partition, named {@code TABLE:N}, for each split that a run has yet to copy. The run's plan comes from the
 * ledger, so a split that an earlier run has staged gets no partition.
 */
public final class SplitPartitioner implements Partitioner {
    private static final String TABLE = "table";
    private static final String LOAD = "load";
    private static final String SPLIT = "split";
    private static final String BOUNDS = "bounds";

    private record SplitId(long load, int split) {}

    private final SyncRun run;
    private final Map<SplitId, SplitTask> tasks = new HashMap<>();

    public SplitPartitioner(SyncRun run) {
        this.run = run;
    }

    /** Returns the partitions in the order in which they should start. The plan has chosen their number, so the grid size is ignored. */
    @Override
    public Map<String, ExecutionContext> partition(int gridSize) {
        tasks.clear();
        Map<String, ExecutionContext> partitions = new LinkedHashMap<>();
        for (SplitTask task : run.splits()) {
            ExecutionContext context = new ExecutionContext();
            context.putString(TABLE, task.load().target().toString());
            context.putLong(LOAD, task.load().id());
            context.putInt(SPLIT, task.split().number());
            // The description leaves out the bounds of a key that is masked.
            context.putString(BOUNDS, task.split().description());
            tasks.put(idIn(context), task);
            partitions.put(task.load().target() + ":" + task.split().number(), context);
        }
        return partitions;
    }

    /** Finds the split that one of the latest partitions stands for. */
    SplitTask taskOf(ExecutionContext context) {
        return requireNonNull(tasks.get(idIn(context)));
    }

    private static SplitId idIn(ExecutionContext context) {
        return new SplitId(context.getLong(LOAD), context.getInt(SPLIT));
    }
}
