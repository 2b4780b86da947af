package dev.landfall.engine.sink;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.target.Rolling;
import dev.landfall.engine.plan.SinkPlanner;
import dev.landfall.ledger.OffsetStore;
import dev.landfall.messages.UnreadableMessage;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one table's parked messages are to land, for a target that wants {@linkplain Rolling few and large
 * commits}. Once either limit is reached, all messages that are parked by then are due, and later ones start anew.
 */
final class Gathering {
    /** The time that {@code status} allows for the commit of gathered rows, before it calls them late. */
    private static final Duration COMMIT_ALLOWANCE = Duration.ofMinutes(1);

    private final Rolling rolling;
    private @Nullable Long since;
    private long bytes;
    private boolean urgent;

    /** The id of the last message that is due. */
    private long dueThrough;

    private boolean overdue;

    Gathering(Rolling rolling) {
        this.rolling = rolling;
    }

    /** How long a message may stay parked with nothing amiss. */
    Duration longestWait() {
        return rolling.age().plus(COMMIT_ALLOWANCE);
    }

    /**
     * Counts a message that has been parked. An edit does not wait, and neither does a whole table.
     *
     * @param header that of this message, or of an earlier one of the same transaction
     */
    void add(BatchHeader header, OffsetStore.PendingMessage message) {
        since = requireNonNullElse(since, System.nanoTime());
        bytes += message.bytes().length;
        ChangeBatch.Piece piece = ChangeBatch.Piece.valueOf(message.piece());
        boolean whole = header.captured() != null || header.effect() == BatchHeader.Effect.SNAPSHOT;
        urgent |= piece == ChangeBatch.Piece.EDIT
                || (piece == ChangeBatch.Piece.LAST && whole)
                || UnreadableMessage.isSource(header.source());
    }

    /** Makes all messages due that are parked now. */
    void hurry() {
        urgent = true;
    }

    boolean isDue() {
        return overdue || isFull();
    }

    private boolean isFull() {
        return urgent
                || bytes >= rolling.bytes()
                || (since != null && Duration.ofNanos(System.nanoTime() - since).compareTo(rolling.age()) >= 0);
    }

    /** Begins a turn of landing the table's parked messages, which are given oldest first. */
    void beginTurn(List<OffsetStore.Parked> waiting) {
        if (isFull()) {
            dueThrough = waiting.isEmpty() ? 0 : waiting.get(waiting.size() - 1).id();
            since = null;
            bytes = 0;
            urgent = false;
        }
    }

    /** Whether the first of the messages that are left is due. */
    boolean hasDue(List<OffsetStore.Parked> waiting) {
        overdue = !waiting.isEmpty() && waiting.get(0).id() <= dueThrough;
        return overdue;
    }

    /**
     * How many of the first messages can land as one load that adds to the table. They are whole messages and complete
     * runs of pieces, which all have one load header.
     */
    int joinable(SinkSession session, List<OffsetStore.Parked> waiting) {
        SinkPlanner planner = session.planner();
        BatchHeader first = null;
        int count = 0;
        while (count < waiting.size() && waiting.get(count).id() <= dueThrough) {
            ChangeBatch message = PendingMessages.read(session, waiting.get(count));
            BatchHeader header = planner.loadHeader(message.header());
            first = requireNonNullElse(first, header);
            boolean adds = header.superseded().isEmpty()
                    && (header.effect() == BatchHeader.Effect.ROWS || planner.filtersOverlap(header));
            int end = message.piece() == ChangeBatch.Piece.WHOLE
                    ? count + 1
                    : header.captured() == null ? endOfPieces(waiting, count) : count;
            if (!adds || !header.equals(first) || end == count) {
                break;
            }
            count = end;
        }
        return count;
    }

    /** The index after the run of pieces that starts at an index; or that index itself, if no complete run starts there. */
    private static int endOfPieces(List<OffsetStore.Parked> waiting, int start) {
        int end = start + 1;
        while (end < waiting.size() && PendingMessages.is(waiting.get(end), ChangeBatch.Piece.MIDDLE)) {
            end++;
        }
        boolean complete = PendingMessages.is(waiting.get(start), ChangeBatch.Piece.FIRST)
                && end < waiting.size()
                && PendingMessages.is(waiting.get(end), ChangeBatch.Piece.LAST);
        return complete ? end + 1 : start;
    }
}
