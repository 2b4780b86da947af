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
 * The part of the ledger that tells whether tables are current. Thread-safe. Writing brings the ledger up to the current
 * format; reading does not, and has empty answers for what an earlier format lacks.
 */
public interface Monitoring {
    /**
     * Records that a continuous run is alive.
     *
     * @param limitsRejects whether the user has said how many rejects it may have
     * @param trouble why it can move no rows for now
     */
    void beat(long runId, boolean limitsRejects, @Nullable String trouble);

    /** Nothing if the run has been pruned. */
    Optional<ContinuousRun> run(long runId);

    /** For each stream, by its name, the runs that last read its partitions. */
    Map<String, List<Long>> streamRuns();

    /** The marks that have not lapsed. */
    List<TableMark> marks();

    /** Marks each table with its detail, in place of any earlier mark of that kind. */
    void mark(TableMark.Kind kind, long runId, Map<TablePath, String> details);

    void unmark(TableMark.Kind kind, Collection<TablePath> tables);

    /** {@link KnownRows#NONE} if a load that is no stream's has changed the table since its rows were counted. */
    KnownRows knownRows(TablePath table);

    void keepKnownRows(Map<TablePath, KnownRows> tables);

    /** The job that owns each table that has been published. */
    Map<TablePath, Job> owners();

    /** The source's address as the run recorded it that last published a table. */
    Optional<String> lastSource(TablePath table);

    /** Like {@link Ledger#status}, but of each table's latest sync that has ended. */
    List<TableStatus> lastEnded();

    /**
     * For each table, how long its oldest parked message has waited.
     *
     * @param piecesToo whether the pieces of a whole table count, which are parked until the last has come
     */
    Map<TablePath, Duration> parkedFor(boolean piecesToo);

    /** For each table, the open rejects of published loads that had no limit on them. */
    Map<TablePath, Long> unlimitedRejects();

    /** The first rejects of a load that are still open, in the order of their rows. */
    List<Reject> firstRejects(long loadId, int limit);
}
