package dev.landfall.engine.follow;

import dev.landfall.connector.change.Collector;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A collector that acts on the rows which are sent to it, and forwards every other call to the next collector. */
interface ForwardingCollector extends Collector {

    Collector next();

    @Override
    default Optional<String> checkpoint(String name) {
        return next().checkpoint(name);
    }

    @Override
    default void countUnsent(RowBatch rows) {
        next().countUnsent(rows);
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
    default boolean hasCommittedAll(SourceName table) {
        return next().hasCommittedAll(table);
    }

    @Override
    default List<SourceName> findIncomplete(Set<SourceName> tables) {
        return next().findIncomplete(tables);
    }

    @Override
    default List<SourceTable> withoutOwnTables(Source source, List<SourceTable> tables) {
        return next().withoutOwnTables(source, tables);
    }
}
