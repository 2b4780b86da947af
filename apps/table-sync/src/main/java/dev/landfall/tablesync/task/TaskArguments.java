package dev.landfall.tablesync.task;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.target.TargetConnector;
import dev.landfall.engine.app.AppArguments;
import dev.landfall.engine.options.AlertOptions;
import dev.landfall.engine.options.ApplicableOptions;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.jobs.JobService;
import dev.landfall.jobs.Launch;
import dev.landfall.jobs.variable.Variables;
import dev.landfall.tablesync.job.TableSyncJob;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the task's options. They are those of a sync, except for following and for a webhook's bare URL. */
public final class TaskArguments {
    /** What the dashboard's form offers: the options of runs that end. */
    public static final List<Option<?>> OPTIONS = Stream.concat(
                    Stream.<Option<?>>of(EndpointOptions.SOURCE.url(), EndpointOptions.TARGET.url(), JobOptions.JOB),
                    Launch.OPTIONS.stream())
            .distinct()
            .filter(option -> JobOptions.ALL.contains(option) || isForRunsThatEnd(option))
            .filter(option -> !List.of(
                            CursorOptions.FOLLOW,
                            CursorOptions.INTERVAL,
                            RunOptions.METRICS_PORT,
                            JobOptions.SAVE_JOB,
                            AlertOptions.WEBHOOK)
                    .contains(option))
            .toList();

    private static final String DUE = "landfall.schedule.due";

    private TaskArguments() {}

    private static boolean isForRunsThatEnd(Option<?> option) {
        boolean isEngines = OptionCatalog.ENGINE.contains(option);
        return OptionCatalog.BUILT_IN.stream()
                .filter(connector ->
                        connector instanceof SourceConnector || (connector instanceof TargetConnector && !isEngines))
                .anyMatch(connector -> ApplicableOptions.takes(connector, option));
    }

    /** The syncs that a launch comes to. */
    static List<Launch.Step> parse(AppArguments arguments) {
        Map<String, List<String>> given = arguments.given(Launch.OPTIONS);
        Map<String, String> variables = Variables.parse(given.getOrDefault(JobOptions.VARIABLE.name(), List.of()));
        if (variables.entrySet().stream()
                .anyMatch(variable -> Variables.isSecret(variable.getKey(), variable.getValue()))) {
            throw LandfallException.usage("A task's arguments are stored, so no variable can hold a password. Use "
                    + EndpointOptions.SOURCE.passwordVariable() + ", " + EndpointOptions.TARGET.passwordVariable()
                    + " or " + EndpointOptions.LEDGER.passwordVariable()
                    + ", which win over the job file's.");
        } else if (arguments.isProperty(JobOptions.BACKFILL)
                || (arguments.isProperty(JobOptions.VARIABLE)
                        && variables.getOrDefault(Variables.BIZDATE, "").matches("\\d.*"))) {
            throw LandfallException.usage(
                    "Data Flow hands a launch's properties on to later launches, so give a backfill or a bizdate as an argument.");
        } else if (given.containsKey(JobOptions.SAVE_JOB.name())) {
            throw LandfallException.usage(JobOptions.SAVE_JOB + " is for the command line.");
        }
        return new Launch(given, due(arguments)).steps();
    }

    private static ZonedDateTime due(AppArguments arguments) {
        try {
            return arguments
                    .setting(DUE)
                    .map(ZonedDateTime::parse)
                    .orElseGet(() -> ZonedDateTime.now(ZoneId.systemDefault()));
        } catch (DateTimeException e) {
            throw LandfallException.usage("--" + DUE + " takes a time such as 2026-03-01T02:30:00+01:00.");
        }
    }

    /** Fails unless the job is valid, and is one that a task can run. */
    static void check(List<Launch.Step> steps) {
        steps.forEach(step -> checkEnds(step.options()));
        new JobService(TableSyncJob::runAlone).validate(steps);
        steps.forEach(step -> checkEndpoints(step.options()));
    }

    private static void checkEnds(Options options) {
        if (options.has(EndpointOptions.SOURCE.url())) {
            ChangeSourceJob.connector(options).ifPresent(changeSource -> {
                throw LandfallException.usage(
                        "A task must end, and this source does not. Deploy a stream that starts with %s instead."
                                .formatted(changeSource.streamApp()));
            });
        }
        if (options.isOn(CursorOptions.FOLLOW)) {
            throw LandfallException.usage(
                    "A task must end, so it cannot " + CursorOptions.FOLLOW + ". Schedule it instead.");
        }
        // For an unknown scheme, this lists only the sources that a task can read.
        SourceConnector.of(options);
    }

    /** A task has no default target, and its passwords must be readable before anything starts. */
    private static void checkEndpoints(Options options) {
        EndpointOptions.TARGET.resolve(options);
        if (options.has(EndpointOptions.LEDGER.url())) {
            EndpointOptions.LEDGER.resolve(options);
        }
    }
}
