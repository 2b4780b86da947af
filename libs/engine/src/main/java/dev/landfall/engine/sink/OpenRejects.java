package dev.landfall.engine.sink;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.row.Repacking;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.plan.RowMapping;
import dev.landfall.engine.plan.RowProcessor;
import dev.landfall.ledger.OffsetStore;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Marks a captured table's rejects as obsolete once later changes to their rows have been loaded. One thread at a time
 * uses it.
 */
final class OpenRejects {
    /**
     * Only this many bits of the hash of each reject's key are kept. That is enough to avoid asking the ledger about
     * nearly all other keys.
     */
    private static final int HASH_MASK = (1 << 20) - 1;

    private final BitSet keys = new BitSet();
    private long lastKnown;
    private boolean current;

    /**
     * Whether such rows are complete changes with a key, so that they supersede an earlier reject with the same key.
     */
    static boolean canSettle(BatchHeader header) {
        CaptureEvent captured = header.captured();
        return captured != null
                && captured.step() == CaptureEvent.Step.CHANGES
                && !header.partial()
                && !header.schema().key().isEmpty();
    }

    /**
     * Forgets the keys, because another process may have loaded the table, or another table may have taken its name.
     */
    void forget() {
        keys.clear();
        lastKnown = 0;
        current = false;
    }

    /**
     * Takes a load that has just been published.
     *
     * @param changes its rows, if they {@link #canSettle}
     */
    void committed(
            OffsetStore offsetStore, TablePath table, RowMapping mapping, RowCounts counts, List<RowBatch> changes) {
        current &= counts.rejected() == 0;
        if (changes.isEmpty()) {
            return;
        } else if (!current) {
            lastKnown = offsetStore.openRejects(table, lastKnown, key -> keys.set(key.hashCode() & HASH_MASK));
            current = true;
        }
        if (!keys.isEmpty()) {
            Map<String, Long> lastPositions = new HashMap<>();
            RowProcessor processor = mapping.processor();
            Repacking.repack(mapping.source(), changes.stream(), batch -> {
                // A reject has its key as it was when the row was refused, which may have been before or after the
                // conversion.
                find(batch, lastPositions);
                find(processor.process(batch).rows(), lastPositions);
            });
            offsetStore.overtake(table, lastPositions);
        }
    }

    private void find(RowBatch batch, Map<String, Long> lastPositions) {
        for (int row = 0; row < batch.size(); row++) {
            String key = batch.key(row);
            if (keys.get(key.hashCode() & HASH_MASK)) {
                lastPositions.merge(key, batch.position(row), Math::max);
            }
        }
    }
}
