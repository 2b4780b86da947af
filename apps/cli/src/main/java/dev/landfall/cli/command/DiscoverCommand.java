package dev.landfall.cli.command;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code landfall discover}. */
public final class DiscoverCommand implements Command {
    @Override
    public String name() {
        return "discover";
    }

    @Override
    public String description() {
        return "List the tables that a sync of a source would read. Needs no target.";
    }

    @Override
    public List<Option<?>> options() {
        return Stream.concat(
                        EndpointOptions.SOURCE.all().stream(),
                        Stream.<Option<?>>of(
                                SyncOptions.TABLE, SyncOptions.EXCLUDE_TABLE, SourceOptions.DRIVER, SyncOptions.JSON))
                .toList();
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(EndpointOptions.SOURCE.url());
    }

    @Override
    public int run(Options options, Terminal terminal) {
        List<String> tables = JobSyncs.SERVICE.discover(options, terminal::tell).stream()
                .map(table -> table.path().toString())
                .toList();
        if (options.isOn(SyncOptions.JSON)) {
            ObjectNode json = JsonNodeFactory.instance.objectNode();
            tables.forEach(json.putArray("tables")::add);
            terminal.print(json);
        } else {
            tables.forEach(terminal::print);
        }
        return 0;
    }
}
