package dev.landfall.cli.command;

import dev.landfall.cli.output.JsonList;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.ledger.RejectQuery;
import dev.landfall.ledger.StoredReject;
import dev.landfall.ledger.TableStatus;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** {@code landfall rejects list}. */
public final class ListRejectsCommand implements Command {

    private static final int SHOWN_CHARACTERS = 400;

    private static final Option<Boolean> ALL =
            Option.flag("all", "Show those too that were replayed, or that a later load made obsolete.");
    private static final Option<Integer> LIMIT = Option.one(
                    "limit", "N", Parsers.between(1, 999_999_999), "The most rejects to show.")
            .withDefault("100", ", or all with --json");

    @Override
    public String name() {
        return "rejects list";
    }

    @Override
    public String description() {
        return "Show the rejected rows, with position, column and reason.";
    }

    @Override
    public List<Option<?>> options() {
        return Targets.optionsAfter(LedgerTables.TABLE, ALL, LIMIT);
    }

    @Override
    public int run(Options options, Terminal terminal) {
        boolean json = options.isOn(SyncOptions.JSON);
        long limit = json && !options.has(LIMIT) ? Long.MAX_VALUE : options.value(LIMIT);
        return Targets.withLedger(options, ledger -> {
            List<TablePath> targets = LedgerTables.select(ledger, options).stream()
                    .map(TableStatus::target)
                    .toList();
            if (json) {
                try (JsonList list = new JsonList(terminal, "rejects")) {
                    ledger.rejects(
                            new RejectQuery(targets, options.isOn(ALL), limit), reject -> list.add(json(reject)));
                }
                return 0;
            }
            AtomicLong found = new AtomicLong();
            ledger.rejects(new RejectQuery(targets, options.isOn(ALL), limit + 1), reject -> {
                if (found.incrementAndGet() <= limit) {
                    print(reject, terminal);
                }
            });
            terminal.print(
                    found.get() > limit
                            ? "These are the first " + limit + ". Raise " + LIMIT + ", or get them all with --json."
                            : Plurals.counted(found.get(), "reject") + ".");
            return 0;
        });
    }

    private static void print(StoredReject stored, Terminal terminal) {
        Reject reject = stored.reject();
        String row = reject.row();
        terminal.print(stored.target() + ", run " + stored.runId() + ", " + position(stored) + ": reject " + stored.id()
                + ", " + state(stored));
        terminal.print("  " + (reject.column() == null ? "" : reject.column() + ": ") + reject.reason());
        terminal.print("  "
                + (row.length() <= SHOWN_CHARACTERS
                        ? row
                        : row.substring(0, SHOWN_CHARACTERS) + "... (--json has it whole)"));
        terminal.print("");
    }

    private static ObjectNode json(StoredReject stored) {
        Reject reject = stored.reject();
        return JsonNodeFactory.instance
                .objectNode()
                .put("id", stored.id())
                .put("target", stored.target().toString())
                .put("run", stored.runId())
                .put("state", state(stored))
                .put("position", position(stored))
                .put("column", reject.column())
                .put("reason", reject.reason())
                .putRawValue("row", new RawValue(reject.row()));
    }

    private static String state(StoredReject stored) {
        return stored.state().name().toLowerCase(Locale.ROOT);
    }

    private static String position(StoredReject stored) {
        Reject reject = stored.reject();
        String place = "split " + stored.split() + ", row " + reject.position();
        if (stored.split() == 0) {
            return reject.key().isEmpty() ? "found while publishing" : reject.key();
        }
        return reject.key().isEmpty() ? place : reject.key() + " (" + place + ")";
    }
}
