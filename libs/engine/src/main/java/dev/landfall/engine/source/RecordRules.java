package dev.landfall.engine.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.SplitPlan;
import java.util.function.BooleanSupplier;

/** Rules for sources that keep their own position, which apply both to a sync and to a stream. */
public final class RecordRules {

    private RecordRules() {}

    /**
     * Fails if an empty scan would replace a table that has rows. A broken export is more likely than a source that is
     * really empty.
     *
     * @param loaded tells whether the table has rows
     */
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

    /** Gives a scan's schema the key that the user has named. */
    public static TableSchema keyed(TableSchema source, Options options) {
        return Selection.ALL.withKey(options.all(SyncOptions.KEY)).keyed(source);
    }
}
