package dev.landfall.tablesync.task;

import dev.landfall.engine.report.SyncReport;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.dao.DataAccessException;

/**
 * Breaks the run off when it is told to stop, and records it as STOPPED. The dashboard's Stop only marks the job in the
 * repository. Batch looks there between chunks, which is never for a run that waits on a lock or a slow query.
 */
final class StopWatcher implements JobExecutionListener {
    private static final long POLL_MILLIS = 500;

    private final JobRepository repository;
    private final JobHistory history;
    private final StopRequest request;
    private final String stopped;
    private final Consumer<String> stop;
    private final Supplier<SyncReport> report;
    private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();
    private volatile LocalDateTime stoppedAt = LocalDateTime.MAX;

    /** @param stopped what to say of a run that was stopped */
    StopWatcher(
            JobRepository repository,
            JobHistory history,
            StopRequest request,
            String stopped,
            Consumer<String> stop,
            Supplier<SyncReport> report) {
        this.repository = repository;
        this.history = history;
        this.request = request;
        this.stopped = stopped;
        this.stop = stop;
        this.report = report;
    }

    @Override
    public void beforeJob(JobExecution job) {
        request.whenMade(() -> {
            stoppedAt = LocalDateTime.now(ZoneId.systemDefault());
            stop.accept(stopped);
        });
        var unused = poller.scheduleWithFixedDelay(() -> poll(job), 0, POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void poll(JobExecution job) {
        try {
            if (history.isStopping(job)) {
                request.make();
            }
        } catch (DataAccessException e) {
            // The repository may be back by the next look.
        }
    }

    @Override
    public void afterJob(JobExecution job) {
        poller.shutdown();
        if (job.isStopping() || job.getStatus() == BatchStatus.STOPPED) {
            request.make();
        }
        if (!request.isMade()) {
            return;
        }
        ExitStatus exit = ExitStatus.STOPPED.addExitDescription(stopped);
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
