package dev.landfall.engine.feed;

import dev.landfall.core.row.RowBatch;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.throttle.Throttle;
import java.util.List;

/** Holds a feed back to its job's ceiling. */
record ThrottledOutlet(Outlet next, Throttle throttle) implements ForwardingOutlet {
    @Override
    public void send(Arrival arrival) {
        boolean divisible = arrival.piece() == Arrival.Piece.MIDDLE
                || (arrival.piece() == Arrival.Piece.WHOLE && arrival.heading().effect() == Heading.Effect.ROWS);
        for (RowBatch slice : divisible ? throttle.slices(arrival.rows()) : List.of(arrival.rows())) {
            throttle.await(slice, () -> false);
            next.send(new Arrival(arrival.heading(), arrival.piece(), slice, arrival.leftOut()));
        }
    }

    @Override
    public void passOver(RowBatch rows) {
        throttle.await(rows, () -> false);
    }
}
