package dev.landfall.connector;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;

/** Something that serves URLs of certain schemes. Implementations are found with {@link ServiceLoader}. */
public interface Connector {
    /** The URL schemes served, in lower case. */
    List<String> schemes();

    /** What the connector reads or writes, in one short sentence for {@code landfall connectors} and the help. */
    default String description() {
        return "";
    }

    /** What follows {@code landfall sync} in a typical command with this connector, for {@code landfall help SCHEME}. */
    default String example() {
        return "";
    }

    /**
     * The options that a job may have because of this connector: its own, and those of other modules that it honours. A
     * job is refused any option that neither its source, its target nor the engine takes. Every command lists these as
     * it starts, so neither this method nor the connector's constructor may load a driver or a client library.
     */
    default List<Option<?>> options() {
        return List.of();
    }

    /** The connector of the given type for an endpoint, if there is one. */
    static <C extends Connector> Optional<C> serving(Class<C> type, Endpoint endpoint) {
        return ServiceLoader.load(type).stream()
                .map(ServiceLoader.Provider::get)
                .filter(connector -> connector.schemes().contains(endpoint.scheme()))
                .findFirst();
    }

    /** Finds the connector of the given type for an endpoint, or fails with the schemes that there are. */
    static <C extends Connector> C find(Class<C> type, Endpoint endpoint) {
        return find(List.<Class<? extends C>>of(type), endpoint);
    }

    /** Likewise, among several types in their order. */
    static <C extends Connector> C find(List<Class<? extends C>> types, Endpoint endpoint) {
        Set<String> known = new TreeSet<>();
        for (Class<? extends C> type : types) {
            for (C connector : ServiceLoader.load(type)) {
                if (connector.schemes().contains(endpoint.scheme())) {
                    return connector;
                }
                known.addAll(connector.schemes());
            }
        }
        throw LandfallException.usage("A %s cannot be %s://. Use one of: %s."
                .formatted(endpoint.role(), endpoint.scheme(), String.join(", ", known)));
    }
}
