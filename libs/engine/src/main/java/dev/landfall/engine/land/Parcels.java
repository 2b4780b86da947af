package dev.landfall.engine.land;

import dev.landfall.core.ledger.Inbox;
import dev.landfall.core.row.Repacking;
import dev.landfall.core.row.RowBatch;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.ArrivalFormat;
import dev.landfall.engine.message.Heading;
import java.util.List;
import java.util.function.Consumer;

/** Messages in the form in which they are parked. */
final class Parcels {
    private Parcels() {}

    /** Whether two messages can land as one load. */
    static boolean joins(Arrival first, Arrival later) {
        return later.piece() == Arrival.Piece.WHOLE
                && first.heading().effect() == Heading.Effect.ROWS
                && first.heading().equals(later.heading());
    }

    /** One table's messages as they are parked. */
    static void of(List<Delivery.Rows> messages, Consumer<Inbox.Parcel> parcels) {
        for (int from = 0, to; from < messages.size(); from = to) {
            Delivery.Rows first = messages.get(from);
            Arrival arrival = first.arrival();
            to = from + 1;
            // Messages of one row each would repeat their heading in the ledger.
            while (to < messages.size()
                    && arrival.piece() == Arrival.Piece.WHOLE
                    && messages.get(to).partition().equals(first.partition())
                    && joins(arrival, messages.get(to).arrival())) {
                to++;
            }
            Consumer<RowBatch> parcel = rows -> parcels.accept(new Inbox.Parcel(
                    first.partition(),
                    arrival.piece().name(),
                    ArrivalFormat.write(new Arrival(arrival.heading(), arrival.piece(), rows))));
            if (to == from + 1) {
                parcel.accept(arrival.rows());
            } else {
                Repacking.repack(
                        arrival.heading().schema(),
                        messages.subList(from, to).stream()
                                .map(message -> message.arrival().rows()),
                        parcel);
            }
        }
    }

    static boolean is(Inbox.Parked message, Arrival.Piece piece) {
        return message.piece().equals(piece.name());
    }

    static Arrival read(Berth berth, Inbox.Parked message) {
        return ArrivalFormat.read(berth.inbox().read(message.id()));
    }
}
