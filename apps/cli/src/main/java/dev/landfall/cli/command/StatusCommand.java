package dev.landfall.cli.command;

import dev.landfall.cli.output.Terminal;
import dev.landfall.cli.output.TextTable;
import dev.landfall.core.ledger.TableStatus;
import dev.landfall.engine.options.Option;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.report.ReportJson;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code landfall status}. */
public final class StatusCommand implements Command {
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
        return Targets.optionsAfter();
    }

    @Override
    public int run(Options options, Terminal terminal) {
        return Targets.withLedger(options, ledger -> {
            List<TableStatus> tables = ledger.status();
            if (options.isOn(SyncOptions.JSON)) {
                terminal.print(json(tables));
            } else {
                print(tables, terminal);
            }
            return 0;
        });
    }

    private static ObjectNode json(List<TableStatus> tables) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ArrayNode list = json.putArray("tables");
        for (TableStatus table : tables) {
            ObjectNode entry = list.addObject()
                    .put("source", table.source())
                    .put("target", table.target().toString())
                    .put("status", state(table))
                    .put("run", table.runId())
                    .put("syncedAt", Objects.toString(table.syncedAt(), null))
                    .put("error", table.message());
            ReportJson.put(entry, table.counts());
        }
        return json;
    }

    private static void print(List<TableStatus> tables, Terminal terminal) {
        if (tables.isEmpty()) {
            terminal.print("Nothing has been synced into this target yet.");
            return;
        }
        TextTable text = new TextTable(List.of("TARGET", "SOURCE", "STATUS", "RUN", "WRITTEN", "REJECTED", "SYNCED"));
        for (TableStatus table : tables) {
            Instant published = table.syncedAt();
            text.add(List.of(
                    table.target().toString(),
                    table.source(),
                    state(table),
                    Long.toString(table.runId()),
                    TextTable.number(table.counts().written()),
                    TextTable.number(table.counts().rejected()),
                    published == null
                            ? "never"
                            : published.truncatedTo(ChronoUnit.SECONDS).toString()));
        }
        text.print(terminal);
        tables.stream()
                .filter(table -> table.message() != null)
                .forEach(table -> terminal.print(table.target() + ": " + table.message()));
    }

    private static String state(TableStatus table) {
        return table.state().name().toLowerCase(Locale.ROOT);
    }
}
