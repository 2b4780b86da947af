package dev.landfall.engine.options;

import dev.landfall.connector.Connector;
import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.plugin.Plugins;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.target.TargetConnector;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the options of plugins, for the places where options are read: the command line, job files and the apps.
 *
 * <p>Two connectors may use one name for different things. A name is therefore looked up first among the engine's and the
 * command's options, then among those of the plugins that the job's URLs name, and last among those of other connectors.
 */
public final class PluginOptions {
    static final List<Class<? extends Connector>> TYPES =
            List.of(SourceConnector.class, ChangeSourceConnector.class, TargetConnector.class);

    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*):");

    private PluginOptions() {}

    /** Every connector that is installed. This loads all plugins, so it is for listings. */
    public static List<Connector> allConnectors() {
        return TYPES.stream()
                .<Connector>flatMap(type -> Connectors.all(type).stream())
                .distinct()
                .toList();
    }

    /** The declarations against which these values are checked. */
    public static List<Option<?>> addTo(List<Option<?>> declared, Map<String, List<String>> given) {
        return addTo(declared, urlsIn(given), given.keySet());
    }

    /**
     * Adds the options of the plugins that some words name, as URLs or as connections.
     *
     * @param names the options that were given. If one is still unknown, all plugins are listed, since the URL may be in a
     *     variable or in a file that has not been read yet
     */
    public static List<Option<?>> addTo(List<Option<?>> declared, Collection<String> words, Collection<String> names) {
        if (!Plugins.mayExist()) {
            return declared;
        }
        List<Option<?>> fixed = declared.stream()
                .filter(option -> OptionCatalog.ENGINE.contains(option) || !OptionCatalog.ALL.contains(option))
                .toList();
        List<Option<?>> found =
                OptionCatalog.firstOfEachName(Stream.of(fixed, OptionCatalog.optionsOf(namedBy(words)), declared));
        return found.stream().map(Option::name).toList().containsAll(names) ? found : addAllTo(found);
    }

    /** Adds the options of every plugin, for a listing. */
    public static List<Option<?>> addAllTo(List<Option<?>> declared) {
        return OptionCatalog.firstOfEachName(Stream.of(declared, OptionCatalog.optionsOf(ofAllPlugins())));
    }

    static List<String> urlsIn(Map<String, List<String>> given) {
        return EndpointOptions.ENDS.stream()
                .flatMap(end -> given.getOrDefault(end.url().name(), List.of()).stream())
                .toList();
    }

    private static List<Connector> ofAllPlugins() {
        List<Class<?>> builtIn = OptionCatalog.BUILT_IN.stream()
                .<Class<?>>map(Connector::getClass)
                .toList();
        return allConnectors().stream()
                .filter(connector -> !builtIn.contains(connector.getClass()))
                .toList();
    }

    private static List<Connector> namedBy(Collection<String> words) {
        Plugins plugins = Plugins.find();
        List<String> connections = Connections.local().names();
        return words.stream()
                .map(word -> connections.contains(word)
                        ? Connections.local()
                                .resolve(Endpoint.Role.SOURCE, word)
                                .url()
                        : word)
                .map(SCHEME::matcher)
                .filter(Matcher::lookingAt)
                .map(url -> url.group(1).toLowerCase(Locale.ROOT))
                .filter(scheme -> !plugins.declaring(scheme).isEmpty())
                .<Connector>flatMap(scheme -> TYPES.stream().flatMap(type -> Connectors.serving(type, scheme).stream()))
                .toList();
    }
}
