package dev.landfall.reader.postgres;

import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.source.Selection;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.SourceTable;
import dev.landfall.core.source.SqlZone;
import dev.landfall.core.source.TableRead;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.postgres.PostgresCatalog;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.jdbc.postgres.PostgresQuery;
import dev.landfall.jdbc.postgres.PostgresTable;
import dev.landfall.jdbc.query.QueryColumns;
import dev.landfall.reader.table.JdbcTableRead;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database, all of whose tables are read as of one moment. */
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
        Snapshot moment = selection.where() != null || table.kind() == SourceTable.Kind.VIEW ? forUsersSql() : snapshot;
        return moment.database().call(session -> {
            PostgresTable described = new PostgresCatalog(session).describe(table.path(), selection);
            return new JdbcTableRead(
                    session, new PostgresRelation(session, described, moment, transactions), selection);
        });
    }

    @Override
    public TableRead query(TablePath name, String typed, Selection selection) {
        PostgresQuery query = PostgresQuery.of(name, typed);
        Snapshot moment = forUsersSql();
        return moment.database().call(session -> {
            session.begin();
            List<PostgresQuery.Attribute> attributes = QueryColumns.describing(() -> query.attributes(session));
            PostgresRelation relation = new PostgresRelation(
                    session,
                    query.describe(session, attributes),
                    moment,
                    transactions,
                    query.from(),
                    TableGuard.ofQuery(query, attributes));
            return new JdbcTableRead(session, relation, selection);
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
