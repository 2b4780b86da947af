package dev.landfall.tablesync.task;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.engine.alert.Webhook;
import dev.landfall.engine.app.AppArguments;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.jobs.Launch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cloud.task.configuration.EnableTask;
import org.springframework.core.env.MapPropertySource;

/** The {@code table-sync} task: {@code --source=… --target=…} and the other options of a sync. */
@EnableTask
@SpringBootApplication(proxyBeanMethods = false)
public class TableSyncApplication {
    private static final Pattern SECRET_SETTING = Pattern.compile("(?is)--([^=]*(?:password|secret|token))=(.*)");

    public static void main(String[] arguments) {
        StopRequest stop = StopRequest.onSignal();
        int exitCode = LandfallException.Kind.FAILED.exitCode();
        try {
            exitCode = run(arguments, stop);
        } finally {
            stop.finished(exitCode);
        }
        System.exit(exitCode);
    }

    private static int run(String[] arguments, StopRequest stop) {
        AppArguments given = AppArguments.of(arguments);
        Webhook webhook = Webhook.NONE;
        // The task repository stores whatever arguments Spring is given.
        List<String> storable = given.arguments();
        try {
            List<Launch.Step> steps = TaskArguments.parse(given);
            webhook = Webhook.of(steps.get(0).options(), System.err::println);
            TaskArguments.check(steps);
        } catch (LandfallException e) {
            // The launch is refused again later, once there is a repository in which to record the refusal.
            storable = given.platformArguments();
        }
        try {
            return start(given, storable, stop);
        } catch (RuntimeException e) {
            // Spring's messages can quote the task repository's URL.
            webhook.ended(SyncReport.failed(LandfallException.failed("The task could not run. See its log.")));
            throw e;
        }
    }

    private static int start(AppArguments given, List<String> storable, StopRequest stop) {
        List<String> stored = new ArrayList<>();
        Map<String, Object> withheld = new HashMap<>();
        for (String argument : storable) {
            Matcher secret = SECRET_SETTING.matcher(argument);
            if (secret.matches()) {
                withheld.put(secret.group(1), secret.group(2));
            } else {
                stored.add(argument);
            }
        }
        SpringApplication application = new SpringApplication(TableSyncApplication.class);
        // Spring's hook would close the repository before a stop had been recorded there.
        application.setRegisterShutdownHook(false);
        application.addInitializers(context -> {
            context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("withheld", withheld));
            context.getBeanFactory().registerSingleton("appArguments", given);
            context.getBeanFactory().registerSingleton("stopRequest", stop);
        });
        return SpringApplication.exit(application.run(stored.toArray(String[]::new)));
    }
}
