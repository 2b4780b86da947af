package dev.landfall.engine.sink;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.plan.EmptyReplacement;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.plan.SinkPlanner;
import dev.landfall.engine.target.ManagedLoad;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.TableRecord;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a reading from replacing a table's good rows with fewer.
 *
 * @param before the rows that the reading replaces
 * @param knownRejects those of the last reading, whose rows the table lacks already
 * @param limit the loss that the user accepts, whatever its cause
 */
record ShrinkGuard(
        TablePath table,
        long before,
        long knownRejects,
        @Nullable RowLimit limit) {
    static ShrinkGuard of(SinkSession session, SinkPlanner.Plan plan) {
        ManagedLoad table = plan.table();
        TablePath path = table.staged().path();
        // A change log goes on from its copy, so there would be no later reading to wait for.
        long before = Jobs.isCapture(plan.sync().job()) ? 0 : table.rowsToReplace();
        TableRecord.Published last =
                before == 0 ? null : session.target().ledger().table(path).published();
        return new ShrinkGuard(
                path,
                before,
                last == null ? 0 : last.counts().rejected(),
                session.planner().maxShrink().orElse(null));
    }

    /** Negative if the reading is too short even with none. */
    long rejectsAllowed(long read) {
        if (limit == null) {
            return Math.max(knownRejects, read - before);
        }
        BigDecimal loss = limit.percentage()
                ? limit.amount().multiply(BigDecimal.valueOf(before)).movePointLeft(2)
                : limit.amount();
        return read - before + loss.longValue();
    }

    /** See {@link EmptyReplacement}. Once a table is a capture's own, a copy of nothing stands for changes that were really made. */
    Optional<LandfallException> ofEmptying(
            Options options, SinkSession session, SinkPlanner.Plan plan, RowCounts counts) {
        Job job = plan.sync().job();
        if (!Jobs.isCapture(job) || plan.sync().replaced() == null) {
            return EmptyReplacement.refusal(options, table, counts.written(), () -> before);
        }
        return EmptyReplacement.refusal(options, table, counts.written(), () -> {
            TableRecord.Published last = session.target().ledger().table(table).published();
            return last != null && last.job().equals(job.fingerprint())
                    ? 0
                    : session.target()
                            .countRows(table, EmptyReplacement.LEAST_ROWS)
                            .orElse(0);
        });
    }

    LandfallException refusal(RowCounts counts) {
        return LandfallException.failed(
                "%s would have %s rows in place of %s, with %s, so it was left as it is. Mend the source or the table, or let it lose them with %s%s."
                        .formatted(
                                table,
                                counts.written(),
                                before,
                                Plurals.counted(counts.rejected(), "reject"),
                                limit == null ? "" : "a higher ",
                                WriteOptions.MAX_SHRINK));
    }
}
