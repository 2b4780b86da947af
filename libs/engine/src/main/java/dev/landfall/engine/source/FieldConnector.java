package dev.landfall.engine.source;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.OptionTaker;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.source.Source;
import dev.landfall.engine.options.OptionRules;
import java.util.stream.Stream;

/** Opens a source of one table, which its options describe and which is read whole at every run. */
public interface FieldConnector extends OptionTaker {

    /** Fails if the options do not describe a table. */
    Source open(Options options);

    /** Refuses the options that this source would ignore. */
    default Options settle(Options options, Endpoint source) {
        OptionRules.refuseOthers(
                options,
                Stream.concat(
                                options().stream(),
                                Stream.of(
                                        SyncOptions.TABLE,
                                        WriteOptions.PRE_SQL,
                                        WriteOptions.POST_SQL,
                                        WriteOptions.MAX_SHRINK,
                                        WriteOptions.ALLOW_EMPTY,
                                        WriteOptions.NO_CREATE,
                                        WriteOptions.NO_OWNER,
                                        MappingOptions.LOOSE_TEXT,
                                        MappingOptions.LOCAL_ZONE,
                                        WriteOptions.ON_DUPLICATE,
                                        WriteOptions.EMPTY_NUMBER_IS_NULL,
                                        SyncOptions.SERIES,
                                        SyncOptions.ONCE,
                                        SyncOptions.RESUME_WITHIN,
                                        SyncOptions.RETRIES,
                                        SyncOptions.TIMEOUT,
                                        SyncOptions.DRY_RUN))
                        .toList(),
                source.scheme() + "://");
        if (options.isOn(CursorOptions.FOLLOW)) {
            throw LandfallException.usage(
                    source.scheme() + ":// is read whole, so it cannot " + CursorOptions.FOLLOW + ".");
        }
        return options;
    }
}
