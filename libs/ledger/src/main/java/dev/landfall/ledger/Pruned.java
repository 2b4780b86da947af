package dev.landfall.ledger;

/** How much was removed from the ledger, or would be. */
public record Pruned(long runs, long loads, long rejects, long stagingTables) {
    public static final Pruned NOTHING = new Pruned(0, 0, 0, 0);
}
