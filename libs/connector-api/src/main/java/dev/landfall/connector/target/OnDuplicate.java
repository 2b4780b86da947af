package dev.landfall.connector.target;

/** What becomes of an added row that shares any unique key with a row of the table, or with an earlier one of its load. */
public enum OnDuplicate {
    REJECT,
    /** It is filtered. */
    SKIP,
    /** The other row gets its values. */
    UPDATE,
    /** All such rows are deleted, and it is added. */
    REPLACE
}
