package dev.landfall.engine.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Captured;
import dev.landfall.engine.message.Heading;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class OpenTransactionTest {
    private final AtomicLong clock = new AtomicLong();
    private final OpenTransaction open = new OpenTransaction(clock::get);

    @Test
    void aLongPollCommitsAlongTheWay() {
        open.add(arrival(Arrival.Piece.FIRST, List.of(), null, null));
        open.add(arrival(Arrival.Piece.MIDDLE, List.of(), null, null));
        open.add(arrival(Arrival.Piece.WHOLE, List.of("id"), "id", null));
        assertThat(open.isOverdue()).isFalse();

        stall();
        assertThat(open.isOverdue()).isTrue();

        open.end();
        assertThat(open.isOverdue()).isFalse();
    }

    @Test
    void rowsThatWouldLandTwiceWaitForTheirCheckpointHoweverLongItTakes() {
        Arrival harmless = arrival(Arrival.Piece.MIDDLE, List.of(), null, null);
        for (Arrival once : List.of(
                arrival(Arrival.Piece.WHOLE, List.of(), null, null),
                arrival(Arrival.Piece.LAST, List.of(), null, null),
                arrival(Arrival.Piece.WHOLE, List.of(), null, Captured.of(Captured.Step.HISTORY)),
                arrival(Arrival.Piece.MIDDLE, List.of("id"), null, Captured.of(Captured.Step.COPY)))) {
            open.add(once);
            open.add(harmless);
            stall();
            assertThat(open.isOverdue()).as("%s", once).isFalse();

            open.end();
            open.add(harmless);
            stall();
            assertThat(open.isOverdue()).isTrue();
            open.end();
        }
    }

    private void stall() {
        clock.addAndGet(OpenTransaction.LONGEST.toNanos() + 1);
    }

    private static Arrival arrival(Arrival.Piece piece, List<String> key, String cursor, Captured captured) {
        TablePath path = new TablePath("", "t");
        Column id = new Column("id", DataType.of(TypeKind.INT64), "bigint", false, null, null);
        TableSchema schema = new TableSchema(path, List.of(id), key, null);
        return Arrival.mark(
                new Heading(
                        new SourceName("shop", path),
                        "origin",
                        schema,
                        Heading.Effect.ROWS,
                        cursor,
                        null,
                        false,
                        captured),
                piece);
    }
}
