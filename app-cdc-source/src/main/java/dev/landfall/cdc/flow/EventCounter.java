package dev.landfall.cdc.flow;

/** Counts a transaction's events. A log is read again from a transaction's start, but a checkpoint can lie within it. */
public final class EventCounter {
    private long committed;
    private long seen;

    /** @param committed how many events of the first transaction have been handled before */
    public EventCounter(long committed) {
        this.committed = committed;
    }

    /** Counts an event, and returns whether it is new. */
    public boolean next() {
        return ++seen > committed;
    }

    public long count() {
        return Math.max(seen, committed);
    }

    public void endTransaction() {
        committed = 0;
        seen = 0;
    }
}
