package dev.landfall.tablesync.job;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.engine.export.Export;
import dev.landfall.engine.report.SyncReport;
import java.util.stream.Stream;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;

/** The task's job where the target is files: one step, whose counts are rows. */
public final class ExportJob {

    private ExportJob() {}

    /** The listeners hear of the job's end before its exit message is written. */
    public static Job create(JobRepository repository, Export export, JobExecutionListener... listeners) {
        Step step = new StepBuilder("export", repository)
                .allowStartIfComplete(true)
                .tasklet((contribution, context) -> {
                    SyncReport report = export.run();
                    RowCounts total = report.total();

                    contribution.getStepExecution().setReadCount(total.read());
                    contribution.incrementWriteCount(total.written());
                    contribution.incrementWriteSkipCount(total.rejected());
                    if (report.exitCode() != 0) {
                        contribution.setExitStatus(ExitStatus.FAILED);
                    }
                    return RepeatStatus.FINISHED;
                })
                .build();
        JobBuilder builder = new JobBuilder(TableSyncJob.NAME, repository).listener(new JobExecutionListener() {
            @Override
            public void afterJob(JobExecution execution) {
                execution.setExitStatus(new ExitStatus(
                        execution.getExitStatus().getExitCode(), TableSyncJob.describe(export.report())));
            }
        });
        Stream.of(listeners).forEach(builder::listener);
        return builder.flow(step)
                .on(ExitStatus.COMPLETED.getExitCode())
                .end()
                .from(step)
                .on("*")
                .fail()
                .end()
                .build();
    }
}
