package dev.landfall.engine.export;

import dev.landfall.connector.Connector;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Options;

/** Opens the places that take tables as files. */
public interface ExportConnector extends Connector {
    /** Connects, or fails within seconds. */
    Destination open(Endpoint endpoint, Options options);

    /** Connects, and says in a sentence what is at the endpoint. Changes nothing. */
    String look(Endpoint endpoint);
}
