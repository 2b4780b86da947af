package dev.landfall.ledger;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A stream's offsets and parked messages in the ledger, as one run sees them.
 *
 * <p>A stream's sink first takes or claims each partition, which tells it where to resume. The offsets of messages that
 * are loaded commit with their rows (see {@link Offsets}). A message that cannot be loaded yet is parked here, so that
 * the stream's other tables can go on.
 *
 * <p>A partition has one offset from which to read again. Each table also has its own offset in the partition, because
 * tables commit one by one. Every write checks that the run still has the partition, and fails with a transient error
 * if another run has taken it.
 */
public interface OffsetStore {
    /** The table key under which a partition's own offset is stored. */
    String ALL_TABLES = "";

    /** The table under which rejects list the rows of parked messages that an operator has given up. */
    TablePath DISCARDED = new TablePath("_landfall", "discarded");

    /** A message that is about to be parked, because its table cannot take it yet. */
    @SuppressWarnings("ArrayRecordComponent")
    record PendingMessage(String partition, String piece, byte[] bytes) {}

    /** A parked message, without its bytes. */
    record Parked(long id, String partition, String piece, long size) {}

    /**
     * Assigns a partition to this run, and ends the sessions of a run that still has it. Returns the next offset for
     * each table key.
     */
    Map<String, Long> take(String partition);

    /**
     * Assigns a partition to this run, unless another process has it.
     *
     * @param earlier the earlier runs of this process, whose sessions are ended. If there are any, a partition that
     *     another process has taken in the meantime is not taken back.
     * @throws LandfallException {@code ALREADY_RUNNING}, naming the run that has the partition
     */
    void claim(String partition, Set<Long> earlier);

    void leave(String partition);

    /**
     * Makes visible the stream's new tables whose first load was interrupted after its commit. Taking a partition does
     * the same. So does claiming such a table, and only that reports an error that stands in the way.
     */
    void showNewTables();

    /** Records that every message before an offset has been committed or parked. */
    void advance(String partition, long next);

    /** Goes back to an offset, for a partition that has lost its latest messages and will use their offsets again. */
    void rewind(String partition, long next);

    /** Moves to a partition the parked messages of earlier partitions that no longer exist. */
    void inherit(String partition, Predicate<String> gone);

    /**
     * Records when the stream's tables were last up to date. Tables that are held or being written are left out.
     *
     * @param asOf gives that time, if it is known, for a table's name as {@link SourceName} prints it
     */
    void confirm(Function<String, Optional<Instant>> asOf);

    /** Like {@link #confirm}, for times that came in the source's heartbeats. Those tables are marked as heard from. */
    void confirmHeard(Function<String, Optional<Instant>> asOf);

    /**
     * Records the stream's lag and backlog, and the rows per second of the tables that received rows. See
     * {@link StreamRate}.
     */
    void heartbeat(
            Map<TablePath, Double> rates, @Nullable Duration lag, @Nullable Long backlog, @Nullable Long retained);

    /** Takes the messages that one transaction parks. */
    interface Parking {
        /** Parks a message. For as long as it is expected to wait, {@code status} does not count it as parked. */
        void park(String tableKey, TablePath target, PendingMessage pendingMessage, Duration expectedWait);
    }

    void park(Offsets offsets, Consumer<Parking> messages);

    /** Returns the checkpoint that was last committed under a name. */
    Optional<String> checkpoint(String name);

    /** Returns the number of parked messages for each table key that has any. */
    Map<String, Long> parkedTables(String partition);

    /** Returns a table's parked messages, oldest first. */
    List<Parked> parked(String tableKey);

    byte[] read(long parkedId);

    /** Removes parked messages that later messages have superseded. */
    void discard(Offsets offsets);

    /**
     * Turns parked messages into rejects under {@link #DISCARDED}, whichever run reads their partitions. Returns the
     * number of rejects.
     */
    long giveUp(List<Long> parkedIds, Function<byte[], List<Reject>> rejects);

    /**
     * Runs a message's DDL on a table that the run has claimed, and records it.
     *
     * @param model the table's model from then on, or null to leave the model as it is
     */
    void alter(Offsets offsets, TablePath target, List<String> ddl, @Nullable TableModel model);

    /**
     * Renames tables that the run has claimed under both names, and moves their ledger entries to the new names.
     *
     * @param ddl the statements of the renames that have not been run yet
     */
    void move(Offsets offsets, List<TableRename> moves, List<String> ddl);

    /** Records why a job's table, which the run has claimed, takes no rows for now. */
    void hold(TablePath target, Job job, String reason);

    /** Forgets that the stream has held a table, from which nothing more will come. */
    void forgetHold(TablePath target);

    /**
     * Passes on the keys of a table's open rejects that came after the reject with this id, and returns the id of the
     * last.
     */
    long openRejects(TablePath target, long afterId, Consumer<String> keys);

    /**
     * Makes obsolete the rejects whose rows a table's latest load has changed since.
     *
     * @param lastPositions for each key, the position of its last change in that load
     */
    void overtake(TablePath target, Map<String, Long> lastPositions);

    /** Stores messages that could not be read. */
    void reject(Offsets offsets, List<Reject> rejects);

    /** Releases tables that the run has claimed, so that another run can claim them between two batches. */
    void release(Collection<TablePath> targets);
}
