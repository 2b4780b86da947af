package dev.landfall.ledger;

/**
 * What a table was last found to hold.
 *
 * @param atLeast a lower bound on its rows, for as long as no one but its job removes any
 * @param emptied whether someone else has removed its rows since it was last loaded whole
 */
public record KnownRows(long atLeast, boolean emptied) {
    public static final KnownRows NONE = new KnownRows(0, false);
}
