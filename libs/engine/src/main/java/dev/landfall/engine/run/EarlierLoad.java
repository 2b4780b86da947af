package dev.landfall.engine.run;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.engine.plan.Assignment;
import dev.landfall.engine.plan.Resumption;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.TableRecord;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A load that has done a table's work already, so that loading the table again would double its rows.
 *
 * @param counts null if an earlier command made the load, since this run then does not report its rows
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
            // The commit succeeded, although its answer was lost.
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
        // When polling, the last load is this run's own. Files have a position, which tells what is still to be
        // loaded.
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
                options.has(RunOptions.SERIES) && options.is(WriteOptions.MODE, WriteOptions.Mode.APPEND);
        if ((options.has(SyncOptions.ONCE) || options.has(RunOptions.SERIES))
                && target.describe(table).isEmpty()) {
            run.forgetLoads(table, true);
        } else if (appendsInSeries && target.countRows(table, 1).orElse(1) == 0) {
            // A once key is remembered after its rows are gone, since another program may empty the table as it takes
            // the rows.
            run.forgetLoads(table, false);
        }
        return (options.has(SyncOptions.ONCE) && target.ledger().publishedOnce(table, assignment.job()))
                || (options.isOn(JobOptions.APPENDS_ONCE) && target.ledger().publishedRows(table, assignment.job()));
    }
}
