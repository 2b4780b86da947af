package dev.landfall.tablesync.partition;

import java.util.LinkedHashSet;
import java.util.Set;
import org.springframework.batch.core.partition.Partitioner;
import org.springframework.batch.core.partition.StepExecutionSplitter;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.StepExecution;

/**
 * Creates a new step execution for every partition, in the partitioner's order.
 *
 * <p>Batch's {@code SimpleStepExecutionSplitter} would consult the job repository. On a restart it would skip a completed
 * partition, or give it the context of its last execution, although the ledger may have had to split the table anew.
 */
public record FreshStepExecutionSplitter(JobRepository repository, String stepName, Partitioner partitioner)
        implements StepExecutionSplitter {
    /** The width of the repository's column for a step's name. */
    private static final int MAX_STEP_NAME = 100;

    @Override
    public String getStepName() {
        return stepName;
    }

    @Override
    public Set<StepExecution> split(StepExecution manager, int gridSize) {
        Set<StepExecution> executions = new LinkedHashSet<>();
        partitioner.partition(gridSize).forEach((partition, context) -> {
            StepExecution execution = repository.createStepExecution(
                    shortened(stepName + STEP_NAME_SEPARATOR + partition), manager.getJobExecution());
            // The step saves the context with its first chunk.
            execution.setExecutionContext(context);
            executions.add(execution);
        });
        return executions;
    }

    /** Shortens the table's name if need be, and keeps the split's number. */
    private static String shortened(String name) {
        String number = name.substring(name.lastIndexOf(STEP_NAME_SEPARATOR));
        return name.length() <= MAX_STEP_NAME ? name : name.substring(0, MAX_STEP_NAME - number.length()) + number;
    }
}
