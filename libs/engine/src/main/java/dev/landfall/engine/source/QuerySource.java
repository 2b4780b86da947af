package dev.landfall.engine.source;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.ServerStamp;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A source whose only table is a query's result. */
record QuerySource(Source source, TablePath path, String select) implements Source {
    @Override
    public String name() {
        return source.name();
    }

    @Override
    public String identity() {
        return source.identity();
    }

    @Override
    public List<SourceTable> tables() {
        return List.of(new SourceTable(path, SourceTable.Kind.TABLE));
    }

    @Override
    public Scan scan(SourceTable table, Selection selection, @Nullable String position) {
        return source.query(path, select, selection);
    }

    @Override
    public Optional<ServerStamp> stamp() {
        return source.stamp();
    }

    @Override
    public Optional<ZoneId> sqlZone() {
        return source.sqlZone();
    }

    @Override
    public void release() {
        source.release();
    }

    @Override
    public void close() {
        source.close();
    }
}
