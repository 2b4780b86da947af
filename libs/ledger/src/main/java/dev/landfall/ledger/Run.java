package dev.landfall.ledger;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.SplitPlan;
import java.util.Collection;
import java.util.List;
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
    void claim(Collection<TablePath> targets, Map<ChosenName, TablePath> names);

    /**
     * Records a load and its splits.
     *
     * @param fingerprint whatever must be unchanged for this load to be resumed
     */
    Load begin(TablePath target, Purpose purpose, String fingerprint, SplitPlan plan);

    /** Removes an unfinished load, with its rejects. */
    void forget(TablePath target, long loadId);

    /** Sees to it that no run will resume an unfinished load. */
    void barResume(TablePath target, long loadId);

    /**
     * Keeps a table's loads from counting for {@link Ledger#publishedRows}, since their rows are gone.
     *
     * @param keysToo whether to forget the loads that have a key as well, also for {@link Ledger#publishedOnce}
     */
    void forgetLoads(TablePath target, boolean keysToo);

    /** Makes an earlier run's load this run's, whether it is unfinished or was published just before that run died. */
    void adopt(TablePath target, long loadId);

    /** Records that a table was found up to date with nothing to load, and where the job's cursor stands. */
    void confirm(TablePath target, Job job, @Nullable String position);

    /** Makes these the statements that wait for a decision on a table. */
    void propose(TablePath target, List<String> ddl);

    /** Records that a table's load, begun or not, ended unpublished. */
    void fail(TablePath target, Purpose purpose, @Nullable Load load, RowCounts counts, LandfallException failure);

    /** A stream's positions and parked messages. */
    OffsetStore offsetStore(String stream);

    /** Like {@link Monitoring#beat}, on the session that holds the run's lock. Any thread may call this. */
    void beat(boolean limitsRejects, @Nullable String trouble);

    void finish(boolean succeeded);

    /** Lets go of the tables. */
    @Override
    void close();
}
