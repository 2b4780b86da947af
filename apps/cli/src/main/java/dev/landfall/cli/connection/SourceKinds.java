package dev.landfall.cli.connection;

import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.source.SourceConnector;
import java.util.List;

/** Every kind of source that the command reads. */
public final class SourceKinds {
    private SourceKinds() {}

    /** Fails with a list of all their schemes, unless the source has one of them. */
    public static void require(Endpoint source) {
        Connectors.find(List.of(SourceConnector.class, ChangeSourceConnector.class), source);
    }
}
