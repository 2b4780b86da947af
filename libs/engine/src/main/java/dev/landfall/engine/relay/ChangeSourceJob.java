package dev.landfall.engine.relay;

import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.engine.options.ApplicableOptions;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.transform.Transforms;
import java.util.Optional;

/**
 * The change source that a command names, ready to be run by a {@link Relay}.
 *
 * @param name the name under which the ledger keeps the job's checkpoints
 */
public record ChangeSourceJob(String name, ChangeSource changeSource) {
    private static final int LONGEST_NAME = 180;

    /** A database is a change source only when it is followed with no cursor, that is, by its change log. */
    public static Optional<ChangeSourceConnector> connector(Options options) {
        Endpoint source = EndpointOptions.SOURCE.resolve(options);
        boolean followsLog = options.isOn(CursorOptions.FOLLOW) && !options.has(CursorOptions.CURSOR);
        return Connectors.serving(ChangeSourceConnector.class, source)
                .filter(connector -> followsLog || !connector.capabilities().has(Feature.CHANGE_CAPTURE));
    }

    /** The job that the options name, if their source is a change source. Checks them, and connects to nothing. */
    public static Optional<ChangeSourceJob> of(Options typed) {
        return connector(typed).map(connector -> {
            Options options = FormatOptions.withModelsTable(typed);
            Endpoint source = EndpointOptions.SOURCE.resolve(options);
            boolean captures = connector.capabilities().has(Feature.CHANGE_CAPTURE);
            if (options.isOn(SyncOptions.DRY_RUN)) {
                throw LandfallException.usage(
                        "A source without end has no plan for %s to show: its tables are known only as its rows come. Leave %s."
                                .formatted(
                                        SyncOptions.DRY_RUN,
                                        captures
                                                ? "out " + CursorOptions.FOLLOW
                                                        + " to see what the first copy would make"
                                                : "the option out"));
            }
            ApplicableOptions.check(options, connector);
            if (!captures && options.get(WriteOptions.MODE).equals(Optional.of(WriteOptions.Mode.REPLACE))) {
                throw LandfallException.usage("Messages never replace a table. Give %s append, or upsert with %s."
                        .formatted(WriteOptions.MODE, SyncOptions.KEY));
            }
            MappingOptions.formats(options);
            Transforms.check(options);
            String name = connector.job(source, options);
            return new ChangeSourceJob(
                    name.length() <= LONGEST_NAME
                            ? name
                            : name.substring(0, LONGEST_NAME / 2) + "... " + Digest.of(name),
                    connector.open(source, options));
        });
    }
}
