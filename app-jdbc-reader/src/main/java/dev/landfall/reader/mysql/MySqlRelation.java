package dev.landfall.reader.mysql;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlCatalog;
import dev.landfall.jdbc.mysql.MySqlColumn;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlQuery;
import dev.landfall.jdbc.mysql.MySqlTable;
import dev.landfall.reader.cursor.LateCommits;
import dev.landfall.reader.split.Rows;
import dev.landfall.reader.split.SplitColumn;
import dev.landfall.reader.table.ReadableTable;
import dev.landfall.reader.table.SessionReader;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A MySQL or MariaDB table, view or query, read by a streamed query. */
final class MySqlRelation implements ReadableTable {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    /** The LIMIT keeps it apart from any query around it, in which the server would open every table. */
    private static final String STATISTICS = """
            select table_rows, data_length from information_schema.tables where table_schema = database() and table_name = %s limit 1
            """;

    private final Database database;
    private final MySqlTable table;
    private final List<String> notes;
    private final @Nullable MySqlQuery query;
    private final SessionZone zone;
    private final @Nullable SplitReads splits;

    /** @param query what the table is the result of, if it is one */
    MySqlRelation(Sessions sessions, MySqlTable table, List<String> notes, @Nullable MySqlQuery query) {
        Snapshots snapshots = sessions.snapshots();
        this.zone = sessions.zone();
        this.query = query;
        this.database = sessions.database();
        this.splits = snapshots == null ? null : new SplitReads(database, table, snapshots);
        this.table = table;
        this.notes = notes;
    }

    @Override
    public TableSchema schema() {
        return table.schema();
    }

    @Override
    public String from() {
        return query == null ? SQL.quote(schema().path()) : query.from();
    }

    @Override
    public boolean isView() {
        return table.view();
    }

    @Override
    public boolean keyIsPrimary() {
        return table.keyIsPrimary();
    }

    @Override
    public boolean keyIsOrdered() {
        return table.keyIsOrdered();
    }

    @Override
    public boolean splitsShareSnapshot(boolean apart) {
        return splits == null || (!apart && splits.canBeParallel());
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    @Override
    public Optional<SplitColumn> splitColumn(String name) {
        return table.columns().stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .flatMap(column -> MySqlOrder.of(column, zone));
    }

    /** IS NULL can be true of a zero date, which a range has too. */
    @Override
    public String isNull(String expression) {
        return expression + " <=> null";
    }

    @Override
    public String statisticsQuery() {
        return STATISTICS.formatted(SQL.literal(schema().path().name()));
    }

    @Override
    public String bytesOf(Column column) {
        return "length(" + SQL.quote(column.name()) + ")";
    }

    @Override
    public Instant clock(Session session) {
        return Instant.parse(session.texts("select date_format(utc_timestamp(6), '%Y-%m-%dT%H:%i:%s.%fZ')")
                .get(0));
    }

    @Override
    public LateCommits lateCommits(Session session) {
        return new UncommittedRows(schema());
    }

    @Override
    public Optional<String> noValue(Column column) {
        return column.type().kind().family() == TypeKind.Family.DATE ? Optional.of("'0000-00-00'") : Optional.empty();
    }

    @Override
    public void beginWriting(Session session) {
        session.begin();
        session.execute("start transaction read write");
    }

    @Override
    public long delete(Session session, Rows rows) {
        return KeyedDelete.run(session, rows).orElseGet(() -> ReadableTable.super.delete(session, rows));
    }

    @Override
    public String grantDelete(Session session) {
        return new MySqlCatalog(session)
                .grant("DELETE", SQL.quote(schema().path().name()));
    }

    @Override
    public SplitReader stream(Rows rows, TableSchema model) {
        return SessionReader.open(database, model, select(rows, ""));
    }

    @Override
    public SplitReader streamPart(Rows part, TableSchema model) {
        return splits != null && splits.hasSnapshots() ? splits.open(model, select(part, "")) : stream(part, model);
    }

    /** One query would keep the table locked against DDL until its last row. */
    @Override
    public SplitReader streamInTurn(Rows rows, List<Rows> parts, TableSchema model) {
        return splits != null && splits.hasSnapshots()
                ? splits.inTurn(
                        model, parts.stream().map(part -> select(part, "")).toList())
                : stream(rows, model);
    }

    @Override
    public SplitReader peek(Rows rows, TableSchema model, int limit) {
        return SessionReader.open(database, model, select(rows, " limit " + limit));
    }

    private SessionReader.Query select(Rows rows, String limit) {
        return session -> {
            requireUnchanged(session);
            return new ResultCursor(
                    session, table.columns(), zone == SessionZone.UTC, values -> rows.select(values) + limit);
        };
    }

    private void requireUnchanged(Session session) {
        try {
            List<MySqlColumn> locked = query == null
                    ? new MySqlCatalog(session).lockGrantedColumns(schema().path())
                    : query.describe(session).columns();
            Map<String, MySqlColumn> present =
                    locked.stream().collect(Collectors.toMap(MySqlColumn::name, column -> column));
            for (MySqlColumn described : table.columns()) {
                MySqlColumn now = present.get(described.name());
                if (now == null || !described.readsLike(now)) {
                    throw changed(schema().path(), null);
                }
            }
        } catch (LandfallException e) {
            // A table that is gone: describing it afresh says so.
            throw e.kind() == LandfallException.Kind.USAGE ? changed(schema().path(), e) : e;
        }
    }

    static LandfallException changed(TablePath path, @Nullable LandfallException cause) {
        return new LandfallException(
                LandfallException.Kind.TRANSIENT,
                "%s was altered after the read began, so it must be read again.".formatted(path),
                cause);
    }
}
