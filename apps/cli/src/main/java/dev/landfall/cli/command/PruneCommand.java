package dev.landfall.cli.command;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.run.WithheldRecordPruner;
import dev.landfall.ledger.PruneRequest;
import dev.landfall.ledger.Pruned;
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
            long withheld = WithheldRecordPruner.prune(target.ledger(), request);
            Pruned pruned = target.ledger().prune(request, target::abort);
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
                                Plurals.counted(pruned.runs(), "run"),
                                Plurals.counted(pruned.loads(), "load"),
                                Plurals.counted(pruned.rejects(), "reject"),
                                Plurals.counted(pruned.stagingTables(), "staging table")));
                if (withheld > 0) {
                    terminal.print("%s %s from Landfall's home."
                            .formatted(
                                    request.dryRun() ? "Would remove" : "Removed",
                                    Plurals.counted(withheld, "withheld record")));
                }
            }
            return 0;
        });
    }
}
