package dev.landfall.engine.sink;

import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.OffsetStore;
import dev.landfall.ledger.ParkedBacklog;
import dev.landfall.ledger.Run;
import dev.landfall.messages.ChangeBatchFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Discards parked messages at an operator's request, whether or not their sink is running. */
public final class ParkedDiscarder {
    private ParkedDiscarder() {}

    /** How many messages were discarded, and how many rejects their rows became. */
    public record Discarded(long messages, long rejects) {}

    /**
     * Turns a table's oldest messages into rejects. The pieces of a table that was sent whole count as one message,
     * since a part of such a table must not be loaded.
     */
    public static Discarded discard(ManagedTarget target, ParkedBacklog backlog, int oldest) {
        try (Run run = target.ledger().startRun("stream " + backlog.stream())) {
            OffsetStore offsetStore = run.offsetStore(backlog.stream());
            List<OffsetStore.Parked> waiting = offsetStore.parked(backlog.tableKey());
            List<Integer> ends = ends(waiting);
            List<Long> ids = waiting.stream()
                    .limit(oldest <= ends.size() ? ends.get(oldest - 1) : waiting.size())
                    .map(OffsetStore.Parked::id)
                    .toList();
            long rejects = ids.isEmpty()
                    ? 0
                    : offsetStore.giveUp(ids, bytes -> {
                        ChangeBatch changeBatch = ChangeBatchFormat.read(bytes);
                        return rejects(
                                changeBatch.rows(),
                                "The row of %s was parked for %s, and then discarded."
                                        .formatted(changeBatch.header().source(), backlog.target()));
                    });
            run.finish(true);
            return new Discarded(ids.size(), rejects);
        }
    }

    /** Returns the index after each message that stands alone, or that completes a table that was sent whole. */
    static List<Integer> ends(List<OffsetStore.Parked> waiting) {
        Set<String> ending =
                Set.of(ChangeBatch.Piece.WHOLE.name(), ChangeBatch.Piece.LAST.name(), ChangeBatch.Piece.EDIT.name());
        return IntStream.range(0, waiting.size())
                .filter(at -> ending.contains(waiting.get(at).piece()))
                .mapToObj(at -> at + 1)
                .toList();
    }

    /** Returns every row of a batch as a reject, followed by the batch's own rejects. */
    static List<Reject> rejects(RowBatch rows, String reason) {
        return Stream.concat(
                        IntStream.range(0, rows.size()).mapToObj(row -> rows.reject(row, null, reason)),
                        rows.rejects().stream())
                .toList();
    }
}
