package dev.landfall.cli.command;

import dev.landfall.cli.output.StatusText;
import dev.landfall.cli.output.Terminal;
import dev.landfall.cli.warehouse.EmbeddedWarehouse;
import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.TableStatus;
import dev.landfall.core.schema.TablePath;
import dev.landfall.engine.alert.Health;
import dev.landfall.engine.options.EndpointOptions;
import dev.landfall.engine.options.Option;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.Parsers;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.report.SyncReport;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code landfall status}. */
public final class StatusCommand implements Command {

    private static final Option<Boolean> CHECK = Option.flag(
            "check",
            "Name each table that is failed, held, interrupted, missing, stale or only rejects, and exit 5 if there is one.");
    private static final Option<Duration> MAX_AGE = Option.one(
            "max-age",
            "TIME",
            Parsers::duration,
            "With --check: a table not synced for this long, such as 26h, is stale. Default: no limit.");

    @Override
    public String name() {
        return "status";
    }

    @Override
    public String description() {
        return "Show how each table's latest load stands.";
    }

    @Override
    public List<Option<?>> options() {
        return Targets.optionsAfter(LedgerTables.TABLE, LedgerTables.EXCLUDE_TABLE, CHECK, MAX_AGE);
    }

    @Override
    public int run(Options options, Terminal terminal) {
        if (options.has(MAX_AGE) && !options.isOn(CHECK)) {
            throw LandfallException.usage(MAX_AGE + " needs " + CHECK + ".");
        }
        if (options.isOn(CHECK) && !options.has(EndpointOptions.TARGET.url()) && !EmbeddedWarehouse.exists()) {
            return check(List.of(), table -> true, options, terminal);
        }
        return Targets.withTarget(options, target -> {
            List<TableStatus> known = target.ledger().status();
            List<TableStatus> tables = known.isEmpty() ? known : LedgerTables.select(known, options);
            if (options.isOn(CHECK)) {
                return check(tables, table -> target.describe(table).isPresent(), options, terminal);
            }
            if (options.isOn(SyncOptions.JSON)) {
                terminal.print(StatusText.json(tables));
            } else {
                StatusText.print(tables, terminal);
            }
            return 0;
        });
    }

    private static int check(
            List<TableStatus> tables, Predicate<TablePath> exists, Options options, Terminal terminal) {
        List<Health.Problem> problems =
                Health.check(tables, exists, options.get(MAX_AGE).orElse(null));
        if (options.isOn(SyncOptions.JSON)) {
            ObjectNode json = StatusText.json(tables).put("status", problems.isEmpty() ? "healthy" : "unhealthy");
            ArrayNode list = json.putArray("problems");
            problems.forEach(problem -> list.addObject()
                    .put("target", Objects.toString(problem.target(), null))
                    .put("cause", problem.cause())
                    .put("message", problem.message()));
            terminal.print(json);
        } else if (problems.isEmpty()) {
            terminal.print(SyncReport.counted(tables.size(), "table") + " checked: all is well.");
        } else {
            problems.forEach(problem -> terminal.print(problem.message()));
        }
        return problems.isEmpty() ? 0 : FOUND_SOMETHING;
    }
}
