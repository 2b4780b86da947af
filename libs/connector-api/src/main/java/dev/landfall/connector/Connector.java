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

    /** The options that this connector reads, beyond those that every sync takes. */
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
