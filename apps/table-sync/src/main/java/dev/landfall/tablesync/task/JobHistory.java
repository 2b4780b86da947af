package dev.landfall.tablesync.task;

import dev.landfall.tablesync.job.TableSyncJob;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.cloud.task.batch.listener.support.JdbcTaskBatchDao;
import org.springframework.cloud.task.configuration.TaskProperties;
import org.springframework.cloud.task.repository.TaskExecution;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Looks up this job and earlier launches in the job repository. */
@Component
final class JobHistory {
    /**
     * The only identifying job parameter. Each launch is a job instance of its own, unless it restarts an earlier one.
     */
    static final String LAUNCH = "launch";

    private final JobRepository repository;
    private final JdbcClient sql;
    private final JdbcTaskBatchDao links;
    private final String batch;
    private final String task;

    JobHistory(JobRepository repository, DataSource database, RepositoryConfiguration jobs, TaskProperties tasks) {
        this.repository = repository;
        this.sql = JdbcClient.create(database);
        this.links = new JdbcTaskBatchDao(database, tasks.getTablePrefix());
        this.batch = jobs.getTablePrefix();
        this.task = tasks.getTablePrefix();
    }

    static JobParametersBuilder parameters(String launch) {
        return new JobParametersBuilder().addString(LAUNCH, launch);
    }

    /**
     * Returns a listener that links a job to this task's execution, so that the dashboard can go from one to the other.
     */
    JobExecutionListener linkTo(TaskExecution execution) {
        return new JobExecutionListener() {
            @Override
            public void beforeJob(JobExecution job) {
                links.saveRelationship(execution, job);
            }
        };
    }

    /**
     * Makes a launch's last execution ready for a restart, and returns it. Returns nothing if it is unknown, complete
     * or still running.
     */
    Optional<JobExecution> reopen(String launch) {
        JobExecution last = repository.getLastJobExecution(
                TableSyncJob.NAME, parameters(launch).toJobParameters());
        if (last == null || !List.of(BatchStatus.STOPPED, BatchStatus.FAILED).contains(last.getStatus())) {
            return Optional.empty();
        }
        // A killed process leaves its steps open, even once someone has closed its job.
        for (StepExecution step : last.getStepExecutions()) {
            if (step.getStatus().isRunning() || step.getStatus() == BatchStatus.UNKNOWN) {
                step.setStatus(BatchStatus.FAILED);
                step.setExitStatus(ExitStatus.FAILED.addExitDescription("The process was killed."));
                step.setEndTime(LocalDateTime.now(ZoneId.systemDefault()));
                repository.update(step);
            }
        }
        return Optional.of(last);
    }

    /** The parameters of a task's last job before the given instance. */
    JobParameters before(TaskExecution execution, long instance) {
        return sql.sql("""
                        select max(j.JOB_EXECUTION_ID) from %1$sJOB_EXECUTION j
                          join %2$sTASK_BATCH b on b.JOB_EXECUTION_ID = j.JOB_EXECUTION_ID
                          join %2$sEXECUTION t on t.TASK_EXECUTION_ID = b.TASK_EXECUTION_ID
                         where t.TASK_NAME = ? and j.JOB_INSTANCE_ID < ?""".formatted(batch, task))
                .params(execution.getTaskName(), instance)
                .query(Long.class)
                .optional()
                .map(repository::getJobExecution)
                .map(JobExecution::getJobParameters)
                .orElseGet(JobParameters::new);
    }

    /** Queries the job's status directly, because the repository would load every step with it. */
    boolean isStopping(JobExecution job) {
        return sql.sql("select STATUS from " + batch + "JOB_EXECUTION where JOB_EXECUTION_ID = ?")
                .param(job.getId())
                .query(String.class)
                .list()
                .contains(BatchStatus.STOPPING.name());
    }
}
