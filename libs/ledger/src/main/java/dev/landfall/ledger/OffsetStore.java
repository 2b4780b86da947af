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
 * What the ledger holds on one stream, in the hands of a run. A partition has one position from which to read again, and
 * each table's lane in it has its own, since tables commit one by one. Every write checks that the run still has the
 * partition, and fails as transient if another has taken it.
 */
public interface OffsetStore {
    /** The lane under which a partition's own position is kept. */
    String ALL_TABLES = "";

    /** The table under which rejects list the rows of parked messages that an operator has given up. */
    TablePath DISCARDED = new TablePath("_landfall", "discarded");

    /** A message that waits for its table. */
    @SuppressWarnings("ArrayRecordComponent")
    record PendingMessage(String partition, String piece, byte[] bytes) {}

    /** A parked message, without its bytes. */
    record Parked(long id, String partition, String piece, long size) {}

    /** Makes a partition this run's, cutting off a run that has not left it. Returns each lane's next offset. */
    Map<String, Long> take(String partition);

    /**
     * Makes a partition this run's, unless another process has it.
     *
     * @param earlier this process's runs before, which are cut off; with any, a partition that was lost stays lost
     * @throws LandfallException {@code ALREADY_RUNNING}, naming the run that has it
     */
    void claim(String partition, Set<Long> earlier);

    void leave(String partition);

    /**
     * Shows readers the stream's new tables whose first load was cut short after its commit. Taking a partition does so
     * too, as does claiming such a table, which alone tells of anything that stands in the way.
     */
    void showNewTables();

    /** Records that everything before an offset has landed or been parked. */
    void advance(String partition, long next);

    /** Goes back to an offset, for a partition that has lost its latest messages and will use their offsets again. */
    void rewind(String partition, long next);

    /** Gives a partition the parked messages of earlier ones that no longer exist. */
    void inherit(String partition, Predicate<String> gone);

    /**
     * Records how lately the stream's tables were up to date, but for those that are held or being written.
     *
     * @param asOf that time for a table, which is named as {@link SourceName} prints it; nothing where it is not known
     */
    void confirm(Function<String, Optional<Instant>> asOf);

    /** Like {@link #confirm}, for times that came in the source's heartbeats. Those tables are marked as heard from. */
    void confirmHeard(Function<String, Optional<Instant>> asOf);

    /** Records how the stream is doing, with the rows a second of the tables that have had some. See {@link StreamRate}. */
    void beat(Map<TablePath, Double> rates, @Nullable Duration lag, @Nullable Long backlog, @Nullable Long retained);

    /** Takes the messages that one transaction parks. */
    interface Parking {
        /** Parks a message. For as long as it is expected to wait, {@code status} does not count it as parked. */
        void park(String tableKey, TablePath target, PendingMessage pendingMessage, Duration expectedWait);
    }

    void park(Offsets offsets, Consumer<Parking> messages);

    /** The checkpoint that a receipt last carried under a name. */
    Optional<String> checkpoint(String name);

    /** The lanes that have parked messages, with how many. */
    Map<String, Long> parkedTables(String partition);

    /** Oldest first. */
    List<Parked> parked(String tableKey);

    byte[] read(long parkedId);

    /** Removes parked messages that later ones have made pointless. */
    void discard(Offsets offsets);

    /** Turns parked messages into rejects under {@link #DISCARDED}, whoever reads their partitions. Returns how many. */
    long giveUp(List<Long> parkedIds, Function<byte[], List<Reject>> rejects);

    /**
     * Runs a message's DDL on a table that the run has claimed, and records it.
     *
     * @param model the table's from then on; null to leave it as it is
     */
    void alter(Offsets offsets, TablePath target, List<String> ddl, @Nullable TableModel model);

    /**
     * Renames tables that the run has claimed under both names, and has their entries follow.
     *
     * @param ddl those of the moves' statements that have yet to be run
     */
    void move(Offsets offsets, List<TableRename> moves, List<String> ddl);

    /** Records why a job's table, which the run has claimed, takes no rows for now. */
    void hold(TablePath target, Job job, String reason);

    /** Forgets that the stream has held a table, from which nothing more will come. */
    void forgetHold(TablePath target);

    /** Hands over the keys of a table's open rejects that came after the one with this id, and returns the last one's id. */
    long openRejects(TablePath target, long afterId, Consumer<String> keys);

    /**
     * Makes obsolete the rejects whose rows a table's latest load has changed since.
     *
     * @param lastPositions for each key, where its last change was in that load
     */
    void overtake(TablePath target, Map<String, Long> lastPositions);

    /** Stores messages that could not be read. */
    void reject(Offsets offsets, List<Reject> rejects);

    /** Lets go of tables that the run has claimed, so that between two batches another can have them. */
    void release(Collection<TablePath> targets);
}
