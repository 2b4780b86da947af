package dev.landfall.ledger;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.CommitId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** A target's ledger. Thread-safe. Reading never creates it: a target with none has empty answers. */
public interface Ledger {
    /** Records a new run, and creates the ledger if need be. */
    Run startRun(String source);

    /** Takes up a run of this process again after its connections were lost. */
    Run continueRun(long runId);

    /** The target that each source table was given when Landfall chose the name. */
    Map<ChosenName, TablePath> tableNames();

    TableRecord table(TablePath target);

    /** The job that each published table belongs to. */
    Map<TablePath, Job> owners();

    /** One job's latest sync of a table, unless all of the table has been replaced since. */
    Optional<TableRecord.Published> lastPublished(TablePath target, Job job);

    /** The fingerprints of the jobs that have published a table, from the one that last replaced all of it on. */
    Set<String> writers(TablePath target);

    /** Whether a job has published a table under its {@link Job#once} key, and no job without one has replaced it all since. */
    boolean publishedOnce(TablePath target, Job job);

    /** Whether a job has published any rows in a table, with a key or without, and no other has replaced it all since. */
    boolean publishedRows(TablePath target, Job job);

    ChangeLog changes();

    Monitoring monitoring();

    /** The run's side of a dispatch, which need not have been opened. */
    SplitQueue dispatch(String id);

    /** The ids of the dispatches that dead runs have left, and of those that this run has. */
    List<String> abandonedDispatches(long ownRun);

    /** A worker's side of a dispatch. */
    WorkerLease lease(String dispatch, int worker);

    /** The tables for which streams have parked messages. */
    List<ParkedBacklog> backlogs();

    /** Each table's latest sync, in the order of their names. */
    List<TableStatus> status();

    /** Hands over the stored rejects one at a time, by table and then by position. */
    void rejects(RejectQuery query, Consumer<StoredReject> each);

    /** Hands over those of these rejects that exist, whatever their state. */
    void rejects(Collection<Long> ids, Consumer<StoredReject> each);

    /** A sync that had rejects, unless it was never published. */
    Optional<PublishedLoad> publishedLoad(long loadId);

    /** The last load of each job, purpose and slice that changed a table's rows. */
    List<LastWrite> lastWrites(TablePath target);

    /**
     * Removes old history, but nothing that the present state needs.
     *
     * @param discard removes what a dead load has staged
     */
    Pruned prune(PruneRequest request, Consumer<CommitId> discard);
}
