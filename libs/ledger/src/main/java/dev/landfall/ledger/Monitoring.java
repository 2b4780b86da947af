package dev.landfall.ledger;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.schema.TablePath;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The part of the ledger that shows whether tables are current. Runs write heartbeats, marks and row counts here, and
 * {@code status --check} reads them.
 *
 * <p>Writing migrates the ledger to the current format. Reading does not, and gives empty answers for whatever an
 * earlier format lacks. Implementations are thread-safe.
 */
public interface Monitoring {
    /**
     * Records that a continuous run is alive.
     *
     * @param limitsRejects whether the user has set a limit on the run's rejects
     * @param problem why the run can move no rows at present, or null if it can
     */
    void heartbeat(long runId, boolean limitsRejects, @Nullable String problem);

    /** Returns the state of a run, or nothing if the run has been pruned. */
    Optional<ContinuousRun> run(long runId);

    /** Returns, for each stream's name, the runs that last read its partitions. */
    Map<String, List<Long>> streamRuns();

    /** Returns the marks that have not lapsed. */
    List<TableMark> marks();

    /** Marks each table with its detail, in place of any earlier mark of that kind. */
    void mark(TableMark.Kind kind, long runId, Map<TablePath, String> details);

    void unmark(TableMark.Kind kind, Collection<TablePath> tables);

    /**
     * Returns a table's last known row count, or {@link KnownRows#NONE} if a load other than a stream's has changed the
     * table since the count.
     */
    KnownRows knownRows(TablePath table);

    void keepKnownRows(Map<TablePath, KnownRows> tables);

    /** Returns the job that owns each published table. */
    Map<TablePath, Job> owners();

    /** Returns the source's address, as recorded by the run that last published a table. */
    Optional<String> lastSource(TablePath table);

    /** Like {@link Ledger#status}, but returns each table's latest sync that has ended. */
    List<TableStatus> lastEnded();

    /**
     * Returns, for each table, how long its oldest parked message has waited.
     *
     * @param piecesToo whether to count the pieces of a whole table, which are always parked until the last piece
     *     arrives
     */
    Map<TablePath, Duration> parkedFor(boolean piecesToo);

    /** Returns, for each table, the number of open rejects from published loads that had no limit on rejects. */
    Map<TablePath, Long> unlimitedRejects();

    /** Returns the first rejects of a load that are still open, in the order of their rows. */
    List<Reject> firstRejects(long loadId, int limit);
}
