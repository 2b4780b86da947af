package dev.landfall.connector;

import java.util.List;
import java.util.ServiceLoader;

/** Finds the connectors that are installed. Each is listed in {@code META-INF/services} under the interface that it implements. */
public final class Connectors {
    private Connectors() {}

    /** Every connector of a type. */
    public static <C extends Connector> List<C> all(Class<C> type) {
        return ServiceLoader.load(type).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }
}
