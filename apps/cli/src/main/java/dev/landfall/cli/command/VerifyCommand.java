package dev.landfall.cli.command;

import dev.landfall.cli.output.ProgressDisplay;
import dev.landfall.cli.output.Terminal;
import dev.landfall.cli.output.VerifyText;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.verify.Verification;
import dev.landfall.verify.VerifyReport;
import java.util.List;
import java.util.stream.Stream;

/** {@code landfall verify}. */
public final class VerifyCommand implements Command {
    @Override
    public String name() {
        return "verify";
    }

    @Override
    public String description() {
        return "Compare the tables that a source has loaded with that source, by content, under their recorded jobs.";
    }

    @Override
    public List<Option<?>> options() {
        return Stream.of(
                        List.<Option<?>>of(
                                SyncOptions.TABLE.describedAs(
                                        "The source's tables to compare, with * and ? as wildcards. Default: all that were synced."),
                                SyncOptions.EXCLUDE_TABLE,
                                SyncOptions.NAME.describedAs("Only the tables that were synced under this prefix."),
                                SyncOptions.TARGET_TABLE.describedAs("Only this table of the target."),
                                Verification.REPAIR,
                                WriteOptions.ALLOW_EMPTY.describedAs(
                                        "With --repair: let a source with no rows empty a table of 1,000 rows or more."),
                                SyncOptions.CHANNELS.describedAs(
                                        "Splits read at once. Default: one a core, from 2 to 8.")),
                        List.<Option<?>>of(SourceOptions.DRIVER, SourceOptions.USER, SourceOptions.SHARD),
                        EndpointOptions.SOURCE.all(),
                        Targets.optionsAfter())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(EndpointOptions.SOURCE.url(), EndpointOptions.TARGET.url());
    }

    @Override
    public String examples() {
        return """

                Exits 0 if the tables are clean, and 5 if something differs.

                Examples:
                  landfall verify mysql://reader@db1/shop postgresql://loader@dw/warehouse
                  landfall verify postgresql://reader@db2/crm --table orders --repair
                """;
    }

    @Override
    public int run(Options typed, Terminal terminal) {
        if (!typed.has(EndpointOptions.SOURCE.url())) {
            throw LandfallException.usage("Name the SOURCE to compare with, such as mysql://user@host/database. See "
                    + terminal.command() + " verify --help.");
        }
        EndpointOptions.SOURCE.resolve(typed);
        Targets.checkExists(typed);
        return Targets.with(typed, options -> verify(options, terminal));
    }

    private static int verify(Options options, Terminal terminal) {
        Verification verification = new Verification(options);
        VerifyReport report;
        try (ProgressDisplay progress = new ProgressDisplay(terminal)) {
            progress.follow(verification::progress);
            report = verification.run();
        }
        VerifyText text = new VerifyText(terminal);
        if (options.isOn(SyncOptions.JSON)) {
            text.printFailures(report);
            terminal.print(report.toJson());
        } else {
            text.print(report);
        }
        return report.exitCode();
    }
}
