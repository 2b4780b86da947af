package dev.landfall.core.ledger;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.source.SplitPlan;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run that is under way. The tables it claims are locked until it ends or its process dies. Every write checks that
 * the run still holds its table, so a run that lost one writes nothing more to it.
 */
public interface Run extends AutoCloseable {
    long id();

    /**
     * Locks all of the tables or none.
     *
     * @param names the names among them that Landfall chose, to be kept
     * @throws LandfallException {@code ALREADY_RUNNING}, naming the run that holds one
     */
    void claim(Collection<TablePath> targets, Map<SourceName, TablePath> names);

    /**
     * Records a load and its splits.
     *
     * @param fingerprint whatever must be unchanged for this load to be resumed
     */
    Load begin(TablePath target, Job job, String fingerprint, SplitPlan plan);

    /** Removes an unfinished load, with its rejects. */
    void forget(TablePath target, long loadId);

    /** Makes an unfinished load this run's. */
    Load resume(TablePath target, Job job, UnfinishedLoad unfinished);

    /** Records that a table's load, begun or not, ended unpublished. */
    void fail(TablePath target, Job job, @Nullable Load load, RowCounts counts, LandfallException failure);

    void finish(boolean succeeded);

    /** Lets go of the tables. */
    @Override
    void close();
}
