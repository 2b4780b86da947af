package dev.landfall.cli.command;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.jobs.Launch;
import java.util.List;
import java.util.Map;

/** {@code landfall sync}. */
public final class SyncCommand implements Command {
    @Override
    public String name() {
        return "sync";
    }

    @Override
    public String description() {
        return "Land a database, files, an API, a broker's messages or syslog in the ODS. With no TARGET, into the embedded warehouse.";
    }

    @Override
    public List<Option<?>> options() {
        return Launch.OPTIONS.stream()
                .filter(option -> !option.equals(JobOptions.JOB))
                .toList();
    }

    /** The command line comes in here rather than through {@link #run}, since variables must be filled in before options are parsed. */
    @Override
    public int start(Map<String, List<String>> given, Terminal terminal) {
        return JobSyncs.launch(given, terminal);
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(EndpointOptions.SOURCE.url(), EndpointOptions.TARGET.url());
    }

    @Override
    public String examples() {
        return """

                Examples, in which shop and warehouse are the names of connections:
                  landfall sync mysql://reader@db1/shop postgresql://loader@dw/warehouse \\
                      --source-password-env SHOP_PASSWORD --target-password-env DW_PASSWORD
                  landfall sync shop warehouse --table 'order*,customers' --dry-run
                  landfall sync shop warehouse --table orders --cursor updated_at
                  landfall sync shop warehouse --follow
                  landfall sync 'drop/orders_*.csv' warehouse --key id
                  landfall sync shop out/orders.csv --table orders
                """;
    }

    @Override
    public int run(Options options, Terminal terminal) {
        return JobSyncs.run(options, terminal);
    }
}
