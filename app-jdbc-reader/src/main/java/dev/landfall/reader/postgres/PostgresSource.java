package dev.landfall.reader.postgres;

import dev.landfall.core.schema.TablePath;
import dev.landfall.core.source.Selection;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.SourceTable;
import dev.landfall.core.source.TableRead;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.postgres.PostgresCatalog;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.jdbc.postgres.PostgresQuery;
import dev.landfall.jdbc.postgres.PostgresTable;
import dev.landfall.jdbc.query.QueryColumns;
import dev.landfall.reader.table.JdbcTableRead;
import java.util.List;

/** A PostgreSQL database, all of whose tables are read as of one moment. */
public final class PostgresSource implements Source {
    private final Database database;
    private final Snapshot snapshot;
    private final OpenTransactions transactions = new OpenTransactions();

    public PostgresSource(Database database) {
        this.database = database;
        this.snapshot = new Snapshot(database);
    }

    @Override
    public String name() {
        return database.address().database();
    }

    @Override
    public String identity() {
        return database.call(session -> new PostgresCatalog(session).identity());
    }

    @Override
    public List<SourceTable> tables() {
        return database.call(session -> new PostgresCatalog(session).tables());
    }

    @Override
    public TableRead read(SourceTable table, Selection selection) {
        if (!selection.expressions().isEmpty()) {
            String select = database.call(session -> {
                PostgresTable own = new PostgresCatalog(session).describe(table.path(), selection);
                return selection.query(
                        PostgresDialect.INSTANCE.quoteAll(own.schema().columnNames()),
                        new PostgresRelation(session, own, snapshot, transactions).from());
            });
            return query(table.path(), select, selection);
        }
        return database.call(session -> {
            PostgresTable described = new PostgresCatalog(session).describe(table.path(), selection);
            return new JdbcTableRead(
                    session, new PostgresRelation(session, described, snapshot, transactions), selection);
        });
    }

    @Override
    public TableRead query(TablePath name, String typed, Selection selection) {
        PostgresQuery query = PostgresQuery.of(name, typed);
        return database.call(session -> {
            session.begin();
            List<PostgresQuery.Attribute> attributes = QueryColumns.describing(() -> query.attributes(session));
            PostgresRelation relation = new PostgresRelation(
                    session,
                    query.describe(session, attributes),
                    snapshot,
                    transactions,
                    query.from(),
                    TableGuard.ofQuery(query, attributes));
            return new JdbcTableRead(session, relation, selection);
        });
    }

    /** The transactions that reads see until the next {@link #release}, as {@code txid_snapshot} spells them. */
    public String visibleTransactions() {
        return snapshot.ask("select txid_current_snapshot()::text");
    }

    @Override
    public void release() {
        snapshot.close();
    }

    @Override
    public void close() {
        snapshot.close();
        database.close();
    }
}
