package dev.landfall.flink;

import java.time.Duration;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * The job that the JobManager builds from this jar: one task for each worker. No row passes through Flink, and the job has
 * no state, since each split commits with its checkpoint in the target.
 */
public final class CopyJob {
    private static final int RESTARTS = 100;

    private CopyJob() {}

    /** Takes the job's name and its workers' configuration. */
    public static void main(String[] arguments) throws Exception {
        Configuration settings = new Configuration();
        // A batch job's tasks start as slots come free, so it goes on with fewer when a TaskManager is lost.
        settings.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);
        settings.set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay");
        settings.set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, RESTARTS);
        settings.set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofSeconds(1));
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment(settings);
        int workers = flink.getParallelism();
        flink.fromSequence(1, workers)
                .name("workers")
                .setParallelism(workers)
                .map(new WorkerTask(arguments[1]))
                .name("copy splits")
                .setParallelism(workers)
                .sinkTo(new DiscardingSink<>())
                .name("end")
                .setParallelism(workers);
        flink.executeAsync(arguments[0]);
    }
}
