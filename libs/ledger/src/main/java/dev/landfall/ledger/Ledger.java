package dev.landfall.ledger;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.CommitId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The durable record of what has been loaded into a target: runs, loads, cursors, table names and rejects.
 *
 * <p>The planner reads {@link #table} to decide whether to load, resume or skip a table. A sync writes through the
 * {@link Run} that {@link #startRun} returns. Commands such as {@code status} and {@code rejects} use the listing
 * methods. A load is <em>published</em> once it has committed and readers can see its rows.
 *
 * <p>Reading never creates the ledger, so a target without one gives empty answers. Implementations are thread-safe.
 */
public interface Ledger {
    /** Records a new run, and creates the ledger if it does not exist. */
    Run startRun(String source);

    /** Reopens a run of this process after its connections were lost. */
    Run continueRun(long runId);

    /** Returns the target table of each source table for which Landfall chose the name. */
    Map<ChosenName, TablePath> tableNames();

    TableRecord table(TablePath target);

    /** Returns the job that owns each published table. */
    Map<TablePath, Job> owners();

    /** Returns a job's latest sync of a table, or nothing if the whole table has been replaced since. */
    Optional<TableRecord.Published> lastPublished(TablePath target, Job job);

    /**
     * Returns the fingerprints of the jobs that have published a table since it was last replaced whole, including the
     * job that replaced it.
     */
    Set<String> writers(TablePath target);

    /**
     * Returns whether a job has published a table under its {@link Job#once} key, and no job without such a key has
     * replaced the whole table since.
     */
    boolean publishedOnce(TablePath target, Job job);

    /**
     * Returns whether a job has published any rows in a table, with or without a {@link Job#once} key, and the whole
     * table has not been replaced since.
     */
    boolean publishedRows(TablePath target, Job job);

    ChangeLog changes();

    Monitoring monitoring();

    /**
     * Returns the queue with this id, through which a run offers splits to workers. The queue need not have been
     * opened.
     */
    SplitQueue dispatch(String id);

    /**
     * Returns the ids of the split queues that dead runs have left behind, and of those that belong to the given run.
     */
    List<String> abandonedDispatches(long ownRun);

    /** Returns a worker's side of the split queue with this id. */
    WorkerLease lease(String dispatch, int worker);

    /** Returns the tables for which streams have parked messages. */
    List<ParkedBacklog> backlogs();

    /** Returns each table's latest sync, in the order of the tables' names. */
    List<TableStatus> status();

    /** Passes the stored rejects to the consumer one at a time, by table and then by position. */
    void rejects(RejectQuery query, Consumer<StoredReject> each);

    /** Passes the rejects with these ids to the consumer, whatever their state. An unknown id is ignored. */
    void rejects(Collection<Long> ids, Consumer<StoredReject> each);

    /** Returns a sync that had rejects, or nothing if it was never published. */
    Optional<PublishedLoad> publishedLoad(long loadId);

    /** Returns, for each job, purpose and slice, the last load that changed a table's rows. */
    List<LastWrite> lastWrites(TablePath target);

    /**
     * Removes old history, but nothing that the present state needs.
     *
     * @param discard removes what a dead load has staged
     */
    Pruned prune(PruneRequest request, Consumer<CommitId> discard);
}
