package dev.landfall.connector.target;

import dev.landfall.connector.schema.TablePath;

/**
 * Names one load of a table, from its first staged row to its commit.
 *
 * @param number rises with each load in one ledger
 * @param token random letters and digits, which tell this load from one that another ledger gave the same number. It is
 *     empty where the target holds the ledger
 */
public record CommitId(TablePath table, long number, String token) {
    /** A form that can be stored with the rows, or be a part of a file's name. */
    public String name() {
        return number + "-" + token;
    }

    /** Reads a {@link #name} back. */
    public static CommitId parse(TablePath table, String name) {
        int dash = name.indexOf('-');
        return new CommitId(table, Long.parseLong(name.substring(0, dash)), name.substring(dash + 1));
    }
}
