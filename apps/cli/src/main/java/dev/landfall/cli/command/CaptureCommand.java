package dev.landfall.cli.command;

import dev.landfall.cdc.postgres.PostgresCaptureOptions;
import dev.landfall.cdc.postgres.Slots;
import dev.landfall.cli.output.JsonList;
import dev.landfall.cli.output.Terminal;
import dev.landfall.cli.output.TextTable;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code landfall capture list} and {@code landfall capture remove}. */
public record CaptureCommand(String name, String description, boolean removes) implements Command {
    public static final Command LIST = new CaptureCommand(
            "capture list", "Show a PostgreSQL source's replication slots, and the WAL that each keeps.", false);
    public static final Command REMOVE = new CaptureCommand(
            "capture remove",
            "Remove a stopped capture's slot and publication from its source. Its tables in the target stay.",
            true);

    private static final Option<String> SLOT = Option.one(
            "slot", "NAME", PostgresCaptureOptions.SLOT.parser(), "The slot, by its name in 'capture list'.");

    @Override
    public List<Option<?>> options() {
        return Stream.of(
                        EndpointOptions.SOURCE.all(),
                        removes ? List.<Option<?>>of(SLOT) : List.<Option<?>>of(),
                        List.<Option<?>>of(SyncOptions.JSON))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(EndpointOptions.SOURCE.url());
    }

    @Override
    public int run(Options options, Terminal terminal) {
        Endpoint source = EndpointOptions.SOURCE.resolve(options);
        if (!PostgresDialect.SCHEMES.contains(source.scheme())) {
            throw LandfallException.usage("Only on PostgreSQL does a capture leave anything behind.");
        }
        try (Database database = Database.open(source, PostgresDialect.INSTANCE, 1)) {
            if (removes) {
                remove(new Slots(database), options, terminal);
            } else {
                list(new Slots(database).all(), options, terminal);
            }
        }
        return 0;
    }

    private static void remove(Slots slots, Options options, Terminal terminal) {
        List<String> removed = options.get(SLOT).map(slots::remove).orElse(List.of());
        if (removed.isEmpty()) {
            throw LandfallException.usage(
                    "Name one of the source's slots with %s. See %s capture list.".formatted(SLOT, terminal.command()));
        } else if (options.isOn(SyncOptions.JSON)) {
            ObjectNode json = JsonNodeFactory.instance.objectNode();
            removed.forEach(json.putArray("removed")::add);
            terminal.print(json);
        } else {
            terminal.print("Removed the " + String.join(" and the ", removed) + ".");
        }
    }

    private static void list(List<Slots.Slot> slots, Options options, Terminal terminal) {
        if (options.isOn(SyncOptions.JSON)) {
            try (JsonList list = new JsonList(terminal, "slots")) {
                slots.forEach(slot -> list.add(JsonNodeFactory.instance
                        .objectNode()
                        .put("name", slot.name())
                        .put("state", state(slot))
                        .put("retainedBytes", slot.retained())));
            }
        } else if (slots.isEmpty()) {
            terminal.print("The source's database has no slot.");
        } else {
            slots.forEach(slot -> terminal.print("%s  %s, keeps %s bytes of WAL"
                    .formatted(slot.name(), state(slot), TextTable.number(slot.retained()))));
        }
    }

    private static String state(Slots.Slot slot) {
        return slot.lost() ? "lost" : slot.active() ? "in use" : "idle";
    }
}
