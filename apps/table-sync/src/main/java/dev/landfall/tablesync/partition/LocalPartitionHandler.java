package dev.landfall.tablesync.partition;

import dev.landfall.engine.run.SyncRun;
import dev.landfall.tablesync.step.SplitStep;
import java.util.List;
import org.springframework.batch.core.repository.JobRepository;

/** Copies the splits on threads of this process. */
public final class LocalPartitionHandler extends SplitPartitionHandler {
    public LocalPartitionHandler(JobRepository repository, SyncRun run, SplitPartitioner partitioner) {
        super(repository, run, partitioner);
    }

    @Override
    protected void copy(List<Partition> partitions) {
        run.concurrency()
                .each(
                        partitions,
                        partition -> partition.task().isSmall(),
                        partition -> execute(
                                partition,
                                () -> SplitStep.create(repository, partition.task(), partition.execution())));
    }
}
