package dev.landfall.engine.write;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.options.LoadOptions;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a load from replacing a table's rows with too few.
 *
 * @param emptying given the number of rows that the load writes, says why the table may not be left empty
 * @param before how many rows the load replaces; they need to be counted only if one of the next two is present
 * @param maxShrink the loss that the user accepts, whatever its cause
 * @param knownRejects without a {@code maxShrink}, the table loses rows only to this many rejects, which the last load
 *     had too; empty to allow any number
 */
public record ShrinkGuard(
        TablePath table,
        LongFunction<Optional<LandfallException>> emptying,
        long before,
        @Nullable RowLimit maxShrink,
        OptionalLong knownRejects) {
    /** The guard for a load that replaces nothing. */
    static ShrinkGuard none(TablePath table) {
        return new ShrinkGuard(table, written -> Optional.empty(), 0, null, OptionalLong.empty());
    }

    /** Says why a load with these counts may not be published, if it may not. */
    Optional<LandfallException> refusal(RowCounts staged) {
        return emptying.apply(staged.written())
                .or(() -> staged.rejected() > rejectsAllowed(staged)
                        ? Optional.of(tooFewRows(staged))
                        : Optional.empty());
    }

    /** How many rejects the load may have. The number is negative if the load is too short even without any. */
    long rejectsAllowed(RowCounts staged) {
        if (before == 0) {
            return Long.MAX_VALUE;
        }
        long growth = staged.read() - staged.filtered() - before;
        if (maxShrink != null) {
            return growth + maxShrink.left(RowCounts.NONE, before);
        }
        return knownRejects.isPresent() ? Math.max(knownRejects.getAsLong(), growth) : Long.MAX_VALUE;
    }

    LandfallException tooFewRows(RowCounts counts) {
        String loss = "%s would have %s rows in place of %s".formatted(table, counts.written(), before)
                + (counts.rejected() == 0 ? "" : ", with " + Plurals.counted(counts.rejected(), "reject"));
        return LandfallException.failed(
                maxShrink == null
                        ? "%s, so it was left as it is. Mend the source or the table, or let it lose them with %s."
                                .formatted(loss, LoadOptions.MAX_SHRINK)
                        : "%s, a loss of more than %s %s, so it was left as it is. Check the source, or raise the limit."
                                .formatted(loss, LoadOptions.MAX_SHRINK, maxShrink));
    }
}
