package dev.landfall.streaming.sink;

import dev.landfall.connector.Connectors;
import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.target.TargetConnector;
import dev.landfall.engine.options.LoadOptions;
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
                            LoadOptions.TARGET_COLUMNS,
                            MAX_SHRINK,
                            WriteOptions.ALLOW_EMPTY,
                            SyncOptions.CHANNELS,
                            SyncOptions.TAKE_OVER,
                            SyncOptions.ALLOW_ROW_SECURITY,
                            MessageOptions.ACCEPT_GAP))
            .flatMap(List::stream)
            .toList();

    /** For creating and altering them too. */
    public static final List<Option<?>> SYNCING = Stream.of(
                    WRITING,
                    List.<Option<?>>of(WriteOptions.ON_SCHEMA_CHANGE, MappingOptions.TYPE_MAP),
                    EndpointOptions.LEDGER.all())
            .flatMap(List::stream)
            .toList();

    /** The same, with the options of the built-in targets. */
    public static List<Option<?>> syncingIntoAnyTarget() {
        return Stream.concat(
                        SYNCING.stream(),
                        Connectors.builtIn(TargetConnector.class).stream().flatMap(target -> target.options().stream()))
                .distinct()
                .toList();
    }

    private SinkOptions() {}
}
