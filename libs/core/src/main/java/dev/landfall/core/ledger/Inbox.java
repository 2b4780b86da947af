package dev.landfall.core.ledger;

import dev.landfall.core.row.Reject;
import dev.landfall.core.schema.TablePath;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * What the ledger holds on one stream, in the hands of a run. A partition has one position from which to read again, and
 * each table's lane in it has its own, since tables commit one by one. Every write checks that the run still has the
 * partition, and fails as transient if another has taken it.
 */
public interface Inbox {
    /** The lane under which a partition's own position is kept. */
    String ALL_LANES = "";

    /** The table under which rejects list the messages that could not be read. */
    TablePath UNREADABLE = new TablePath("_landfall", "unreadable");

    /** A message that waits for its table. */
    @SuppressWarnings("ArrayRecordComponent")
    record Parcel(String partition, String piece, byte[] bytes) {}

    /** A parked message, without its bytes. */
    record Parked(long id, String partition, String piece, long size) {}

    /** Makes a partition this run's, cutting off a run that has not left it. Returns each lane's next offset. */
    Map<String, Long> take(String partition);

    void leave(String partition);

    /** Records that everything before an offset has landed or been parked. */
    void advance(String partition, long next);

    void park(Receipt receipt, TablePath target, List<Parcel> parcels);

    /** The lanes that have parked messages, with how many. */
    Map<String, Long> parkedLanes(String partition);

    /** Oldest first. */
    List<Parked> parked(String lane);

    byte[] read(long parkedId);

    /** Removes parked messages that later ones have made pointless. */
    void discard(Receipt receipt);

    /** Records why a job's table, which the run has claimed, takes no rows for now. */
    void hold(TablePath target, Job job, String reason);

    /** Stores messages that could not be read. */
    void reject(Receipt receipt, List<Reject> rejects);

    /** Lets go of tables that the run has claimed, so that between two batches another can have them. */
    void release(Collection<TablePath> targets);
}
