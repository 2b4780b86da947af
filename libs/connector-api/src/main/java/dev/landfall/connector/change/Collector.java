package dev.landfall.connector.change;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Receives a change source's rows and checkpoints, and commits them together in transactions.
 *
 * <p>If a method throws {@link Lost}, it is not known whether the last commit succeeded. The change source must let
 * that exception pass. It is then run again with a new collector, whose checkpoint tells where to go on.
 */
public interface Collector {
    /** Thrown when a collector has failed and cannot be used any further. */
    final class Lost extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Lost(Throwable cause) {
            super(cause.getMessage(), cause);
        }

        public static boolean caused(Throwable failure) {
            return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                    .anyMatch(Lost.class::isInstance);
        }
    }

    /** Returns the checkpoint that was last committed under a name. */
    Optional<String> checkpoint(String name);

    /**
     * Sends rows, from any thread. Readers do not see them until the next commit. If no commit comes for minutes, the
     * collector may commit by itself without a checkpoint, but only rows that can safely be sent again, and never so
     * that readers see a part of a snapshot.
     */
    void send(ChangeBatch changeBatch);

    /**
     * Reports rows that were read only to find out whether they are new. They count towards the rate limit, so this may
     * wait.
     */
    default void countUnsent(RowBatch rows) {}

    /** Commits a checkpoint atomically with the rows that have been sent since the last commit. */
    void commit(String name, String checkpoint);

    /** Discards the rows that have been sent since the last commit. */
    void abort();

    /** Tells whether a checkpoint may hold values of this table's key. It may not if a transform conceals the key. */
    default boolean mayStoreKeys(TableSchema table) {
        return true;
    }

    /**
     * Tells whether every row that has been committed for a table, since it was last sent whole, is known to be in the
     * target. The answer is no if a row was rejected or is still waiting, or if another process writes the rows.
     */
    default boolean hasCommittedAll(SourceName table) {
        return false;
    }

    /**
     * Checks some of these captured tables in the target. It returns those that someone has emptied or dropped a column
     * from, unless a new copy is already on its way. Every table is checked in the course of several calls. It finds
     * none if another process writes the rows.
     */
    default List<SourceName> findIncomplete(Set<SourceName> tables) {
        return List.of();
    }

    /**
     * Leaves out the tables that Landfall itself has written, in case the source is also the target. Capturing one of
     * them would copy it once more. A collector whose rows are written by another process leaves nothing out.
     */
    default List<SourceTable> withoutOwnTables(Source source, List<SourceTable> tables) {
        return tables;
    }
}
