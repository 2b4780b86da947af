package dev.landfall.engine.write;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.engine.report.RejectSummary;
import dev.landfall.engine.target.ManagedLoad;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.Run;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/**
 * A load that has begun: the ledger has an entry for it, and the target holds its rows where readers cannot see them.
 * The run that began the load ends it with {@link #publish} or {@link #fail}. A load that gets neither stays unfinished
 * in the ledger, and a later run resumes or {@linkplain #abandon abandons} it.
 */
public record StagedLoad(ManagedTarget target, Run run, ManagedLoad table, Load entry) {
    /**
     * Shows the staged rows to readers, unless there are too many rejects or the table would lose too many rows. A result
     * that is not published and has no failure means that the limit on rejects was passed.
     *
     * @param rows the staged columns, under the names by which rejects know them
     * @param staged what the splits counted
     * @param beforeCommit runs once the checks have passed
     */
    public CommitResult publish(
            TableSchema rows, RowCounts staged, RowLimit rejectLimit, ShrinkGuard guard, Runnable beforeCommit) {
        if (rejectLimit.passedBy(staged.rejected(), staged.read())) {
            return new CommitResult(false, staged);
        }
        Optional<LandfallException> refusal = guard.refusal(staged);
        if (refusal.isPresent()) {
            return new CommitResult(false, staged, refusal.get());
        }
        beforeCommit.run();
        // The table's own constraints can reject more rows during the commit, so the target is given the stricter
        // limit.
        long spare = guard.rejectsAllowed(staged);
        RowLimit stricter = spare < rejectLimit.left(RowCounts.NONE, staged.read())
                ? new RowLimit(BigDecimal.valueOf(spare), false)
                : rejectLimit;
        CommitResult result = table.publish(entry, rows, staged, stricter);
        RowCounts counts = result.counts();
        boolean refusedByGuard = !result.published()
                && result.failure() == null
                && counts.rejected() > spare
                && !rejectLimit.passedBy(counts.rejected(), counts.read());
        return refusedByGuard ? new CommitResult(false, counts, guard.tooFewRows(counts)) : result;
    }

    /** Ends the load unpublished and removes its rows. The ledger keeps the failure and the rejects for the user. */
    public void fail(Purpose purpose, RowCounts counts, LandfallException failure) {
        discard(target, run, entry.commitId());
        run.fail(entry.target(), purpose, entry, counts, failure);
    }

    /** The first few rejects. They come from the ledger, since other processes or the target itself may have found them. */
    public List<RejectSummary> firstRejects() {
        return RejectSummary.of(target.ledger().monitoring().firstRejects(entry.id(), RejectSummary.SHOWN));
    }

    /** Removes an unfinished load from both the target and the ledger. */
    public static void abandon(ManagedTarget target, Run run, CommitId id) {
        discard(target, run, id);
        run.forget(id.table(), id.number());
    }

    /**
     * Marks the load as not resumable before it removes the rows. If this process freezes between the two steps, no
     * later run can be filling the staging table that this one then drops.
     */
    private static void discard(ManagedTarget target, Run run, CommitId id) {
        run.barResume(id.table(), id.number());
        target.abort(id);
    }
}
