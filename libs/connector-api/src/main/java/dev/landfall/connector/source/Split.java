package dev.landfall.connector.source;

/**
 * A part of a table that one channel copies in one transaction.
 *
 * @param number the split's place in its plan, counted from 1
 * @param bounds what the source needs to read the split, in a format that the source chooses. The ledger stores it
 * @param description the bounds in a few words, for the user
 */
public record Split(int number, String bounds, String description) {}
