package dev.landfall.engine.run;

import dev.landfall.connector.option.JobOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.plan.Assignment;
import dev.landfall.engine.plan.Resumption;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.TableRecord;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A load that has done a table's work already, so that doing it again would double its rows.
 *
 * @param counts null if it is an earlier command's, whose rows this run does not report
 */
record EarlierLoad(@Nullable RowCounts counts, List<String> notes) {

    /** @param polling whether the run loads the table again and again */
    static Optional<EarlierLoad> find(
            Options options,
            Assignment assignment,
            TableRecord record,
            ManagedTarget target,
            Run run,
            boolean polling) {
        TableRecord.Published published = record.published();
        if (published != null && published.runId() == run.id() && !polling) {
            // The commit went through, though word of it never came back.
            return Optional.of(new EarlierLoad(published.counts(), List.of()));
        }
        if (target.isWrittenWhole(assignment.target())) {
            // Writing such a table again doubles nothing.
            return Optional.empty();
        }
        if (wasLoadedOnce(options, assignment, target, run)) {
            return Optional.of(new EarlierLoad(
                    null,
                    List.of("Loaded before, and not again. To load it again, give " + SyncOptions.ONCE
                            + " a new key.")));
        }
        // A poll's last load is its own run's; and files have a position, which tells what is still to be loaded.
        boolean mayRepeat = published != null
                && !polling
                && !published.model().columnNames().containsKey(ControlColumns.SOURCE_FILE.name());
        TableRecord.Published appended =
                !mayRepeat ? null : Resumption.appendedBeforeDying(options, assignment, target);
        if (appended == null) {
            return Optional.empty();
        }
        run.adopt(assignment.target(), appended.loadId());
        return Optional.of(new EarlierLoad(
                appended.counts(), List.of("Appended by the run that was interrupted, and not again.")));
    }

    private static boolean wasLoadedOnce(Options options, Assignment assignment, ManagedTarget target, Run run) {
        TablePath table = assignment.target();
        boolean appendsInSeries =
                options.has(SyncOptions.SERIES) && options.is(WriteOptions.MODE, WriteOptions.Mode.APPEND);
        if ((options.has(SyncOptions.ONCE) || options.has(SyncOptions.SERIES))
                && target.describe(table).isEmpty()) {
            run.forgetLoads(table, true);
        } else if (appendsInSeries && target.countRows(table, 1).orElse(1) == 0) {
            // A key outlasts its rows, since a table may be emptied to hand them on.
            run.forgetLoads(table, false);
        }
        return (options.has(SyncOptions.ONCE) && target.ledger().publishedOnce(table, assignment.job()))
                || (options.isOn(JobOptions.APPENDS_ONCE) && target.ledger().publishedRows(table, assignment.job()));
    }
}
