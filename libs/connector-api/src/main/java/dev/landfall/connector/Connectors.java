package dev.landfall.connector;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.plugin.Plugin;
import dev.landfall.connector.plugin.Plugins;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.target.TargetConnector;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Finds the connectors that are installed. Each is listed in {@code META-INF/services} under the interface that it
 * implements, either on the class path (a built-in connector) or in a plugin.
 *
 * <p>A job must load only the plugins that its own URLs name, so it uses {@link #find}, {@link #serving} and {@link
 * #builtIn}. {@link #all} and {@link #problems} load every plugin, and are for listings.
 */
public final class Connectors {
    private static final List<Class<? extends Connector>> SOURCES =
            List.of(SourceConnector.class, ChangeSourceConnector.class);
    private static final List<Class<? extends Connector>> TARGETS = List.of(TargetConnector.class);

    private Connectors() {}

    /** The connectors of a type that are on the class path. This loads no plugin. */
    public static <C extends Connector> List<C> builtIn(Class<C> type) {
        return ServiceLoader.load(type).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    /** Every connector of a type that can be used. {@link #problems} tells of those that are left out. */
    public static <C extends Connector> List<C> all(Class<C> type) {
        return Stream.concat(builtIn(type).stream(), ofAllPlugins(Plugins.find(), type, problem -> {}).stream())
                .toList();
    }

    /** A message for each plugin that cannot be used. */
    public static List<String> problems() {
        Plugins plugins = Plugins.find();
        Set<String> problems = new LinkedHashSet<>(plugins.unreadable());
        Stream.concat(SOURCES.stream(), TARGETS.stream()).forEach(type -> ofAllPlugins(plugins, type, problems::add));
        return List.copyOf(problems);
    }

    /** The connector of a type for an endpoint, if there is one. Fails if it is in a plugin that cannot be used. */
    public static <C extends Connector> Optional<C> serving(Class<C> type, Endpoint endpoint) {
        return serving(type, endpoint.scheme());
    }

    /** The connector of a type for a scheme, if there is one. Fails if it is in a plugin that cannot be used. */
    public static <C extends Connector> Optional<C> serving(Class<C> type, String scheme) {
        return builtInFor(type, scheme)
                .or(() -> Plugins.mayExist() && !isBuiltIn(type, scheme)
                        ? ofPlugin(Plugins.find(), type, scheme)
                        : Optional.empty());
    }

    /** Finds the connector of a type for an endpoint, or fails with the schemes that there are. */
    public static <C extends Connector> C find(Class<C> type, Endpoint endpoint) {
        return find(List.<Class<? extends C>>of(type), endpoint);
    }

    /** Finds the connector for an endpoint among several types, in their order. */
    public static <C extends Connector> C find(List<Class<? extends C>> types, Endpoint endpoint) {
        return types.stream()
                .<C>flatMap(type -> builtInFor(type, endpoint.scheme()).stream())
                .findFirst()
                .or(() -> types.stream()
                        .<C>flatMap(type -> serving(type, endpoint).stream())
                        .findFirst())
                .orElseThrow(() -> unknown(types, endpoint));
    }

    /** Whether a plugin declares a scheme. This runs none of the plugin's code. */
    static boolean isPluginScheme(String scheme) {
        return !Plugins.find().declaring(scheme).isEmpty() || Plugins.onClassPath(scheme);
    }

    private static <C extends Connector> Optional<C> builtInFor(Class<C> type, String scheme) {
        return ServiceLoader.load(type).stream()
                .map(ServiceLoader.Provider::get)
                .filter(connector -> connector.schemes().contains(scheme))
                .findFirst();
    }

    /** A plugin may add a target to a built-in source's scheme, or the reverse, but it never takes a built-in's place. */
    private static boolean isBuiltIn(Class<? extends Connector> type, String scheme) {
        return (TARGETS.contains(type) ? TARGETS : SOURCES)
                .stream().anyMatch(sameRole -> builtInFor(sameRole, scheme).isPresent());
    }

    private static <C extends Connector> Optional<C> ofPlugin(Plugins plugins, Class<C> type, String scheme) {
        List<C> found = new ArrayList<>();
        List<String> paths = new ArrayList<>();
        for (Plugin plugin : plugins.declaring(scheme)) {
            for (C connector : plugin.connectors(type)) {
                if (connector.schemes().contains(scheme)) {
                    found.add(connector);
                    paths.add(plugin.path().toString());
                }
            }
        }
        if (found.size() > 1) {
            throw LandfallException.usage(
                    "Several plugins serve %s://: %s. Remove all but one.".formatted(scheme, String.join(", ", paths)));
        }
        return found.stream().findFirst();
    }

    private static <C extends Connector> List<C> ofAllPlugins(
            Plugins plugins, Class<C> type, Consumer<String> problems) {
        Set<C> usable = new LinkedHashSet<>();
        for (Plugin plugin : plugins.readable()) {
            try {
                for (C connector : plugin.connectors(type)) {
                    for (String scheme : connector.schemes()) {
                        if (isBuiltIn(type, scheme)) {
                            problems.accept("The plugin %s is not used for %s://, which is built in."
                                    .formatted(plugin.path(), scheme));
                        } else {
                            ofPlugin(plugins, type, scheme).ifPresent(usable::add);
                        }
                    }
                }
            } catch (LandfallException e) {
                problems.accept(e.getMessage());
            }
        }
        return List.copyOf(usable);
    }

    private static LandfallException unknown(List<? extends Class<? extends Connector>> types, Endpoint endpoint) {
        Set<String> known = new TreeSet<>();
        types.forEach(type -> builtIn(type).forEach(connector -> known.addAll(connector.schemes())));
        Plugins plugins = Plugins.find();
        List<String> sentences = new ArrayList<>(List.of("A %s cannot be %s://. Use one of: %s."
                .formatted(endpoint.role(), endpoint.scheme(), String.join(", ", known))));
        for (Plugin plugin : plugins.readable()) {
            sentences.add(
                    plugin.schemes().contains(endpoint.scheme())
                            ? "The plugin %s declares that scheme, but lists no such connector in META-INF/services/%s."
                                    .formatted(plugin.path(), types.get(0).getName())
                            : "The plugin %s adds %s."
                                    .formatted(plugin.path().getFileName(), String.join(", ", plugin.schemes())));
        }
        return LandfallException.usage(
                Stream.concat(sentences.stream(), plugins.unreadable().stream()).collect(joining(" ")));
    }
}
