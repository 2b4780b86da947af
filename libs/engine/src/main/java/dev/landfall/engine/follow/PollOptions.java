package dev.landfall.engine.follow;

import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import java.util.List;
import java.util.stream.Stream;

/** The options of a source that polls tables. */
public final class PollOptions {
    public static final Option<WriteOptions.Mode> MODE = Option.one(
            "mode",
            "MODE",
            Parsers.choice(WriteOptions.Mode.class),
            "append takes a table with no key as insert-only; replace sends every table whole when it changes. Default: upsert.");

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

    private PollOptions() {}
}
