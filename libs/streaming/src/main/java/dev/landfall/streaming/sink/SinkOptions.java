package dev.landfall.streaming.sink;

import dev.landfall.engine.options.EndpointOptions;
import dev.landfall.engine.options.MappingOptions;
import dev.landfall.engine.options.Option;
import dev.landfall.engine.options.Parsers;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.options.WriteOptions;
import java.util.List;
import java.util.stream.Stream;

/** The options of the sinks. */
public final class SinkOptions {
    public static final Option<Boolean> ACCEPT_GAP = Option.flag(
            "accept-gap", "Go on from the oldest message that the topic has, when some that had not landed are gone.");

    private static final Option<WriteOptions.Mode> MODE = Option.one(
            "mode",
            "MODE",
            Parsers.choice(WriteOptions.Mode.class),
            "upsert, append, or replace to let a table that is sent whole replace yours. A table that Landfall did not create is written only when this is given. Default: upsert, or append with no key.");

    /** For writing into tables that exist. */
    public static final List<Option<?>> WRITING = Stream.of(
                    EndpointOptions.TARGET.all(),
                    List.<Option<?>>of(MODE, SyncOptions.TARGET_TABLE, SyncOptions.NAME, SyncOptions.KEY),
                    MappingOptions.ALL.stream()
                            .filter(option -> !option.equals(MappingOptions.TYPE_MAP))
                            .toList(),
                    List.<Option<?>>of(SyncOptions.CHANNELS, SyncOptions.TAKE_OVER, ACCEPT_GAP))
            .flatMap(List::stream)
            .toList();

    /** For creating and altering them too. */
    public static final List<Option<?>> SYNCING = Stream.concat(
                    WRITING.stream(), Stream.of(WriteOptions.ON_SCHEMA_CHANGE, MappingOptions.TYPE_MAP))
            .toList();

    private SinkOptions() {}
}
