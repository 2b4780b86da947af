package dev.landfall.engine.feed;

import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.schema.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An outlet that does something to the rows on their way, and leaves all else to the next. */
interface ForwardingOutlet extends Outlet {

    Outlet next();

    @Override
    default Optional<String> checkpoint(String name) {
        return next().checkpoint(name);
    }

    @Override
    default void passOver(RowBatch rows) {
        next().passOver(rows);
    }

    @Override
    default void commit(String name, String checkpoint) {
        next().commit(name, checkpoint);
    }

    @Override
    default void abort() {
        next().abort();
    }

    @Override
    default boolean mayStoreKeys(TableSchema table) {
        return next().mayStoreKeys(table);
    }

    @Override
    default boolean hasLandedAll(SourceName table) {
        return next().hasLandedAll(table);
    }

    @Override
    default List<SourceName> findIncomplete(Set<SourceName> tables) {
        return next().findIncomplete(tables);
    }
}
