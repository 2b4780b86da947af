package dev.landfall.cli.command;

import static java.util.stream.Collectors.toMap;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.ledger.TableMark;
import dev.landfall.ledger.TableStatus;
import java.util.List;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code landfall retire}. */
public final class RetireCommand implements Command {
    @Override
    public String name() {
        return "retire";
    }

    @Override
    public String description() {
        return "Have status pass over tables that are no longer synced, until a job syncs them again. Their rows stay.";
    }

    @Override
    public List<Option<?>> options() {
        return Targets.optionsAfter(LedgerTables.TABLE);
    }

    @Override
    public int run(Options options, Terminal terminal) {
        if (!options.has(LedgerTables.TABLE)) {
            throw LandfallException.usage("Name the tables to retire with %s. See %s status."
                    .formatted(LedgerTables.TABLE, terminal.command()));
        }
        return Targets.withLedger(options, ledger -> {
            List<TablePath> tables = LedgerTables.select(ledger, options).stream()
                    .map(TableStatus::target)
                    .toList();
            ledger.monitoring()
                    .mark(TableMark.Kind.RETIRED, 0, tables.stream().collect(toMap(table -> table, table -> "")));
            // Its next source may send no heartbeats.
            ledger.monitoring().unmark(TableMark.Kind.HEARD, tables);
            if (options.isOn(SyncOptions.JSON)) {
                ObjectNode json = JsonNodeFactory.instance.objectNode();
                tables.stream().map(TablePath::toString).forEach(json.putArray("retired")::add);
                terminal.print(json);
            } else {
                tables.forEach(table -> terminal.print(table + " is retired."));
            }
            return 0;
        });
    }
}
