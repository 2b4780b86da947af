package dev.landfall.tablesync.step;

import dev.landfall.connector.row.Reject;
import dev.landfall.engine.run.TableState;
import dev.landfall.engine.write.SplitPipeline;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.skip.SkipPolicy;

/**
 * Counts each reject as one of the step's skips, and asks the skip policy whether the copy may go on. If it may not, the
 * table fails, and each of its splits stops at its next read.
 */
record RejectSkipListener(SkipPolicy policy, TableState table, StepExecution step)
        implements SplitPipeline.RejectListener {
    @Override
    public void rejected(SplitPipeline.Stage stage, Reject reject) {
        switch (stage) {
            case READ -> step.setReadSkipCount(step.getReadSkipCount() + 1);
            case PROCESS -> step.setProcessSkipCount(step.getProcessSkipCount() + 1);
            case WRITE -> step.setWriteSkipCount(step.getWriteSkipCount() + 1);
        }
        if (!policy.shouldSkip(new DirtyRowException(reject), table.countReject())) {
            table.passLimit();
        }
    }
}
