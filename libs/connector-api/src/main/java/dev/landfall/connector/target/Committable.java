package dev.landfall.connector.target;

/**
 * What a writer has staged, such as the names of its temporary files.
 *
 * @param value in the target's own format. The ledger stores it, so it holds no secret, and later releases must read it
 */
public record Committable(String value) {
    /** For a target that finds the staged rows by the {@link CommitId} alone. */
    public static final Committable NONE = new Committable("");
}
