package dev.landfall.engine.relay;

import dev.landfall.core.connector.Connector;
import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.error.LandfallException;
import dev.landfall.core.name.Digest;
import dev.landfall.core.source.SourceConnector;
import dev.landfall.engine.feed.Feed;
import dev.landfall.engine.feed.FeedConnector;
import dev.landfall.engine.options.CursorOptions;
import dev.landfall.engine.options.EndpointOptions;
import dev.landfall.engine.options.FormatOptions;
import dev.landfall.engine.options.MappingOptions;
import dev.landfall.engine.options.OptionRules;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.options.WriteOptions;
import dev.landfall.engine.transform.Transforms;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A source without end, as a command names it.
 *
 * @param name that under which the ledger keeps its checkpoints
 */
public record FeedJob(String name, Feed feed) {
    private static final int LONGEST_NAME = 180;

    /** A database is a feed only when it is followed with no cursor, that is, by its change log. */
    public static Optional<FeedConnector> connector(Options options) {
        Endpoint source = EndpointOptions.SOURCE.resolve(options);
        boolean followsLog = options.isOn(CursorOptions.FOLLOW) && !options.has(CursorOptions.CURSOR);
        return Connector.serving(FeedConnector.class, source).filter(connector -> followsLog || !hasTables(source));
    }

    private static boolean hasTables(Endpoint source) {
        return Connector.serving(SourceConnector.class, source).isPresent();
    }

    /** The job that the options name, if their source is a feed. Checks them, and connects to nothing. */
    public static Optional<FeedJob> of(Options typed) {
        return connector(typed).map(connector -> {
            Options options = FormatOptions.withModelsTable(typed);
            Endpoint source = EndpointOptions.SOURCE.resolve(options);
            if (options.isOn(SyncOptions.DRY_RUN)) {
                throw LandfallException.usage(
                        "A source without end has no plan for %s to show: its tables are known only as its rows come. Leave %s."
                                .formatted(
                                        SyncOptions.DRY_RUN,
                                        hasTables(source)
                                                ? "out " + CursorOptions.FOLLOW
                                                        + " to see what the first copy would make"
                                                : "the option out"));
            }
            OptionRules.refuseOthers(
                    options,
                    Stream.concat(
                                    connector.options().stream(),
                                    hasTables(source) ? Stream.of(WriteOptions.ALLOW_EMPTY) : Stream.empty())
                            .toList(),
                    source.scheme() + "://"
                            + (options.isOn(CursorOptions.FOLLOW) ? " with " + CursorOptions.FOLLOW : ""));
            if (!hasTables(source) && options.get(WriteOptions.MODE).equals(Optional.of(WriteOptions.Mode.REPLACE))) {
                throw LandfallException.usage("Messages never replace a table. Give %s append, or upsert with %s."
                        .formatted(WriteOptions.MODE, SyncOptions.KEY));
            }
            MappingOptions.formats(options);
            Transforms.check(options);
            String name = connector.job(source, options);
            return new FeedJob(
                    name.length() <= LONGEST_NAME
                            ? name
                            : name.substring(0, LONGEST_NAME / 2) + "... " + Digest.of(name),
                    connector.open(source, options));
        });
    }
}
