package dev.landfall.cli.help;

import dev.landfall.connector.Connector;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.source.SourceCapabilities;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.TargetConnector;
import dev.landfall.engine.options.PluginOptions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One thing that the URLs of some schemes can be, as the help, {@code landfall connectors} and the docs describe it. */
public record ConnectorRole(Connector connector) {
    /** Every installed connector, in the order of the schemes, with sources before targets. This loads all plugins. */
    public static List<ConnectorRole> all() {
        return PluginOptions.allConnectors().stream().map(ConnectorRole::new).toList();
    }

    /** The roles that each scheme has. Schemes with the same connectors, such as http and https, share an entry. */
    public static Map<List<String>, List<ConnectorRole>> bySchemes(List<ConnectorRole> roles) {
        Map<List<ConnectorRole>, List<String>> schemes = new LinkedHashMap<>();
        roles.stream()
                .flatMap(role -> role.connector.schemes().stream())
                .distinct()
                .forEach(scheme -> schemes.computeIfAbsent(serving(scheme, roles), same -> new ArrayList<>())
                        .add(scheme));
        Map<List<String>, List<ConnectorRole>> sorted = new TreeMap<>(Comparator.comparing(names -> names.get(0)));
        schemes.forEach((own, names) -> sorted.put(names, own));
        return sorted;
    }

    static List<ConnectorRole> serving(String scheme, List<ConnectorRole> roles) {
        return roles.stream()
                .filter(role -> role.connector.schemes().contains(scheme))
                .toList();
    }

    /** A source is read to its end, and a stream is a source that has none. */
    public String name() {
        return connector instanceof TargetConnector
                ? "target"
                : connector instanceof SourceConnector ? "source" : "stream";
    }

    /** What the connector declares that it can do: words, by the kind of capability. A kind may have none. */
    public Map<String, List<String>> capabilities() {
        Map<String, List<String>> words = new LinkedHashMap<>();
        if (connector instanceof TargetConnector target) {
            TargetCapabilities can = target.capabilities();
            words.put("guarantee", List.of(Parsers.word(can.guarantee())));
            words.put("write modes", words(can.writeModes()));
            words.put("schema changes", words(can.schemaChanges()));
            words.put("features", words(can.features()));
        } else {
            SourceCapabilities can = connector instanceof SourceConnector source
                    ? source.capabilities()
                    : ((ChangeSourceConnector) connector).capabilities();
            words.put("features", words(can.features()));
        }
        return words;
    }

    private static <E extends Enum<E>> List<String> words(Collection<E> values) {
        return values.stream().sorted().map(Parsers::word).toList();
    }

    /** Prints the description and the capabilities, from a column on. */
    void describe(String term, int column, HelpText text) {
        text.item(term, connector.description(), column);
        capabilities().forEach((kind, words) -> {
            if (!words.isEmpty()) {
                text.item(
                        "",
                        Character.toUpperCase(kind.charAt(0)) + kind.substring(1) + ": " + String.join(", ", words)
                                + ".",
                        column);
            }
        });
    }
}
