package dev.landfall.tablesync.task;

import dev.landfall.core.error.LandfallException;
import dev.landfall.engine.app.AppArguments;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.tablesync.job.TableSyncJob;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cloud.task.configuration.EnableTask;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;

/** The {@code table-sync} task: {@code --source=… --target=…} and the other options of a sync. */
@EnableTask
@SpringBootApplication(proxyBeanMethods = false)
public class TableSyncApplication {

    public static void main(String[] arguments) {
        try {
            // Before Spring starts: the task repository stores every argument as it is.
            TaskArguments.parse(AppArguments.of(arguments));
        } catch (LandfallException e) {
            System.err.println(e.getMessage());
            System.exit(e.kind().exitCode());
        }
        System.exit(SpringApplication.exit(SpringApplication.run(TableSyncApplication.class, arguments)));
    }

    @Bean(destroyMethod = "close")
    SyncRun syncRun(ApplicationArguments arguments) {
        return new SyncRun(TaskArguments.parse(AppArguments.of(arguments.getSourceArgs())), System.err::println);
    }

    @Bean
    Job tableSyncJob(JobRepository repository, SyncRun run) {
        return TableSyncJob.create(repository, run);
    }

    @Bean
    TaskLaunch launch(
            JobOperator operator,
            Job job,
            SyncRun run,
            ApplicationArguments arguments,
            ApplicationEventPublisher events) {
        return new TaskLaunch(
                operator, job, run, TaskArguments.parse(AppArguments.of(arguments.getSourceArgs())), events);
    }
}
