package dev.landfall.streaming.sink;

import dev.landfall.core.row.RowLimit;
import dev.landfall.engine.options.CaptureOptions;
import dev.landfall.engine.options.EndpointOptions;
import dev.landfall.engine.options.MappingOptions;
import dev.landfall.engine.options.MessageOptions;
import dev.landfall.engine.options.Option;
import dev.landfall.engine.options.Parsers;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.options.TransformOptions;
import dev.landfall.engine.options.WriteOptions;
import java.util.List;
import java.util.stream.Stream;

/** The options of the sinks. */
public final class SinkOptions {

    private static final Option<WriteOptions.Mode> MODE = Option.one(
            "mode",
            "MODE",
            Parsers.choice(WriteOptions.Mode.class),
            "upsert, append, or replace to let a table that is sent whole replace yours. A table that Landfall did not create is written only when this is given. Default: upsert, or append with no key.");

    private static final Option<RowLimit> MAX_SHRINK = Option.one(
            "max-shrink",
            "LIMIT",
            RowLimit::parse,
            "How many rows (1000) or per cent (10%) a table that is sent whole may lose. Default: any that left the source, but none to rejects.");

    /** For writing into tables that exist. */
    public static final List<Option<?>> WRITING = Stream.of(
                    EndpointOptions.TARGET.all(),
                    List.<Option<?>>of(MODE, SyncOptions.TARGET_TABLE, SyncOptions.NAME, SyncOptions.KEY),
                    CaptureOptions.SINK,
                    MappingOptions.ALL.stream()
                            .filter(option -> !option.equals(MappingOptions.TYPE_MAP))
                            .toList(),
                    List.<Option<?>>of(
                            TransformOptions.TARGET_COLUMNS,
                            MAX_SHRINK,
                            WriteOptions.ALLOW_EMPTY,
                            SyncOptions.CHANNELS,
                            SyncOptions.TAKE_OVER,
                            SyncOptions.ALLOW_ROW_SECURITY,
                            MessageOptions.ACCEPT_GAP))
            .flatMap(List::stream)
            .toList();

    /** For creating and altering them too. */
    public static final List<Option<?>> SYNCING = Stream.concat(
                    WRITING.stream(), Stream.of(WriteOptions.ON_SCHEMA_CHANGE, MappingOptions.TYPE_MAP))
            .toList();

    private SinkOptions() {}
}
