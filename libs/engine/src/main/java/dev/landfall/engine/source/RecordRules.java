package dev.landfall.engine.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.SplitPlan;
import java.util.function.BooleanSupplier;

/** What holds for every source of records. */
public final class RecordRules {

    private RecordRules() {}

    /** Fails if nothing would take the place of something. An export that broke is likelier than a source that is empty. */
    public static void checkNotEmptying(Scan increment, SplitPlan splits, Options options, BooleanSupplier loaded) {
        if (increment.scope() == Scan.Scope.WHOLE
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
