package dev.landfall.reader.cursor;

import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.split.Rows;
import dev.landfall.reader.split.SplitColumn;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What a database can show of rows that are yet to be committed. Such a row may get a cursor value below rows that are
 * already visible, so the position must not pass it.
 *
 * <p>{@link CursorPlanner} lists the {@link #open} transactions, {@linkplain #await waits} briefly for them, asks which
 * are {@link #remaining}, and then looks for the {@link #earliestUncommitted} row. The defaults show nothing, which
 * leaves only the {@link #lookBack}.
 */
public interface LateCommits {
    /** Returns how long a row may take to become detectable in any way, once its cursor value has been chosen. */
    default Duration lookBack() {
        return Duration.ofSeconds(60);
    }

    /** Returns whether {@link #open} lists every transaction that may have drawn an id. */
    default boolean listsAll() {
        return false;
    }

    /** Returns names for the transactions that are open now. The names may be stored, and shown to the user. */
    default List<String> open(Session session) {
        return List.of();
    }

    /** Waits briefly for transactions to end. */
    default void await(Session session, List<String> transactions) {}

    /**
     * Queries the server once, and returns a function that reduces a list of transactions noted earlier to those that
     * are still open.
     */
    default UnaryOperator<List<String>> remaining(Session session) {
        return noted -> List.of();
    }

    /**
     * Returns the least cursor value among the rows that are written but not committed, or a value before it.
     *
     * @param committed about how many committed rows there are
     */
    default Optional<String> earliestUncommitted(Session session, Rows rows, SplitColumn cursor, long committed) {
        return Optional.empty();
    }

    default List<String> notes() {
        return List.of();
    }
}
