package dev.landfall.engine.export;

import dev.landfall.core.connector.Connector;
import dev.landfall.core.connector.Endpoint;
import dev.landfall.engine.options.Options;

/** Opens the places that take tables as files. */
public interface ExportConnector extends Connector {
    /** Connects, or fails within seconds. */
    Destination open(Endpoint endpoint, Options options);

    /** Connects, and says in a sentence what is at the endpoint. Changes nothing. */
    String look(Endpoint endpoint);
}
