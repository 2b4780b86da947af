package dev.landfall.cli.help;

import dev.landfall.cli.command.Command;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.Connector;
import dev.landfall.connector.Connectors;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.options.ApplicableOptions;
import dev.landfall.engine.options.OptionCatalog;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code landfall connectors}. */
public final class ConnectorsCommand implements Command {
    private static final int COLUMN = 10;

    @Override
    public String name() {
        return "connectors";
    }

    @Override
    public String description() {
        return "List the sources and targets that are installed, with what each can do.";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(SyncOptions.JSON);
    }

    @Override
    public int run(Options options, Terminal terminal) {
        List<ConnectorRole> roles = ConnectorRole.all();
        List<String> problems = Connectors.problems();
        if (options.isOn(SyncOptions.JSON)) {
            terminal.print(json(roles, problems));
            return 0;
        }
        HelpText text = new HelpText(terminal);
        text.item(
                "",
                "A source is read to its end, and a stream is read until it is stopped. 'landfall help SCHEME' shows a connector's options and an example, and docs/connectors.md explains the capabilities.",
                0);
        ConnectorRole.bySchemes(roles).forEach((schemes, own) -> {
            text.paragraph(String.join(", ", schemes));
            own.forEach(role -> role.describe("  " + role.name(), COLUMN, text));
        });
        problems.forEach(terminal::tell);
        return 0;
    }

    private static ObjectNode json(List<ConnectorRole> roles, List<String> problems) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ArrayNode list = json.putArray("connectors");
        ConnectorRole.bySchemes(roles)
                .forEach((schemes, own) -> schemes.forEach(scheme -> {
                    ObjectNode entry = list.addObject().put("scheme", scheme);
                    List.of("source", "stream", "target").forEach(entry::putNull);
                    own.forEach(role -> describe(role, entry.putObject(role.name())));
                }));
        OptionCatalog.ENGINE.forEach(
                option -> describe(option, json.withArray("engineOptions").addObject()));
        problems.forEach(json.putArray("problems")::add);
        return json;
    }

    private static void describe(ConnectorRole role, ObjectNode json) {
        Connector connector = role.connector();
        json.put("description", connector.description()).put("example", connector.example());
        role.capabilities().forEach((kind, words) -> {
            switch (kind) {
                case "guarantee" -> json.put(kind, words.get(0));
                case "write modes" -> words.forEach(json.putArray("writeModes")::add);
                case "schema changes" -> words.forEach(json.putArray("schemaChanges")::add);
                default -> words.forEach(json.putArray(kind)::add);
            }
        });
        ArrayNode own = json.putArray("options");
        connector.options().forEach(option -> describe(option, own.addObject()));
        ArrayNode refused = json.putArray("refusedEngineOptions");
        OptionCatalog.ENGINE.stream()
                .filter(option -> !ApplicableOptions.takes(connector, option))
                .forEach(option -> refused.add(option.name()));
    }

    private static void describe(Option<?> option, ObjectNode json) {
        json.put("name", option.name())
                .put("type", Parsers.word(option.type()))
                .put("label", option.label())
                .put("repeatable", option.arity() != Option.Arity.ONE)
                .put("description", option.meaning())
                .put("default", option.byDefault().value())
                .put("defaultText", option.byDefault().text())
                .put("group", option.group().topic())
                .put("secret", option.isSecret())
                .put("basic", option.isBasic());
        option.choices().forEach(json.putArray("choices")::add);
    }
}
