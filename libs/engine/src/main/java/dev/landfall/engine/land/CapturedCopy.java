package dev.landfall.engine.land;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Inbox;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.DataType;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Heading;
import java.util.Comparator;
import java.util.List;

/** Finds its way through a change log's parked messages, among which a table's changes go on while it is copied. */
final class CapturedCopy {
    private CapturedCopy() {}

    /** Where the copy that starts the list ends or is called off, or the list's size if that is yet to come. */
    static int end(List<Inbox.Parked> waiting) {
        int end = 1;
        while (end < waiting.size()
                && (Parcels.is(waiting.get(end), Arrival.Piece.MIDDLE)
                        || Parcels.is(waiting.get(end), Arrival.Piece.WHOLE))) {
            end++;
        }
        return end;
    }

    /** Moves the changes behind the pieces, keeping the order of both, and returns the pieces. */
    static List<Inbox.Parked> gather(List<Inbox.Parked> copy) {
        copy.sort(Comparator.comparing(message -> Parcels.is(message, Arrival.Piece.WHOLE)));
        return copy.stream()
                .filter(message -> !Parcels.is(message, Arrival.Piece.WHOLE))
                .toList();
    }

    /** The rows of a piece, which must be of the same copy as the last. */
    static RowBatch rows(Arrival piece, Heading last) {
        if (!piece.heading().origin().equals(last.origin())
                || !types(piece.heading()).equals(types(last))) {
            throw LandfallException.failed("Two sources send " + last.source() + " at once. Give each its own --name.");
        }
        return piece.rows();
    }

    private static List<DataType> types(Heading heading) {
        return heading.schema().columns().stream().map(Column::type).toList();
    }
}
