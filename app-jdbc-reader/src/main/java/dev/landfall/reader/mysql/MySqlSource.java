package dev.landfall.reader.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.ServerStamp;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.connector.source.SqlZone;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlCatalog;
import dev.landfall.jdbc.mysql.MySqlColumn;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlQuery;
import dev.landfall.jdbc.mysql.MySqlTable;
import dev.landfall.jdbc.query.QueryColumns;
import dev.landfall.reader.table.JdbcScan;
import dev.landfall.reader.table.SessionReader;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL or MariaDB database as a source. It lists and describes tables, has {@link SessionChoice} pick the sessions
 * for each read, and returns a {@link JdbcScan} over a {@link MySqlRelation}. Each table is read as of one moment.
 */
public final class MySqlSource implements Source {
    /** A channel may have a session in the shared snapshot and one outside it. Two more serve the catalog. */
    private static final int SPARE_SESSIONS = 2;

    private final SessionChoice sessions;
    private final Database database;
    private final boolean utc;
    private final MariadbStamp stamps = new MariadbStamp();
    private @Nullable List<String> notes;

    /** For change capture, which reads in UTC. Its splits need share no moment, since the log's changes follow them. */
    public MySqlSource(Database database) {
        this(new SessionChoice(new Sessions(database, SessionZone.UTC, null), null, null, 1));
    }

    private MySqlSource(SessionChoice sessions) {
        this.sessions = sessions;
        this.database = sessions.plain().database();
        this.utc = sessions.plain().zone() == SessionZone.UTC;
    }

    public static MySqlSource open(Endpoint endpoint, int channels, SqlZone zone) {
        Function<@Nullable String, Database> pools =
                statement -> Database.open(endpoint, MySqlDialect.INSTANCE, 2 * channels + SPARE_SESSIONS, statement);
        Database database = pools.apply(zone.local() ? MySqlDialect.SERVER_TIME : null);
        Sessions plain = new Sessions(
                database, zone.local() ? SessionZone.FIXED : SessionZone.UTC, new Snapshots(database, channels));
        return new MySqlSource(new SessionChoice(plain, zone.named(), zone.local() ? null : pools, channels));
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
    public Optional<ServerStamp> stamp() {
        return database.call(stamps::take);
    }

    @Override
    public List<SourceTable> tables() {
        return database.call(session -> new MySqlCatalog(session).tables());
    }

    @Override
    public Optional<List<String>> visibleColumns(SourceTable table) {
        return database.call(session -> new MySqlCatalog(session).visibleColumns(table.path()));
    }

    @Override
    public Scan scan(SourceTable table, Selection selection, @Nullable String position) {
        if (!selection.expressions().isEmpty()) {
            MySqlDialect sql = MySqlDialect.INSTANCE;
            MySqlTable own = database.call(session -> new MySqlCatalog(session).describe(table.path(), selection));
            return query(
                    table.path(),
                    selection.query(sql.quoteAll(own.schema().columnNames()), sql.quote(table.path())),
                    selection);
        }
        MySqlTable described = database.call(session -> new MySqlCatalog(session).describe(table.path(), selection));
        Sessions chosen = sessions.forTable(described, selection.where());
        MySqlRelation relation = new MySqlRelation(chosen, described, notes(), null);
        return chosen.database().call(session -> new JdbcScan(session, relation, selection));
    }

    @Override
    public Scan query(TablePath name, String typed, Selection selection) {
        MySqlQuery query = MySqlQuery.of(name, typed);
        Sessions chosen = sessions.forSql(typed + "\n" + requireNonNullElse(selection.where(), ""));
        return chosen.database().call(session -> {
            session.begin();
            MySqlTable result = QueryColumns.describing(() -> query.describe(session));
            return new JdbcScan(session, new MySqlRelation(chosen, result, List.of(), query), selection);
        });
    }

    @Override
    public Optional<ZoneId> sqlZone() {
        return sessions.zone();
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

    private synchronized List<String> notes() {
        if (notes == null) {
            notes = database.call(session -> {
                MySqlCatalog catalog = new MySqlCatalog(session);
                return catalog.mayHideTables()
                        ? List.of(
                                "The source shows this login only the tables that were granted to it. To read all of them, run: %s;"
                                        .formatted(catalog.grant("SELECT", "*")))
                        : List.of();
            });
        }
        return notes;
    }

    @Override
    public void release() {
        sessions.release();
    }

    @Override
    public void close() {
        sessions.close();
    }
}
