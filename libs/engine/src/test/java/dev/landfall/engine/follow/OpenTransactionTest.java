package dev.landfall.engine.follow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class OpenTransactionTest {
    private final AtomicLong clock = new AtomicLong();
    private final OpenTransaction open = new OpenTransaction(clock::get);

    @Test
    void aLongPollCommitsAlongTheWay() {
        open.add(changeBatch(ChangeBatch.Piece.FIRST, List.of(), null, null));
        open.add(changeBatch(ChangeBatch.Piece.MIDDLE, List.of(), null, null));
        open.add(changeBatch(ChangeBatch.Piece.WHOLE, List.of("id"), "id", null));
        assertThat(open.isOverdue()).isFalse();

        stall();
        assertThat(open.isOverdue()).isTrue();

        open.end();
        assertThat(open.isOverdue()).isFalse();
    }

    @Test
    void rowsThatWouldLandTwiceWaitForTheirCheckpointHoweverLongItTakes() {
        ChangeBatch harmless = changeBatch(ChangeBatch.Piece.MIDDLE, List.of(), null, null);
        for (ChangeBatch once : List.of(
                changeBatch(ChangeBatch.Piece.WHOLE, List.of(), null, null),
                changeBatch(ChangeBatch.Piece.LAST, List.of(), null, null),
                changeBatch(ChangeBatch.Piece.WHOLE, List.of(), null, CaptureEvent.of(CaptureEvent.Step.HISTORY)),
                changeBatch(ChangeBatch.Piece.MIDDLE, List.of("id"), null, CaptureEvent.of(CaptureEvent.Step.COPY)))) {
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

    private static ChangeBatch changeBatch(
            ChangeBatch.Piece piece, List<String> key, String cursor, CaptureEvent captured) {
        TablePath path = new TablePath("", "t");
        Column id = new Column("id", DataType.of(TypeKind.INT64), "bigint", false, null, null);
        TableSchema schema = new TableSchema(path, List.of(id), key, null);
        return ChangeBatch.mark(
                new BatchHeader(
                        new SourceName("shop", path),
                        "origin",
                        schema,
                        BatchHeader.Effect.ROWS,
                        cursor,
                        null,
                        false,
                        captured),
                piece);
    }
}
