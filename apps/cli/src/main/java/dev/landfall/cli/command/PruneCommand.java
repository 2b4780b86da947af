package dev.landfall.cli.command;

import dev.landfall.cli.output.Terminal;
import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.PruneRequest;
import dev.landfall.core.ledger.Pruned;
import dev.landfall.engine.options.Option;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.Parsers;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.transform.WithheldRecords;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.node.JsonNodeFactory;

/** {@code landfall prune}. */
public final class PruneCommand implements Command {
    private static final Option<Duration> OLDER_THAN =
            Option.one("older-than", "TIME", Parsers::duration, "Remove what ended longer ago than this, such as 30d.");
    private static final Option<Boolean> REJECTS =
            Option.flag("rejects", "Remove open rejects too. They can then no longer be replayed.");
    private static final Option<Boolean> DRY_RUN =
            Option.flag("dry-run", "Count what would be removed, and change nothing.");

    @Override
    public String name() {
        return "prune";
    }

    @Override
    public String description() {
        return "Remove old runs, loads, settled rejects and dead staging tables from the ledger.";
    }

    @Override
    public List<Option<?>> options() {
        return Targets.optionsAfter(OLDER_THAN, REJECTS, DRY_RUN);
    }

    @Override
    public int run(Options options, Terminal terminal) {
        PruneRequest request = new PruneRequest(
                options.get(OLDER_THAN)
                        .orElseThrow(() -> LandfallException.usage(
                                "Say how much history to keep, such as " + OLDER_THAN + " 30d.")),
                options.isOn(REJECTS),
                options.isOn(DRY_RUN));
        return Targets.withTarget(options, target -> {
            long withheld = WithheldRecords.prune(target.ledger(), request);
            Pruned pruned = target.ledger().prune(request, target::discard);
            if (options.isOn(SyncOptions.JSON)) {
                terminal.print(JsonNodeFactory.instance
                        .objectNode()
                        .put("dryRun", request.dryRun())
                        .put("runs", pruned.runs())
                        .put("loads", pruned.loads())
                        .put("rejects", pruned.rejects())
                        .put("stagingTables", pruned.stagingTables())
                        .put("withheldRecords", withheld));
            } else {
                terminal.print("%s %s, %s, %s and %s."
                        .formatted(
                                request.dryRun() ? "Would remove" : "Removed",
                                SyncReport.counted(pruned.runs(), "run"),
                                SyncReport.counted(pruned.loads(), "load"),
                                SyncReport.counted(pruned.rejects(), "reject"),
                                SyncReport.counted(pruned.stagingTables(), "staging table")));
                if (withheld > 0) {
                    terminal.print("%s %s from Landfall's home."
                            .formatted(
                                    request.dryRun() ? "Would remove" : "Removed",
                                    SyncReport.counted(withheld, "withheld record")));
                }
            }
            return 0;
        });
    }
}
