package dev.landfall.reader.mysql;

import dev.landfall.core.row.RowBatch;
import dev.landfall.core.row.RowBatchBuilder;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.source.Selection;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.SourceTable;
import dev.landfall.core.source.SplitReader;
import dev.landfall.core.source.TableRead;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlCatalog;
import dev.landfall.jdbc.mysql.MySqlColumn;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlQuery;
import dev.landfall.jdbc.mysql.MySqlTable;
import dev.landfall.jdbc.query.QueryColumns;
import dev.landfall.reader.table.JdbcTableRead;
import dev.landfall.reader.table.SessionReader;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A MySQL or MariaDB database. Each split is read as of its own moment. */
public final class MySqlSource implements Source {
    private final Database database;
    private final boolean utc;
    private @Nullable List<String> notes;

    public MySqlSource(Database database) {
        this(database, true);
    }

    /** @param utc whether the sessions are in UTC */
    public MySqlSource(Database database, boolean utc) {
        this.utc = utc;
        this.database = database;
    }

    @Override
    public String name() {
        return database.address().database();
    }

    @Override
    public String identity() {
        return database.call(session -> new MySqlCatalog(session).identity());
    }

    @Override
    public List<SourceTable> tables() {
        return database.call(session -> new MySqlCatalog(session).tables());
    }

    @Override
    public TableRead read(SourceTable table, Selection selection) {
        if (!selection.expressions().isEmpty()) {
            MySqlDialect sql = MySqlDialect.INSTANCE;
            MySqlTable own = database.call(session -> new MySqlCatalog(session).describe(table.path(), selection));
            return query(
                    table.path(),
                    selection.query(sql.quoteAll(own.schema().columnNames()), sql.quote(table.path())),
                    selection);
        }
        return database.call(session -> {
            MySqlCatalog catalog = new MySqlCatalog(session);
            MySqlRelation relation =
                    new MySqlRelation(database, catalog.describe(table.path(), selection), notes(catalog), null, utc);
            return new JdbcTableRead(session, relation, selection);
        });
    }

    @Override
    public TableRead query(TablePath name, String typed, Selection selection) {
        MySqlQuery query = MySqlQuery.of(name, typed);
        return database.call(session -> {
            session.begin();
            MySqlTable result = QueryColumns.describing(() -> query.describe(session));
            return new JdbcTableRead(session, new MySqlRelation(database, result, List.of(), query, utc), selection);
        });
    }

    /** Streams a whole table in a session of its own, whose transaction the caller starts as it sees fit. */
    public SplitReader stream(MySqlTable table, Consumer<Session> start) {
        String from = " from " + MySqlDialect.INSTANCE.quote(table.schema().path());
        return SessionReader.open(database, table.schema(), session -> {
            start.accept(session);
            return new ResultCursor(session, table.columns(), utc, values -> "select " + values + from);
        });
    }

    /** Reads some columns, in the table's order, of the rows that meet a condition, within the caller's transaction. */
    public void read(Session session, MySqlTable table, List<String> columns, String where, Consumer<RowBatch> each) {
        List<MySqlColumn> wanted = table.columns().stream()
                .filter(column -> columns.contains(column.name()))
                .toList();
        RowBatchBuilder batch = new RowBatchBuilder(table.schema()
                .withColumns(wanted.stream().map(MySqlColumn::model).toList()));
        String from = " from " + MySqlDialect.INSTANCE.quote(table.schema().path()) + " where " + where;
        try {
            ResultCursor cursor = new ResultCursor(session, wanted, utc, values -> "select " + values + from);
            for (boolean more = true; more; ) {
                more = cursor.fill(batch);
                each.accept(batch.build());
            }
        } catch (SQLException e) {
            throw database.failure(e);
        }
    }

    private synchronized List<String> notes(MySqlCatalog catalog) {
        if (notes == null) {
            notes = catalog.mayHideTables()
                    ? List.of(
                            "The source shows this login only the tables that were granted to it. To read all of them, run: %s;"
                                    .formatted(catalog.grant("SELECT", "*")))
                    : List.of();
        }
        return notes;
    }

    @Override
    public void close() {
        database.close();
    }
}
