package dev.landfall.cli.connection;

import dev.landfall.cli.command.Command;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import java.util.List;
import tools.jackson.databind.node.JsonNodeFactory;

/** {@code landfall connection remove}. */
public final class RemoveConnectionCommand implements Command {
    @Override
    public String name() {
        return "connection remove";
    }

    @Override
    public String description() {
        return "Forget a named connection and its password.";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(AddConnectionCommand.NAME, SyncOptions.JSON);
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(AddConnectionCommand.NAME);
    }

    @Override
    public List<String> completions() {
        return List.of("@connections");
    }

    @Override
    public int run(Options options, Terminal terminal) {
        String name = options.get(AddConnectionCommand.NAME)
                .orElseThrow(() -> LandfallException.usage("Give the NAME of the connection to remove."));
        Connections.local().remove(name);
        if (options.isOn(SyncOptions.JSON)) {
            terminal.print(JsonNodeFactory.instance.objectNode().put("removed", name));
        } else {
            terminal.print("Removed " + name + ".");
        }
        return 0;
    }
}
