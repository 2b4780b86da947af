package dev.landfall.flink;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** Runs the worker that an element numbers. Flink gives a lost task's element to its restart, or to any task that is free. */
final class WorkerTask extends RichMapFunction<Long, Long> {
    private static final long serialVersionUID = 1L;

    private final String workerConfig;

    WorkerTask(String workerConfig) {
        this.workerConfig = workerConfig;
    }

    /** Flink cancels a task by an interrupt, which no driver heeds, so the worker has a thread of its own. */
    @Override
    public Long map(Long element) throws Exception {
        TaskInfo task = getRuntimeContext().getTaskInfo();
        ClassLoader libraries = Libraries.of(getRuntimeContext());
        Callable<?> worker = (Callable<?>) libraries
                .loadClass("dev.landfall.flink.worker.FlinkWorker")
                .getConstructor(String.class, int.class)
                .newInstance(workerConfig, Math.toIntExact(element));
        FutureTask<?> work = new FutureTask<>(worker);
        Thread thread = new Thread(work, "landfall worker " + element);
        thread.setContextClassLoader(libraries);
        thread.setDaemon(true);
        try (AutoCloseable stopped = (AutoCloseable) worker) {
            thread.start();
            if (work.get() instanceof String failure) {
                // What fails at the first attempt is most likely set up wrongly, and is better told at once.
                throw failure.startsWith("[landfall TRANSIENT]") && task.getAttemptNumber() > 0
                        ? new IOException(failure)
                        : new SuppressRestartsException(new IOException(failure));
            }
        }
        return element;
    }
}
