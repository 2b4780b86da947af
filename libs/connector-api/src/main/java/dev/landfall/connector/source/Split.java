package dev.landfall.connector.source;

/**
 * A part of a table that one channel copies in one transaction.
 *
 * @param number from 1
 * @param bounds what the source needs to read the split again, in its own format; kept in the ledger
 * @param description the bounds in a few words
 */
public record Split(int number, String bounds, String description) {}
