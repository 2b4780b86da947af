package dev.landfall.tablesync.task;

import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.run.SyncRun;
import java.time.LocalDateTime;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.dao.DataAccessException;

/**
 * Turns the dashboard's Stop into a {@link StopRequest}, and records a job that was stopped as STOPPED. The dashboard only
 * marks the job in the repository. Batch looks for that mark between chunks, so it would not stop a run that waits on a
 * lock or a slow query.
 */
final class StopWatcher implements JobExecutionListener {
    private static final long POLL_MILLIS = 500;

    private final JobRepository repository;
    private final JobHistory history;
    private final StopRequest request;

    private final Supplier<SyncReport> report;
    private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();

    StopWatcher(JobRepository repository, JobHistory history, StopRequest request, Supplier<SyncReport> report) {

        this.repository = repository;
        this.history = history;
        this.request = request;

        this.report = report;
    }

    @Override
    public void beforeJob(JobExecution job) {

        var unused = poller.scheduleWithFixedDelay(() -> poll(job), 0, POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void poll(JobExecution job) {
        try {
            if (history.isStopping(job)) {
                request.make();
            }
        } catch (DataAccessException e) {
            // The repository may be reachable again at the next poll.
        }
    }

    @Override
    public void afterJob(JobExecution job) {
        poller.shutdown();
        if (job.isStopping() || job.getStatus() == BatchStatus.STOPPED) {
            request.make();
        }
        LocalDateTime stoppedAt = request.madeAt().orElse(null);
        if (stoppedAt == null) {
            return;
        }
        ExitStatus exit = ExitStatus.STOPPED.addExitDescription(SyncRun.STOPPED);
        for (StepExecution step : job.getStepExecutions()) {
            LocalDateTime end = step.getEndTime();
            if (step.getStatus() != BatchStatus.COMPLETED
                    && !step.getExitStatus().equals(exit)
                    && (end == null || !end.isBefore(stoppedAt))) {
                step.setStatus(BatchStatus.STOPPED);
                step.setExitStatus(exit);
                repository.update(step);
            }
        }
        boolean tooLate = report.get().exitCode() == 0;
        job.setStatus(tooLate ? BatchStatus.COMPLETED : BatchStatus.STOPPED);
        job.setExitStatus(tooLate ? ExitStatus.COMPLETED : ExitStatus.STOPPED);
    }
}
