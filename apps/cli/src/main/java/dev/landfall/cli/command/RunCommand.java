package dev.landfall.cli.command;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.options.OptionCatalog;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code landfall run}. */
public final class RunCommand implements Command {
    @Override
    public String name() {
        return "run";
    }

    @Override
    public String description() {
        return "Run a job file: Landfall's YAML, or DataX's JSON. Options given here win over the file's.";
    }

    @Override
    public List<Option<?>> options() {
        return Stream.concat(JobOptions.ALL.stream(), OptionCatalog.ALL.stream())
                .toList();
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(JobOptions.JOB);
    }

    @Override
    public List<Option<?>> commonOptions() {
        return List.of(
                JobOptions.VARIABLE,
                JobOptions.BACKFILL,
                SourceOptions.ZONE,
                SyncOptions.TABLE,
                EndpointOptions.SOURCE.passwordVariable(),
                EndpointOptions.TARGET.passwordVariable(),
                SyncOptions.DRY_RUN,
                SyncOptions.JSON,
                JobOptions.SAVE_JOB);
    }

    @Override
    public String examples() {
        return """

                Examples:
                  landfall run jobs/orders.yaml -p region=eu
                  landfall run jobs/orders.yaml --backfill 2026-01-01..2026-01-31
                  landfall run datax/orders.json -p "-Ddt=20260131"
                  landfall run datax/orders.json --save-job jobs/orders.yaml
                """;
    }

    @Override
    public int start(Map<String, List<String>> given, Terminal terminal) {
        if (!given.containsKey(JobOptions.JOB.name())) {
            throw LandfallException.usage("Name a JOB file to run. See " + terminal.command() + " run --help.");
        }
        return JobSyncs.launch(given, terminal);
    }

    @Override
    public int run(Options options, Terminal terminal) {
        return JobSyncs.run(options, terminal);
    }
}
