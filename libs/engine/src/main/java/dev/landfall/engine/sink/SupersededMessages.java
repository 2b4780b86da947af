package dev.landfall.engine.sink;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.ledger.OffsetStore;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds parked messages that cannot be loaded, and that later messages have made unnecessary. */
record SupersededMessages(SinkSession session) {
    /**
     * If a table has been sent whole at least twice, returns how many messages its oldest copy has. Otherwise returns
     * 0.
     */
    int oldestCopy(List<OffsetStore.Parked> waiting) {
        List<Integer> ends = ParkedDiscarder.ends(waiting);
        return ends.size() >= 2 && isSnapshot(waiting.get(0)) && isSnapshot(waiting.get(ends.get(ends.size() - 1) - 1))
                ? ends.get(0)
                : 0;
    }

    /**
     * Returns how many of the oldest captured changes a later copy of the whole table supersedes. A copy never
     * supersedes a schema change.
     */
    int changes(List<OffsetStore.Parked> waiting) {
        int count = IntStream.range(0, waiting.size())
                .filter(at -> PendingMessages.is(waiting.get(at), ChangeBatch.Piece.EDIT)
                        || (at > 0 && startsCopy(waiting.get(at))))
                .findFirst()
                .orElse(0);
        return count > 0
                        && header(waiting.get(0)).captured() != null
                        && isCopied(waiting.subList(count, waiting.size()))
                ? count
                : 0;
    }

    /**
     * Whether a copy of the same table is among these messages. After a rename, the copy is looked for under the new
     * name.
     */
    private boolean isCopied(List<OffsetStore.Parked> later) {
        for (OffsetStore.Parked message : later) {
            if (startsCopy(message)) {
                return true;
            } else if (step(message)
                    .filter(step -> step.step() == CaptureEvent.Step.RENAME_TABLE)
                    .isPresent()) {
                return isCopied(underNewName(header(message)));
            }
        }
        return false;
    }

    private List<OffsetStore.Parked> underNewName(BatchHeader rename) {
        String token = RenameCoordinator.token(rename);
        return session.offsetStore().parked(TableSink.of(RenameCoordinator.other(rename))).stream()
                .dropWhile(message -> step(message)
                        .filter(step -> step.step() == CaptureEvent.Step.TAKE_NAME
                                && step.names().contains(token))
                        .isEmpty())
                .toList();
    }

    private Optional<CaptureEvent> step(OffsetStore.Parked message) {
        return PendingMessages.is(message, ChangeBatch.Piece.EDIT)
                ? Optional.ofNullable(header(message).captured())
                : Optional.empty();
    }

    private boolean startsCopy(OffsetStore.Parked message) {
        return PendingMessages.is(message, ChangeBatch.Piece.FIRST) && isSnapshot(message);
    }

    private boolean isSnapshot(OffsetStore.Parked message) {
        return header(message).effect() == BatchHeader.Effect.SNAPSHOT;
    }

    private BatchHeader header(OffsetStore.Parked message) {
        return PendingMessages.read(session, message).header();
    }
}
