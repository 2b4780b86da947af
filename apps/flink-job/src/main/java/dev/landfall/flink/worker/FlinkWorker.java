package dev.landfall.flink.worker;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.engine.dispatch.Worker;
import dev.landfall.tablesync.job.TableSyncJob;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The engine's worker with the task's own step, behind types that the cluster's side can know too. */
public final class FlinkWorker implements Callable<@Nullable String>, AutoCloseable {
    private final Worker worker;

    public FlinkWorker(String workerConfig, int number) {
        this.worker = new Worker(workerConfig, number, TableSyncJob::copyAlone);
    }

    /** Gives null, or why it could not go on. A failure's causes stay here, since only its message is fit to show. */
    @Override
    public @Nullable String call() throws InterruptedException {
        try {
            worker.run();
            return null;
        } catch (RuntimeException e) {
            LandfallException failure = LandfallException.from(e);
            return "[landfall %s] On a Flink worker: %s"
                    .formatted(failure.kind(), failure.getMessage().replaceAll("\\R", " "));
        }
    }

    @Override
    public void close() {
        worker.close();
    }
}
