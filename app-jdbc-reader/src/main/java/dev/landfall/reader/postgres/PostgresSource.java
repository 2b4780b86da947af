package dev.landfall.reader.postgres;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.SqlZone;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresCatalog;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.jdbc.postgres.PostgresQuery;
import dev.landfall.jdbc.postgres.PostgresTable;
import dev.landfall.jdbc.query.QueryColumns;
import dev.landfall.reader.table.JdbcScan;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL database as a source. It lists and describes tables, checks their inheritance and row security, and
 * returns a {@link JdbcScan} over a {@link PostgresRelation}. All tables are read in one exported {@link Snapshot}.
 */
public final class PostgresSource implements Source {
    /** Beside the channels' sessions: one that holds a snapshot, and one for the catalog. */
    private static final int SPARE_SESSIONS = 2;

    private final Database database;
    private final @Nullable ClientSessions client;
    private final Snapshot snapshot;
    private final OpenTransactions transactions = new OpenTransactions();

    /** Evaluates everything in the given sessions, whatever their zone. */
    public PostgresSource(Database database) {
        this(new Snapshot(database), null);
    }

    private PostgresSource(Snapshot snapshot, @Nullable ClientSessions client) {
        this.database = snapshot.database();
        this.snapshot = snapshot;
        this.client = client;
    }

    public static PostgresSource open(Endpoint endpoint, int channels, SqlZone zone) {
        int sessions = channels + SPARE_SESSIONS;
        ZoneId local = zone.local() ? zone.named() : null;
        Map<String, String> settings = local == null ? Map.of() : Map.of("TimeZone", PostgresDialect.timeZone(local));
        Snapshot snapshot = new Snapshot(Database.open(endpoint, PostgresDialect.poolable(settings), sessions));
        return new PostgresSource(
                snapshot, local == null ? new ClientSessions(endpoint, snapshot, sessions, zone.named()) : null);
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
    public Scan scan(SourceTable table, Selection selection, @Nullable String position) {
        // Behind a pooler, this is found out before the planning of tables competes for its connections.
        snapshot.canBeShared();
        if (!selection.expressions().isEmpty()) {
            return readWithExpressions(table, selection);
        }
        boolean evaluatesSql =
                selection.where() != null || table.kind() == SourceTable.Kind.VIEW || selection.allowRowSecurity();
        Snapshot moment = evaluatesSql ? forUsersSql() : snapshot;
        return moment.database().call(session -> {
            PostgresTable own = new PostgresCatalog(session).describe(table.path(), selection);
            Inheritance found = Inheritance.of(session, table, own);
            boolean mayMeetPolicies = evaluatesSql || own.rowSecurity() || own.storage() == PostgresTable.Storage.NONE;
            RowSecurity.Mode policies = mayMeetPolicies
                    ? RowSecurity.check(session, table.path(), found.from(own), selection)
                    : RowSecurity.Mode.NO_POLICIES;
            Inheritance inheritance = selection.key().isEmpty() ? found.withKeyChecked(session, own) : found;
            PostgresRelation relation = new PostgresRelation(
                    session,
                    inheritance.describe(own),
                    moment,
                    transactions,
                    inheritance.from(own),
                    TableGuard.of(own),
                    inheritance,
                    policies);
            return new JdbcScan(session, relation, selection);
        });
    }

    private Scan readWithExpressions(SourceTable table, Selection selection) {
        PostgresTable own;
        Inheritance inheritance;
        try (Session session = database.session()) {
            own = new PostgresCatalog(session).describe(table.path(), selection);
            inheritance = Inheritance.of(session, table, own);
        }
        String select = selection.query(
                PostgresDialect.INSTANCE.quoteAll(own.schema().columnNames()), inheritance.fromWhere(own));
        return query(table.path(), select, selection, inheritance);
    }

    @Override
    public Scan query(TablePath name, String typed, Selection selection) {
        return query(name, typed, selection, Inheritance.NONE);
    }

    private Scan query(TablePath name, String typed, Selection selection, Inheritance inheritance) {
        PostgresQuery query = PostgresQuery.of(name, typed);
        Snapshot moment = forUsersSql();
        return moment.database().call(session -> {
            RowSecurity.Mode policies = RowSecurity.check(session, name, query.from(), selection);
            session.begin();
            List<PostgresQuery.Attribute> attributes = QueryColumns.describing(() -> query.attributes(session));
            PostgresRelation relation = new PostgresRelation(
                    session,
                    query.describe(session, attributes),
                    moment,
                    transactions,
                    query.from(),
                    TableGuard.ofQuery(query, attributes),
                    inheritance,
                    policies);
            return new JdbcScan(session, relation, selection);
        });
    }

    private Snapshot forUsersSql() {
        return client == null ? snapshot : client.snapshot();
    }

    @Override
    public Optional<ZoneId> sqlZone() {
        return client == null ? Optional.empty() : client.zone();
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
        if (client != null) {
            client.close();
        }
    }
}
