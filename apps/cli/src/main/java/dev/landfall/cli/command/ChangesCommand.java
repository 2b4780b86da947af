package dev.landfall.cli.command;

import dev.landfall.cli.output.JsonList;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.ledger.LoggedChange;
import dev.landfall.ledger.TableStatus;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * {@code landfall changes list}, {@code approve} and {@code skip}.
 *
 * @param decision what the command makes of changes; null to list them
 */
public record ChangesCommand(String name, String description, LoggedChange.@Nullable State decision)
        implements Command {
    public static final Command LIST = new ChangesCommand(
            "changes list", "Show the changes to tables' models: those made, and those that wait.", null);
    public static final Command APPROVE = new ChangesCommand(
            "changes approve",
            "Let the next sync make changes that wait, or that were skipped.",
            LoggedChange.State.APPROVED);
    public static final Command SKIP = new ChangesCommand(
            "changes skip",
            "Let a table go on without changes: a new column is left out, and values that do not fit are rejected.",
            LoggedChange.State.SKIPPED);

    private static final Option<Integer> ID = Option.list(
            "id", "N", Parsers.between(1, 999_999_999), "The changes, by their numbers in the list, comma-separated.");
    private static final Option<Boolean> ALL = Option.flag("all", "Every change that waits.");

    @Override
    public List<Option<?>> options() {
        return decision == null
                ? Targets.optionsAfter(LedgerTables.TABLE)
                : Targets.optionsAfter(ID, LedgerTables.TABLE, ALL);
    }

    @Override
    public List<Option<?>> positionals() {
        return decision == null ? List.of() : List.of(ID);
    }

    @Override
    public int run(Options options, Terminal terminal) {
        if (decision != null && !options.has(ID) && !options.has(LedgerTables.TABLE) && !options.isOn(ALL)) {
            throw LandfallException.usage("Say which changes: by number, with --table, or --all. See "
                    + terminal.command() + " changes list.");
        }
        return Targets.withLedger(options, ledger -> {
            Set<TablePath> tables = LedgerTables.select(ledger, options).stream()
                    .map(TableStatus::target)
                    .collect(Collectors.toSet());
            List<LoggedChange> changes = ledger.changes().all().stream()
                    .filter(change -> tables.contains(change.target()))
                    .toList();
            if (decision != null) {
                List<Long> ids = chosen(changes, options);
                ledger.changes().decide(ids, decision);
                changes = ledger.changes().all().stream()
                        .filter(change -> ids.contains(change.id()))
                        .toList();
            }
            print(changes, options, terminal);
            return 0;
        });
    }

    private static List<Long> chosen(List<LoggedChange> changes, Options options) {
        List<Long> named = options.all(ID).stream().map(Long::valueOf).toList();
        for (long id : named) {
            if (changes.stream()
                    .noneMatch(change -> change.id() == id && change.state() != LoggedChange.State.APPLIED)) {
                throw LandfallException.usage("There is no change " + id + " that is still to be made.");
            }
        }
        return !named.isEmpty()
                ? named
                : changes.stream()
                        .filter(change -> change.state() == LoggedChange.State.PENDING)
                        .map(LoggedChange::id)
                        .toList();
    }

    private void print(List<LoggedChange> changes, Options options, Terminal terminal) {
        if (options.isOn(SyncOptions.JSON)) {
            try (JsonList list = new JsonList(terminal, "changes")) {
                changes.forEach(change -> list.add(JsonNodeFactory.instance
                        .objectNode()
                        .put("id", change.id())
                        .put("target", change.target().toString())
                        .put("status", state(change))
                        .put("run", change.runId())
                        .put("at", change.at().toString())
                        .put("ddl", change.ddl())));
            }
            return;
        }
        for (LoggedChange change : changes) {
            // Every table has been created once, and those statements would bury the changes that came later.
            boolean jobSpec = !options.has(LedgerTables.TABLE) && isCreation(change);
            terminal.print("%s  %s  %s  (run %s, %s)"
                    .formatted(
                            change.id(),
                            jobSpec ? "created" : state(change),
                            change.target(),
                            change.runId(),
                            change.at().truncatedTo(ChronoUnit.SECONDS)));
            if (!jobSpec) {
                (change.ddl() + ";").lines().forEach(line -> terminal.print("    " + line));
            }
        }
        if (changes.isEmpty()) {
            terminal.print(decision == null ? "No model has changed yet." : "No change is waiting.");
        }
    }

    private static boolean isCreation(LoggedChange change) {
        return change.state() == LoggedChange.State.APPLIED && LoggedChange.creates(change.ddl());
    }

    private static String state(LoggedChange change) {
        return change.state().name().toLowerCase(Locale.ROOT);
    }
}
