package dev.landfall.cli.command;

import dev.landfall.cli.output.JsonList;
import dev.landfall.cli.output.Terminal;
import dev.landfall.cli.output.TextTable;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.ledger.ParkedBacklog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.node.JsonNodeFactory;

/** {@code landfall parked list}. */
public final class ListParkedCommand implements Command {
    @Override
    public String name() {
        return "parked list";
    }

    @Override
    public String description() {
        return "Show the tables for which streams have parked messages, and why.";
    }

    @Override
    public List<Option<?>> options() {
        return Targets.optionsAfter();
    }

    @Override
    public int run(Options options, Terminal terminal) {
        return Targets.withLedger(options, ledger -> {
            Map<TablePath, String> reasons = new HashMap<>();
            ledger.status().forEach(table -> reasons.put(table.target(), Objects.toString(table.message(), "")));
            List<ParkedBacklog> backlogs = ledger.backlogs();
            if (options.isOn(SyncOptions.JSON)) {
                try (JsonList list = new JsonList(terminal, "parked")) {
                    backlogs.forEach(backlog -> list.add(JsonNodeFactory.instance
                            .objectNode()
                            .put("target", backlog.target().toString())
                            .put("stream", backlog.stream())
                            .put("messages", backlog.messages())
                            .put("bytes", backlog.bytes())
                            .put("message", reasons.get(backlog.target()))));
                }
            } else if (backlogs.isEmpty()) {
                terminal.print("No message is parked.");
            } else {
                TextTable table = new TextTable(List.of("TARGET", "STREAM", "MESSAGES", "BYTES", "WHY"));
                backlogs.forEach(backlog -> table.add(List.of(
                        backlog.target().toString(),
                        backlog.stream(),
                        TextTable.number(backlog.messages()),
                        TextTable.number(backlog.bytes()),
                        reasons.getOrDefault(backlog.target(), "See the sink's log."))));
                table.print(terminal);
            }
            return 0;
        });
    }
}
