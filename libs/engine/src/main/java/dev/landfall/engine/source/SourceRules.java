package dev.landfall.engine.source;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.source.SourceCapabilities;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.engine.options.OptionRules;
import dev.landfall.formats.option.FormatOptions;
import java.util.ArrayList;
import java.util.List;

/** Decides from a source's capabilities which options a sync may have, and refuses those that would be ignored. */
final class SourceRules {
    /** The options that the engine obeys in any run that ends, beyond those that every sync takes. */
    private static final List<Option<?>> OF_ANY_RUN = List.of(
            WriteOptions.PRE_SQL,
            WriteOptions.POST_SQL,
            WriteOptions.MAX_SHRINK,
            WriteOptions.NO_CREATE,
            SyncOptions.SERIES,
            SyncOptions.ONCE,
            SyncOptions.RESUME_WITHIN,
            SyncOptions.RETRIES,
            SyncOptions.TIMEOUT,
            SyncOptions.DRY_RUN);

    /** Those that it obeys for a source whose tables and columns are known before a row is read. */
    private static final List<Option<?>> OF_KNOWN_TABLES = List.of(
            SyncOptions.TABLE,
            WriteOptions.ALLOW_EMPTY,
            WriteOptions.NO_OWNER,
            WriteOptions.ON_DUPLICATE,
            WriteOptions.EMPTY_NUMBER_IS_NULL,
            MappingOptions.LOOSE_TEXT,
            MappingOptions.LOCAL_ZONE);

    /** Those that it obeys for a source that can be read by a cursor column. */
    private static final List<Option<?>> OF_A_CURSOR =
            List.of(CursorOptions.CURSOR, CursorOptions.START_FROM, CursorOptions.LOOK_BACK, CursorOptions.INTERVAL);

    private SourceRules() {}

    /** Returns the options together with what they imply. */
    static Options settle(Options options, SourceConnector connector, Endpoint source) {
        SourceCapabilities capabilities = connector.capabilities();
        if (capabilities.has(Feature.SQL)) {
            return OptionRules.settle(options);
        }
        List<Option<?>> taken = new ArrayList<>(connector.options());
        taken.addAll(OF_ANY_RUN);
        taken.addAll(capabilities.has(Feature.OWN_POSITION) ? List.of(CursorOptions.INTERVAL) : OF_KNOWN_TABLES);
        if (capabilities.has(Feature.CURSOR)) {
            taken.addAll(OF_A_CURSOR);
        }
        OptionRules.refuseOthers(
                options, taken, source.scheme().equals(Endpoint.FILE) ? "files" : source.scheme() + "://");
        if (capabilities.has(Feature.OWN_POSITION)) {
            OptionRules.checkFollowing(options);
            MappingOptions.formats(options);
            return FormatOptions.withModelsTable(options);
        } else if (capabilities.has(Feature.CURSOR)) {
            return OptionRules.settle(options);
        } else if (options.isOn(CursorOptions.FOLLOW)) {
            throw LandfallException.usage(
                    source.scheme() + ":// is read whole, so it cannot " + CursorOptions.FOLLOW + ".");
        }
        return options;
    }
}
