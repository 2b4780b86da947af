package dev.landfall.jobs;

import dev.landfall.connector.Connectors;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.engine.source.Sources;
import java.util.List;

/** The ways in which a sync runs. This is the one place that chooses among them. */
public enum SyncKind {
    /** The source is read once. */
    BOUNDED,
    /** The source's tables are read again and again, until the sync is stopped. */
    POLLING,
    /** The source sends changes or messages, until the sync is stopped. */
    CHANGE_SOURCE;

    public static SyncKind of(Options options) {

        if (ChangeSourceJob.connector(options).isPresent()) {
            return CHANGE_SOURCE;
        }
        return options.isOn(CursorOptions.FOLLOW) ? POLLING : BOUNDED;
    }

    /** Fails unless the options make sense together, and for their kind of sync. */
    static void validate(Options options) {
        switch (of(options)) {
            case CHANGE_SOURCE -> ChangeSourceJob.of(options);
            case BOUNDED, POLLING -> {
                // For an unknown scheme, this lists the schemes of both kinds of source.
                Connectors.find(
                        List.of(SourceConnector.class, ChangeSourceConnector.class),
                        EndpointOptions.SOURCE.resolve(options));
                Sources.settle(options);
            }
        }
    }
}
