package dev.landfall.ledger;

/**
 * The last known row count of a target table.
 *
 * @param atLeast a lower bound on the table's rows, which holds as long as only the table's job removes rows
 * @param emptied whether someone else has removed the table's rows since it was last loaded whole
 */
public record KnownRows(long atLeast, boolean emptied) {
    public static final KnownRows NONE = new KnownRows(0, false);
}
