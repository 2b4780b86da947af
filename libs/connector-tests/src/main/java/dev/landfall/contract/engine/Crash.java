package dev.landfall.contract.engine;

/**
 * The moment at which a run is to die.
 *
 * @param occurrence which of the times that the run reaches the step, from 1
 */
public record Crash(Step step, int occurrence) {
    /** The steps of a load. */
    public enum Step {
        /** A writer has taken a batch. */
        STAGING,
        /** A writer has prepared its split, and the ledger does not know yet. */
        AFTER_PREPARE,
        /** The ledger has the intent to commit, and the target has not been asked yet. */
        AFTER_INTENT,
        /** The target's commit takes the last of its committables, or the last statement of {@code --post-sql}. */
        INSIDE_COMMIT,
        /** The target has committed, and the engine does not know yet. */
        AFTER_COMMIT
    }
}
