package dev.landfall.reader.cursor;

import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.split.Rows;
import dev.landfall.reader.split.SplitColumn;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What a database shows of rows that are yet to be committed. By default, nothing. */
public interface LateCommits {
    /** How long a row may take to show in any way, once its cursor has been chosen. */
    default Duration lookBack() {
        return Duration.ofSeconds(60);
    }

    /** Whether {@link #open} lists every transaction that may have drawn an id. */
    default boolean listsAll() {
        return false;
    }

    /** Names for the transactions that are open now. They may be stored, and shown to the user. */
    default List<String> open(Session session) {
        return List.of();
    }

    /** Waits briefly for transactions to end. */
    default void await(Session session, List<String> transactions) {}

    /** Looks once, and gives a function from transactions noted before to what is left of them. */
    default UnaryOperator<List<String>> remaining(Session session) {
        return noted -> List.of();
    }

    /**
     * The least cursor value among the rows that are written but not committed, or a value before it.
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
