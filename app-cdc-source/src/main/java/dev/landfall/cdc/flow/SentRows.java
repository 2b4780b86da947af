package dev.landfall.cdc.flow;

import dev.landfall.connector.schema.TablePath;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Tells whether the target surely has a row's earlier version, from which a change may take the values that it leaves
 * out. That version could have been rejected, or still be on its way and be rejected then.
 */
final class SentRows {
    /** A key is identified by this many bits of its hash. A collision costs only a needless read. */
    private static final int HASH_BITS = 23;

    private final Predicate<TablePath> allInTarget;
    private final BitSet keys = new BitSet();
    private final Map<TablePath, Boolean> sound = new HashMap<>();

    /** @param allInTarget whether every row that has been committed for a table is in it */
    SentRows(Predicate<TablePath> allInTarget) {
        this.allInTarget = allInTarget;
    }

    void add(TablePath table, int keyHash) {
        keys.set(bit(table, keyHash));
    }

    /** Any of the table's rows may be among those that await their commit. */
    void addAll(TablePath table) {
        sound.put(table, false);
    }

    boolean isInTarget(TablePath table, int keyHash) {
        return !keys.get(bit(table, keyHash)) && sound.computeIfAbsent(table, allInTarget::test);
    }

    void committed() {
        keys.clear();
        sound.clear();
    }

    private static int bit(TablePath table, int keyHash) {
        return ((table.hashCode() + keyHash) * 0x9E3779B9) >>> (Integer.SIZE - HASH_BITS);
    }
}
