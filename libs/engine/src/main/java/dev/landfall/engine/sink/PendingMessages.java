package dev.landfall.engine.sink;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Repacking;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.ledger.OffsetStore;
import dev.landfall.messages.ChangeBatchFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Converts messages to and from the form in which they are parked. */
final class PendingMessages {
    private PendingMessages() {}

    /** Whether two messages can land as one load. */
    static boolean joins(ChangeBatch first, ChangeBatch later) {
        return later.piece() == ChangeBatch.Piece.WHOLE
                && first.header().effect() == BatchHeader.Effect.ROWS
                && first.header().withRange(null).equals(later.header().withRange(null));
    }

    /** Passes on one table's messages in the form in which they are parked. */
    static void of(List<StreamRecord.Rows> messages, Consumer<OffsetStore.PendingMessage> pendingMessages) {
        for (int from = 0, to; from < messages.size(); from = to) {
            StreamRecord.Rows first = messages.get(from);
            ChangeBatch changeBatch = first.changeBatch();
            to = from + 1;
            // Consecutive messages are joined, since messages of one row each would repeat their header in the ledger.
            while (to < messages.size()
                    && changeBatch.piece() == ChangeBatch.Piece.WHOLE
                    && messages.get(to).partition().equals(first.partition())
                    && joins(changeBatch, messages.get(to).changeBatch())
                    && Objects.equals(
                            changeBatch.header().range(),
                            messages.get(to).changeBatch().header().range())) {
                to++;
            }
            Consumer<RowBatch> pendingMessage = rows -> pendingMessages.accept(new OffsetStore.PendingMessage(
                    first.partition(),
                    changeBatch.piece().name(),
                    ChangeBatchFormat.write(new ChangeBatch(changeBatch.header(), changeBatch.piece(), rows))));
            if (to == from + 1) {
                pendingMessage.accept(changeBatch.rows());
            } else {
                Repacking.repack(
                        changeBatch.header().schema(),
                        messages.subList(from, to).stream()
                                .map(message -> message.changeBatch().rows()),
                        pendingMessage);
            }
        }
    }

    static boolean is(OffsetStore.Parked message, ChangeBatch.Piece piece) {
        return message.piece().equals(piece.name());
    }

    static ChangeBatch read(SinkSession session, OffsetStore.Parked message) {
        return ChangeBatchFormat.read(session.offsetStore().read(message.id()));
    }

    /** Passes on the messages of one load, and fails if a piece does not belong to the first piece before it. */
    static UnaryOperator<ChangeBatch> checkingPieces() {
        AtomicReference<BatchHeader> first = new AtomicReference<>();
        return message -> {
            BatchHeader header = message.header().superseding(List.of());
            if (message.piece() == ChangeBatch.Piece.FIRST) {
                first.set(header);
            } else if (message.piece() != ChangeBatch.Piece.WHOLE && !header.equals(first.get())) {
                throw LandfallException.failed(
                        "Two sources send " + header.source() + " at once. Give each its own --name.");
            }
            return message;
        };
    }
}
