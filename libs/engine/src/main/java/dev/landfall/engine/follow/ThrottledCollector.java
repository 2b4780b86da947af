package dev.landfall.engine.follow;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.engine.throttle.Throttle;
import java.util.List;

/** Makes a change source wait, so that it stays within the job's rate limit. */
record ThrottledCollector(Collector next, Throttle throttle) implements ForwardingCollector {
    @Override
    public void send(ChangeBatch changeBatch) {
        boolean divisible = changeBatch.piece() == ChangeBatch.Piece.MIDDLE
                || (changeBatch.piece() == ChangeBatch.Piece.WHOLE
                        && changeBatch.header().effect() == BatchHeader.Effect.ROWS);
        for (RowBatch slice : divisible ? throttle.slices(changeBatch.rows()) : List.of(changeBatch.rows())) {
            throttle.await(slice, () -> false);
            next.send(new ChangeBatch(changeBatch.header(), changeBatch.piece(), slice, changeBatch.leftOut()));
        }
    }

    @Override
    public void countUnsent(RowBatch rows) {
        throttle.await(rows, () -> false);
    }
}
