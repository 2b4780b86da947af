package dev.landfall.engine.source;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Increment;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.engine.options.OptionRules;
import dev.landfall.formats.option.FormatOptions;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** What holds for every source of records. */
public final class RecordRules {

    /** The options that the engine itself obeys for such a source, beyond those of every sync. */
    private static final List<Option<?>> OF_A_RUN = List.of(
            WriteOptions.PRE_SQL,
            WriteOptions.POST_SQL,
            WriteOptions.MAX_SHRINK,
            WriteOptions.NO_CREATE,
            SyncOptions.SERIES,
            SyncOptions.ONCE,
            CursorOptions.INTERVAL,
            SyncOptions.RESUME_WITHIN,
            SyncOptions.RETRIES,
            SyncOptions.TIMEOUT,
            SyncOptions.DRY_RUN);

    private RecordRules() {}

    static Options settle(Options options, RecordConnector connector, Endpoint source) {
        OptionRules.refuseOthers(
                options,
                Stream.concat(connector.options().stream(), OF_A_RUN.stream()).toList(),
                source.scheme().equals(Endpoint.FILE) ? "files" : source.scheme() + "://");
        OptionRules.checkFollowing(options);
        MappingOptions.formats(options);
        return FormatOptions.withModelsTable(options);
    }

    /** Fails if nothing would take the place of something. An export that broke is likelier than a source that is empty. */
    public static void checkNotEmptying(
            Increment increment, SplitPlan splits, Options options, BooleanSupplier loaded) {
        if (increment.scope() == Increment.Scope.WHOLE
                && splits.estimatedRows() == 0
                && !options.isOn(WriteOptions.ALLOW_EMPTY)
                && loaded.getAsBoolean()) {
            throw LandfallException.failed(
                    "The source has no records for %s, so its table was left as it is. To empty the table, give %s."
                            .formatted(increment.schema().path(), WriteOptions.ALLOW_EMPTY));
        }
    }

    /** The increment's model, with the key that the user has named. */
    public static TableSchema keyed(TableSchema source, Options options) {
        return !options.has(SyncOptions.KEY)
                ? source
                : source.withKey(options.all(SyncOptions.KEY).stream()
                        .map(typed -> source.resolve(typed, SyncOptions.KEY.toString())
                                .name())
                        .toList());
    }
}
