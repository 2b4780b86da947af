package dev.landfall.cli.command;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.connector.name.Spelling;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.TableStatus;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Picks tables from a ledger, by the name that they have at either end. */
final class LedgerTables {
    static final Option<String> TABLE = Option.list(
            "table", "NAME", "Only these tables, by their name in the source or the target; * and ? are wildcards.");

    static final Option<String> EXCLUDE_TABLE =
            Option.list("exclude-table", "NAME", "Tables to leave out, such as those that are synced no more.");

    private LedgerTables() {}

    static List<TableStatus> select(Ledger ledger, Options options) {
        return select(ledger.status(), options);
    }

    static List<TableStatus> select(List<TableStatus> known, Options options) {
        Set<TableStatus> chosen = options.has(TABLE) ? named(known, options, TABLE) : new LinkedHashSet<>(known);
        chosen.removeAll(named(known, options, EXCLUDE_TABLE));
        return List.copyOf(chosen);
    }

    private static Set<TableStatus> named(List<TableStatus> known, Options options, Option<String> option) {
        Set<TableStatus> chosen = new LinkedHashSet<>();
        for (String name : options.all(option)) {
            Glob whole = Glob.of(name);
            Glob tail = Glob.of("*." + name);
            List<TableStatus> found = known.stream()
                    .filter(table -> Stream.of(table.target().toString(), table.source())
                            .anyMatch(full -> whole.matches(full) || tail.matches(full)))
                    .toList();
            if (found.isEmpty()) {
                throw LandfallException.usage("%s %s matches no table in the target's ledger.%s"
                        .formatted(
                                option,
                                name,
                                Spelling.suggestion(
                                        name,
                                        known.stream()
                                                .map(table -> table.target().toString())
                                                .toList())));
            }
            chosen.addAll(found);
        }
        return chosen;
    }
}
