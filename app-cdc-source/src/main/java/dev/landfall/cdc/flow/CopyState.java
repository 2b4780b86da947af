package dev.landfall.cdc.flow;

import dev.landfall.cdc.flow.TableState.Need;
import dev.landfall.connector.source.Split;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a table needs a copy, and how far that has come. */
public final class CopyState {
    private final Runnable changed;
    private Need need;
    private boolean underWay;
    private @Nullable List<Split> splitsLeft;
    private int attempt;

    /** A copy that was under way starts over, unless its splits are known. */
    CopyState(TableState<?> state, Runnable changed) {
        this.changed = changed;
        this.splitsLeft = state.splitsLeft();
        this.underWay = state.copying() && splitsLeft != null;
        this.need = state.copying() && !underWay ? Need.COPY : state.need();
    }

    Need need() {
        return need;
    }

    /** Returns what the table needs if a copy that is under way has to be discarded. */
    Need needAfresh() {
        return underWay ? Need.COPY : need;
    }

    public boolean isUnderWay() {
        return underWay;
    }

    /** Whether a copy of all rows has yet to begin. */
    public boolean isDue() {
        return need == Need.COPY || need == Need.REFRESH;
    }

    /** Returns a number that changes whenever a planned or running copy of the table is cancelled. */
    public int attempt() {
        return attempt;
    }

    /** Null unless the copy can be resumed. */
    @Nullable
    List<Split> splitsLeft() {
        return splitsLeft;
    }

    /** Asks for another copy, after any that is under way. */
    void refresh() {
        set(Need.REFRESH, underWay, splitsLeft);
    }

    void cancel(Need next) {
        attempt++;
        set(next, false, null);
    }

    void begin() {
        set(Need.NOTHING, true, null);
    }

    void leave(List<Split> splits) {
        set(need, underWay, List.copyOf(splits));
    }

    void end() {
        set(need, false, null);
    }

    private void set(Need newNeed, boolean nowUnderWay, @Nullable List<Split> splits) {
        need = newNeed;
        underWay = nowUnderWay;
        splitsLeft = splits;
        changed.run();
    }
}
