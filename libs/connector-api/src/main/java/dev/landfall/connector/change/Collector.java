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
 * Where a change source's rows and checkpoints go, in transactions. If a method throws {@link Lost}, whether the last commit took
 * is unknown: the change source lets it pass, and is run again on a new collector.
 */
public interface Collector {
    /** The collector is of no further use. */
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

    /** The checkpoint last committed under a name. */
    Optional<String> checkpoint(String name);

    /**
     * Sends rows, from any thread. They stay unseen until the next commit, unless that is minutes in coming: the collector
     * then commits by itself, with no checkpoint, where that shows readers no part of a whole table.
     */
    void send(ChangeBatch changeBatch);

    /** Hears of rows that were read only to see whether they are new. It may wait, as for rows that are sent. */
    default void passOver(RowBatch rows) {}

    /** Commits a checkpoint together with what has been sent. */
    void commit(String name, String checkpoint);

    /** Takes back what has been sent since the last commit. */
    void abort();

    /** Whether a checkpoint may hold values of this table's key. It may not if they are hashed on their way out. */
    default boolean mayStoreKeys(TableSchema table) {
        return true;
    }

    /**
     * Whether it is known that every row which has been committed for a table since it was last sent whole is in the
     * target. It is not if one was rejected or still waits, or if they land in another process.
     */
    default boolean hasLandedAll(SourceName table) {
        return false;
    }

    /**
     * Looks at some of these captured tables in the target, and returns those that someone has emptied or dropped a column
     * of, and that have no copy on its way. Each gets its turn over several calls. It finds none if they land in another
     * process.
     */
    default List<SourceName> findIncomplete(Set<SourceName> tables) {
        return List.of();
    }

    /**
     * Leaves out the tables that Landfall itself has written, in case the source is also the target. Capturing one of them
     * would copy it once more. A collector whose rows are written by another process leaves nothing out.
     */
    default List<SourceTable> withoutOwnTables(Source source, List<SourceTable> tables) {
        return tables;
    }
}
