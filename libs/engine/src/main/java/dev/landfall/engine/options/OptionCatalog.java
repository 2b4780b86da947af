package dev.landfall.engine.options;

import dev.landfall.connector.Connector;
import dev.landfall.connector.Connectors;
import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.OptionGroup;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.RateOptions;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.target.TargetConnector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Every option that a sync can have: the engine's own, and those that the installed connectors declare. {@link
 * PluginOptions} adds the options of plugins, and {@link ApplicableOptions} decides which of them a job may have.
 */
public final class OptionCatalog {
    /** The options that the engine reads itself, in the order of the help. */
    public static final List<Option<?>> ENGINE = Stream.of(
                    SyncOptions.ALL,
                    RunOptions.ALL,
                    EndpointOptions.SOURCE.all(),
                    EndpointOptions.TARGET.all(),
                    EndpointOptions.LEDGER.all(),
                    WriteOptions.ALL,
                    LoadOptions.ALL,
                    MappingOptions.ALL,
                    MappingOptions.OF_TABLES,
                    TransformOptions.ALL,
                    SourceOptions.ALL,
                    CursorOptions.ALL,
                    CaptureOptions.ALL,
                    RateOptions.ALL,
                    AlertOptions.ALL,
                    FlinkOptions.ALL)
            .flatMap(List::stream)
            .toList();

    /** The connectors on the class path, which are no plugins. */
    public static final List<Connector> BUILT_IN = PluginOptions.TYPES.stream()
            .<Connector>flatMap(type -> Connectors.builtIn(type).stream())
            .toList();

    /** The options of the engine and of the built-in connectors, with one declaration for each name. */
    public static final List<Option<?>> ALL = firstOfEachName(Stream.of(ENGINE, optionsOf(BUILT_IN)));

    /** The options that are listed under one heading. */
    public record Section(OptionGroup group, List<Option<?>> options) {}

    private OptionCatalog() {}

    /** The declarations for a job, with those of the plugins that its source and target name. */
    public static List<Option<?>> of(Options job) {
        return PluginOptions.addTo(ALL, PluginOptions.urlsIn(job.typed()), List.of());
    }

    /**
     * A built-in connector's option, for code that must not depend on the connector's classes. If the connector is not
     * installed, the option takes any text, and the job is refused when its URL is looked up.
     */
    public static Option<?> named(String name) {
        return ALL.stream()
                .filter(option -> option.name().equals(name))
                .findFirst()
                .orElseGet(() -> Option.many(name, "TEXT", text -> text, ""));
    }

    /** The engine's and these connectors' options, by their groups. Those with no group are listed under their connector. */
    public static List<Section> sections(List<Connector> connectors) {
        Map<OptionGroup, List<Option<?>>> groups = new LinkedHashMap<>();
        ENGINE.forEach(option -> groups.computeIfAbsent(option.group(), group -> new ArrayList<>())
                .add(option));
        List<Option<?>> listed = new ArrayList<>(ENGINE);
        for (Connector connector : connectors) {
            String scheme = connector.schemes().get(0);
            OptionGroup own = new OptionGroup(
                    scheme,
                    (connector instanceof TargetConnector ? "The %s target" : "The %s source").formatted(scheme));
            for (Option<?> option : connector.options()) {
                if (!listed.contains(option)) {
                    listed.add(option);
                    OptionGroup group = option.group().equals(OptionGroup.OTHERS) ? own : option.group();
                    groups.computeIfAbsent(group, first -> new ArrayList<>()).add(option);
                }
            }
        }
        return groups.entrySet().stream()
                .map(group -> new Section(group.getKey(), group.getValue()))
                .toList();
    }

    static List<Option<?>> optionsOf(List<Connector> connectors) {
        return connectors.stream()
                .flatMap(connector -> connector.options().stream())
                .toList();
    }

    static List<Option<?>> firstOfEachName(Stream<List<Option<?>>> lists) {
        Map<String, Option<?>> byName = new LinkedHashMap<>();
        lists.flatMap(List::stream).forEach(option -> byName.putIfAbsent(option.name(), option));
        return List.copyOf(byName.values());
    }
}
