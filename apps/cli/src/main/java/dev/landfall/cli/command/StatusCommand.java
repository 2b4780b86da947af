package dev.landfall.cli.command;

import dev.landfall.cli.output.StatusText;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.embedded.EmbeddedWarehouse;
import dev.landfall.engine.alert.Health;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.TableStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** {@code landfall status}. */
public final class StatusCommand implements Command {

    private static final Option<Boolean> CHECK = Option.flag(
            "check",
            "Name each table that is not current or not complete, with the cause, and exit 5 if there is one.");
    private static final Option<Duration> MAX_AGE = Option.one(
            "max-age",
            "TIME",
            Parsers::duration,
            "With --check: a table not synced for this long, such as 26h, is stale. Default: no limit.");

    private static final Option<Integer> MAX_REJECTS = Option.one(
                    "max-rejects",
                    "N",
                    Parsers.between(0, 999_999_999),
                    "With --check: how many rows of a table may be missing as rejects that its job had no limit on.")
            .withDefault("0");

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
        return Targets.optionsAfter(LedgerTables.TABLE, LedgerTables.EXCLUDE_TABLE, CHECK, MAX_AGE, MAX_REJECTS);
    }

    @Override
    public int run(Options options, Terminal terminal) {
        options.checkNeeds(MAX_AGE, CHECK);
        options.checkNeeds(MAX_REJECTS, CHECK);
        if (options.isOn(CHECK) && !options.has(EndpointOptions.TARGET.url()) && !EmbeddedWarehouse.exists()) {
            return show(new StatusText(List.of(), List.of(Health.NOTHING_SYNCED)), options, terminal);
        }
        return Targets.withTarget(options, target -> show(look(target, options), options, terminal));
    }

    private static StatusText look(ManagedTarget target, Options options) {
        List<TableStatus> known = target.ledger().status();
        Health health =
                new Health(target, new Health.Limits(options.get(MAX_AGE).orElse(null), options.value(MAX_REJECTS)));
        List<StatusText.Table> tables = new ArrayList<>();
        List<Health.Problem> problems = new ArrayList<>();
        for (TableStatus table : known.isEmpty() ? known : LedgerTables.select(known, options)) {
            tables.add(new StatusText.Table(table, health.isRetired(table), health.firstRejects(table)));
            problems.addAll(health.inLedger(table));
            if (options.isOn(CHECK)) {
                health.inTable(table).ifPresent(problems::add);
            }
        }
        if (tables.isEmpty()) {
            problems.add(Health.NOTHING_SYNCED);
        }
        if (!options.has(LedgerTables.TABLE)) {
            problems.addAll(health.beyond(known));
        }
        return new StatusText(tables, problems);
    }

    private static int show(StatusText status, Options options, Terminal terminal) {
        boolean check = options.isOn(CHECK);
        boolean healthy = status.problems().isEmpty();
        if (options.isOn(SyncOptions.JSON)) {
            terminal.print(check ? status.json().put("status", healthy ? "healthy" : "unhealthy") : status.json());
        } else if (check) {
            status.printCheck(terminal);
        } else {
            status.print(terminal);
        }
        return check && !healthy ? FOUND_SOMETHING : 0;
    }
}
