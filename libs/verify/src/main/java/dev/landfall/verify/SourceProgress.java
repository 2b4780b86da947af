package dev.landfall.verify;

import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.Cursor;
import java.util.concurrent.atomic.LongAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Whether a source has gone on since its last sync. A cursor reads its newest rows again, which excuses a difference
 * among them only on a source that is being written to: on one that stands still they have all been loaded. Thread-safe.
 */
final class SourceProgress {
    private final int column;
    private final boolean readNothing;
    private final LongAccumulator landed = new LongAccumulator(Math::max, Long.MIN_VALUE);
    private final LongAccumulator toCome = new LongAccumulator(Math::max, Long.MIN_VALUE);

    SourceProgress(ComparedColumns layout, @Nullable Cursor cursor, boolean readNothing) {
        int index = cursor == null ? -1 : layout.schema().columnNames().indexOf(cursor.column());
        TypeKind.Family family =
                index < 0 ? null : layout.types().get(index).kind().family();
        this.column = family == TypeKind.Family.LONG || family == TypeKind.Family.DATE ? index : -1;
        this.readNothing = readNothing;
    }

    void landed(HashedRow row) {
        if (column >= 0) {
            landed.accumulate(row.ordinal(column));
        }
    }

    void toCome(HashedRow row) {
        if (column >= 0) {
            toCome.accumulate(row.ordinal(column));
        }
    }

    /** Taken to be so for a cursor that the target lacks, or whose values only the source can order. */
    boolean hasMoved() {
        if (column < 0) {
            return true;
        }
        return landed.get() == Long.MIN_VALUE ? readNothing : toCome.get() > landed.get();
    }
}
