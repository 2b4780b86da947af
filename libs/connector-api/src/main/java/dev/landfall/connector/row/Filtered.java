package dev.landfall.connector.row;

/**
 * The rows that a filter took out of a batch.
 *
 * @param dropped those that are gone
 * @param deleting those that are still in it, as the delete of a version that may have met the filter
 */
public record Filtered(int dropped, int deleting) {
    public static final Filtered NONE = new Filtered(0, 0);

    public Filtered {
        if (dropped < 0 || deleting < 0) {
            throw new IllegalArgumentException("a count of filtered rows is negative");
        }
    }

    public int total() {
        return dropped + deleting;
    }

    public Filtered plus(Filtered other) {
        return new Filtered(dropped + other.dropped, deleting + other.deleting);
    }
}
