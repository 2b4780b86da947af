package dev.landfall.verify;

import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.Cursor;
import java.util.concurrent.atomic.LongAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a source has been written to since its last sync. A cursor reads its newest rows again, but that
 * excuses a difference among them only on a source that is being written to. On an idle source they have all been
 * loaded. Thread-safe.
 */
final class SourceProgress {
    private final int column;
    private final boolean readNothing;
    private final LongAccumulator loaded = new LongAccumulator(Math::max, Long.MIN_VALUE);
    private final LongAccumulator toCome = new LongAccumulator(Math::max, Long.MIN_VALUE);

    SourceProgress(ComparedColumns comparedColumns, @Nullable Cursor cursor, boolean readNothing) {
        int index = cursor == null ? -1 : comparedColumns.schema().columnNames().indexOf(cursor.column());
        TypeKind.Family family =
                index < 0 ? null : comparedColumns.types().get(index).kind().family();
        this.column = family == TypeKind.Family.LONG || family == TypeKind.Family.DATE ? index : -1;
        this.readNothing = readNothing;
    }

    void loaded(HashedRow row) {
        if (column >= 0) {
            loaded.accumulate(row.ordinal(column));
        }
    }

    void toCome(HashedRow row) {
        if (column >= 0) {
            toCome.accumulate(row.ordinal(column));
        }
    }

    /**
     * Returns whether the source has newer rows. That is assumed for a cursor that the target lacks, or whose values
     * only the source can order.
     */
    boolean hasMoved() {
        if (column < 0) {
            return true;
        }
        return loaded.get() == Long.MIN_VALUE ? readNothing : toCome.get() > loaded.get();
    }
}
