package dev.landfall.engine.follow;

import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import java.util.List;
import java.util.stream.Stream;

/** The options of the stream apps that run a {@link Poller}. */
public final class PollOptions {
    public static final Option<WriteOptions.Mode> MODE = Option.one(
            "mode",
            "MODE",
            Parsers.choice(WriteOptions.Mode.class),
            "append takes a table with no key as insert-only; replace sends every table whole when it changes. Default: upsert.");

    /** The options of the app that polls a database. */
    public static final List<Option<?>> ALL = Stream.of(
                    EndpointOptions.SOURCE.all(),
                    List.<Option<?>>of(
                            CursorOptions.CURSOR,
                            SyncOptions.TABLE,
                            SyncOptions.EXCLUDE_TABLE,
                            SyncOptions.WHERE,
                            SyncOptions.ALLOW_ROW_SECURITY,
                            SyncOptions.NAME,
                            SyncOptions.KEY,
                            MODE,
                            CursorOptions.INTERVAL,
                            CursorOptions.START_FROM,
                            CursorOptions.LOOK_BACK,
                            CursorOptions.OPERATION_COLUMN,
                            CursorOptions.PURGE_CHANGES,
                            SyncOptions.CHANNELS,
                            SyncOptions.SPLITS,
                            SyncOptions.SPLIT_KEY,
                            SourceOptions.DRIVER,
                            SourceOptions.USER,
                            SourceOptions.MERGE,
                            SourceOptions.SHARD))
            .flatMap(List::stream)
            .toList();

    private static final Option<WriteOptions.Mode> MODE_OF_RECORDS = Option.one(
            "mode",
            "MODE",
            Parsers.choice(WriteOptions.Mode.class),
            "replace sends a table whole each time it changes. Default: as in a sync.");

    private PollOptions() {}

    /**
     * The options of an app that polls a source which keeps its own position, given the options of that source's
     * connector.
     */
    public static List<Option<?>> ofRecords(List<Option<?>> own) {
        return Stream.of(
                        EndpointOptions.SOURCE.all(),
                        own,
                        List.<Option<?>>of(
                                SyncOptions.NAME,
                                SyncOptions.KEY,
                                MODE_OF_RECORDS,
                                CursorOptions.INTERVAL,
                                MappingOptions.DATE_FORMAT))
                .flatMap(List::stream)
                .distinct()
                .toList();
    }
}
