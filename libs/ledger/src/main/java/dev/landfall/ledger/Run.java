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
 * A run that is under way, and the handle through which it writes to the ledger.
 *
 * <p>The engine first {@linkplain #claim claims} the target tables. For each table it then {@linkplain #begin begins} a
 * load or {@linkplain #adopt adopts} an interrupted one. The load's commit records its success, and {@link #fail}
 * records a failure. The engine calls {@link #finish} and {@link #close} last.
 *
 * <p>Claimed tables stay locked until the run ends or its process dies. Every write checks that the run still holds its
 * table, so a run that has lost a table writes nothing more to it.
 */
public interface Run extends AutoCloseable {
    long id();

    /**
     * Locks all of the tables or none.
     *
     * @param names the table names that Landfall chose, which the ledger stores for later runs
     * @throws LandfallException {@code ALREADY_RUNNING}, naming the run that holds one of the tables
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

    /** Prevents any run from resuming an unfinished load. */
    void barResume(TablePath target, long loadId);

    /**
     * Stops a table's loads from counting for {@link Ledger#publishedRows}, because their rows are gone.
     *
     * @param keysToo whether to forget the loads that have a {@link Job#once} key as well, so that they no longer count
     *     for {@link Ledger#publishedOnce} either
     */
    void forgetLoads(TablePath target, boolean keysToo);

    /**
     * Assigns an earlier run's load to this run. The load is either unfinished, or was published just before that run
     * died.
     */
    void adopt(TablePath target, long loadId);

    /** Records that a table was found up to date with nothing to load, and stores the position of the job's cursor. */
    void confirm(TablePath target, Job job, @Nullable String position);

    /** Replaces the statements that wait for the user's decision on a table. */
    void propose(TablePath target, List<String> ddl);

    /** Records that a table's load ended without being published. The load is null if it failed before it began. */
    void fail(TablePath target, Purpose purpose, @Nullable Load load, RowCounts counts, LandfallException failure);

    /** Returns a stream's offsets and parked messages. */
    OffsetStore offsetStore(String stream);

    /** Like {@link Monitoring#heartbeat}, but uses the session that holds the run's lock. Any thread may call this. */
    void heartbeat(boolean limitsRejects, @Nullable String problem);

    void finish(boolean succeeded);

    /** Releases the run's lock, and with it the claimed tables. */
    @Override
    void close();
}
