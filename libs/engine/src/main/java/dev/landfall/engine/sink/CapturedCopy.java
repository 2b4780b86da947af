package dev.landfall.engine.sink;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.ledger.OffsetStore;
import java.util.Comparator;
import java.util.List;

/**
 * Picks the pieces of a captured table's copy out of its parked messages. The table's changes go on during the copy, so
 * they lie between the pieces.
 */
final class CapturedCopy {
    private CapturedCopy() {}

    /**
     * For a list that starts with a copy, returns the index at which the copy ends or is cancelled. Returns the list's
     * size if neither has happened yet.
     */
    static int end(List<OffsetStore.Parked> waiting) {
        int end = 1;
        while (end < waiting.size()
                && (PendingMessages.is(waiting.get(end), ChangeBatch.Piece.MIDDLE)
                        || PendingMessages.is(waiting.get(end), ChangeBatch.Piece.WHOLE))) {
            end++;
        }
        return end;
    }

    /** Moves the changes behind the pieces, keeping the order of both, and returns the pieces. */
    static List<OffsetStore.Parked> gather(List<OffsetStore.Parked> copy) {
        copy.sort(Comparator.comparing(message -> PendingMessages.is(message, ChangeBatch.Piece.WHOLE)));
        return copy.stream()
                .filter(message -> !PendingMessages.is(message, ChangeBatch.Piece.WHOLE))
                .toList();
    }

    /** A piece under the header of the last, which must be of the same copy. */
    static ChangeBatch underLast(ChangeBatch piece, BatchHeader last) {
        if (!piece.header().origin().equals(last.origin())
                || !types(piece.header()).equals(types(last))) {
            throw LandfallException.failed("Two sources send " + last.source() + " at once. Give each its own --name.");
        }
        return new ChangeBatch(last, piece.piece(), piece.rows());
    }

    private static List<DataType> types(BatchHeader header) {
        return header.schema().columns().stream().map(Column::type).toList();
    }
}
