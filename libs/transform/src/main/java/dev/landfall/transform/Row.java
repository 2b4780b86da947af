package dev.landfall.transform;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.row.Value;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The slots of the row that is being transformed. A slot is unknown if it could not be read or worked out. */
final class Row {
    /** The first step that failed. */
    record Failure(Operation operation, String reason) {}

    private final @Nullable Value[] values;
    private final BitSet unknown = new BitSet();
    private @Nullable Failure failure;
    private boolean unfiltered;

    Row(int slots) {
        this.values = new Value[slots];
    }

    void clear() {
        unknown.clear();
        failure = null;
        unfiltered = false;
    }

    void load(RowCursor from) {
        clear();
        for (int i = 0; i < from.size(); i++) {
            values[i] = from.isNull(i) ? null : from.getValue(i);
        }
    }

    @Nullable
    Value value(int slot) {
        return values[slot];
    }

    void set(int slot, @Nullable Value value) {
        values[slot] = value;
    }

    void setUnknown(int slot) {
        values[slot] = null;
        unknown.set(slot);
    }

    boolean knows(Slot slot) {
        return !unknown.get(slot.index());
    }

    boolean knows(List<Slot> slots) {
        return unknown.isEmpty() || slots.stream().allMatch(this::knows);
    }

    @Nullable
    Failure failure() {
        return failure;
    }

    /** Returns whether a filter could not be evaluated. */
    boolean isUnfiltered() {
        return unfiltered;
    }

    boolean isSound(List<Slot> outputs) {
        return failure == null && !unfiltered && knows(outputs);
    }

    /**
     * Tells whether the row is kept. It goes on after a failure, since a reject must have its other columns masked.
     *
     * @param retracting whether it goes on after a filter too, for the key of the delete that the row becomes
     */
    boolean run(List<Operation> operations, boolean filtering, boolean retracting) {
        boolean kept = true;
        for (Operation operation : operations) {
            if (!kept && !retracting) {
                break;
            }
            boolean ready = knows(operation.inputs());
            try {
                if (operation instanceof Operation.Fill fill) {
                    if (ready) {
                        values[fill.output().index()] = fill.maker().make(values);
                    } else {
                        setUnknown(fill.output().index());
                    }
                } else if (kept && filtering && ready && failure == null) {
                    kept = ((Operation.Keep) operation).condition().keeps(values);
                } else {
                    unfiltered |= filtering;
                }
            } catch (IllegalArgumentException e) {
                fail(operation, String.valueOf(e.getMessage()));
            } catch (StackOverflowError e) {
                fail(
                        operation,
                        "The value is too long for the regular expression. Repeat a class of characters, not a group.");
            }
        }
        return kept;
    }

    private void fail(Operation operation, String reason) {
        failure = requireNonNullElse(failure, new Failure(operation, reason));
        if (operation instanceof Operation.Fill fill) {
            setUnknown(fill.output().index());
        } else {
            unfiltered = true;
        }
    }
}
