package dev.landfall.connector;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import java.util.List;

/** Something that serves URLs of certain schemes. {@link Connectors} finds the implementations. */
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

    /**
     * Tests a connection for {@code landfall connection test}, and returns a sentence on what it found. It changes nothing.
     *
     * @throws LandfallException if the endpoint cannot be reached or used
     */
    default String check(Endpoint endpoint, Options options) {
        throw LandfallException.usage("There is no test for " + endpoint.scheme() + "://. Try it with a sync.");
    }
}
