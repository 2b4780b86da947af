package dev.landfall.tablesync.task;

import dev.landfall.core.error.LandfallException;
import dev.landfall.engine.alert.Webhook;
import dev.landfall.engine.app.AppArguments;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.report.SyncReport;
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
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** The {@code table-sync} task: {@code --source=… --target=…} and the other options of a sync. */
@EnableTask
@SpringBootApplication(proxyBeanMethods = false)
public class TableSyncApplication {

    public static void main(String[] arguments) {
        Webhook webhook = Webhook.NONE;
        try {
            // Before Spring starts: the task repository stores every argument as it is.
            Options options = TaskArguments.parse(AppArguments.of(arguments));
            webhook = Webhook.of(options, System.err::println);
            TaskArguments.check(options);
        } catch (LandfallException e) {
            System.err.println(e.getMessage());
            webhook.ended(SyncReport.failed(e));
            System.exit(e.kind().exitCode());
        }
        ConfigurableApplicationContext context;
        try {
            context = SpringApplication.run(TableSyncApplication.class, arguments);
        } catch (RuntimeException e) {
            // Spring's messages can quote the task repository's URL.
            webhook.ended(SyncReport.failed(LandfallException.failed("The task could not run. See its log.")));
            throw e;
        }
        System.exit(SpringApplication.exit(context));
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
