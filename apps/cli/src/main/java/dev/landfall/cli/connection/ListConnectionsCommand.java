package dev.landfall.cli.connection;

import dev.landfall.cli.command.Command;
import dev.landfall.cli.output.Terminal;
import dev.landfall.cli.output.TextTable;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.connection.EmbeddedAddress;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code landfall connection list}. */
public final class ListConnectionsCommand implements Command {
    @Override
    public String name() {
        return "connection list";
    }

    @Override
    public String description() {
        return "List the named connections, without their passwords.";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(SyncOptions.JSON);
    }

    @Override
    public int run(Options options, Terminal terminal) {
        Connections connections = Connections.local();
        List<ObjectNode> all = Stream.concat(connections.names().stream(), EmbeddedAddress.NAMES.stream())
                .distinct()
                .map(name -> describe(connections, name))
                .toList();
        if (options.isOn(SyncOptions.JSON)) {
            ObjectNode json = JsonNodeFactory.instance.objectNode();
            json.putArray("connections").addAll(all);
            terminal.print(json);
            return 0;
        }
        TextTable table = new TextTable(List.of("Name", "URL", "Password"));
        for (ObjectNode connection : all) {
            table.add(List.of(
                    connection.path("name").asString(),
                    connection.path("builtIn").asBoolean()
                            ? "(in the embedded PostgreSQL)"
                            : connection.path("url").asString(),
                    connection.path("hasPassword").asBoolean() ? "stored" : "none"));
        }
        table.print(terminal);
        return 0;
    }

    static ObjectNode describe(Connections connections, String name) {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("name", name);
        if (connections.isEmbedded(name)) {
            return json.putNull("url").put("hasPassword", true).put("builtIn", true);
        }
        Endpoint endpoint = connections.resolve(Endpoint.Role.SOURCE, name);
        return json.put("url", endpoint.url())
                .put("hasPassword", endpoint.hasSecret())
                .put("builtIn", false);
    }
}
