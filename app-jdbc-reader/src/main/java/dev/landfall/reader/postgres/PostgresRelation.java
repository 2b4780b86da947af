package dev.landfall.reader.postgres;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.RoundTrip;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresColumn;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.jdbc.postgres.PostgresTable;
import dev.landfall.jdbc.postgres.SqlAscii;
import dev.landfall.reader.cursor.LateCommits;
import dev.landfall.reader.split.Rows;
import dev.landfall.reader.split.SplitColumn;
import dev.landfall.reader.table.ReadableTable;
import dev.landfall.reader.table.SessionReader;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A PostgreSQL table, view or query, read by binary COPY. */
final class PostgresRelation implements ReadableTable {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;
    private static final SplitColumn CTID =
            new SplitColumn("ctid", "ctid", true, false, PostgresRelation::outputText, SQL::literal);
    private static final Set<TypeKind> INTEGERS = EnumSet.of(TypeKind.INT16, TypeKind.INT32, TypeKind.INT64);

    private static final Pattern TIME_WITHOUT_OFFSET = Pattern.compile("\\d{4}-\\d\\d-\\d\\d [\\d:.]+");

    /** The text of a value that may have instants inside, as it is in UTC. The session then gets its own zone back. */
    private static final String TEXT_IN_UTC = """
            case when set_config('TimeZone', 'UTC', true) <> ''
              then (%s) || left(set_config('TimeZone', landfall_zone, true), 0) end""";

    /** Sizes are those of the files, and so never stale. */
    private static final String STATISTICS = """
            select coalesce(sum(greatest(reltuples, 0) / greatest(relpages, 1) * pg_relation_size(oid)
                / current_setting('block_size')::int), 0)::bigint as stated_rows, coalesce(sum(pg_table_size(oid)), 0)::bigint as stated_bytes
            from pg_class where relkind <> 'p'
              and oid = any (array(select relid::oid from pg_partition_tree(%1$s::oid)) || %1$s::oid || %2$s)
            """;

    /** Scans of a ctid range came with version 14. They need a grant on the table, not just on its columns. */
    private static final String PAGES = """
            select pg_relation_size(?::oid) / current_setting('block_size')::int
            where current_setting('server_version_num')::int >= 140000 and has_table_privilege(?::oid, 'select')
            """;

    private final Database database;
    private final PostgresTable table;
    private final Snapshot snapshot;
    private final OpenTransactions transactions;
    private final String from;
    private final TableGuard guard;
    private final Inheritance inheritance;
    private final RowSecurity.Mode policies;
    private final boolean sqlAscii;

    PostgresRelation(
            Session session,
            PostgresTable table,
            Snapshot snapshot,
            OpenTransactions transactions,
            String from,
            TableGuard guard,
            Inheritance inheritance,
            RowSecurity.Mode policies) {
        this.database = session.database();
        this.table = table;
        this.snapshot = snapshot;
        this.transactions = transactions;
        this.from = from;
        this.guard = guard;
        this.inheritance = inheritance;
        this.policies = policies;
        this.sqlAscii = SqlAscii.isEncodingOf(session);
    }

    @Override
    public TableSchema schema() {
        return table.schema();
    }

    @Override
    public String from() {
        return from;
    }

    /** A query, which has no OID, has them in its own text. */
    @Override
    public List<String> conditions() {
        return table.oid() == 0 ? List.of() : inheritance.conditions();
    }

    @Override
    public String extent() {
        return inheritance.extent();
    }

    @Override
    public boolean isView() {
        return table.storage() == PostgresTable.Storage.NONE;
    }

    @Override
    public boolean keyIsPrimary() {
        return table.keyIsPrimary();
    }

    @Override
    public boolean keyIsOrdered() {
        return true;
    }

    @Override
    public Optional<String> whyUnsplit() {
        return snapshot.canBeShared()
                ? Optional.empty()
                : Optional.of(
                        "The source's pooler has only one connection free, so each table is read in one piece, as of a moment of its own.");
    }

    @Override
    public Optional<String> moment() {
        return snapshot.canBeShared() ? Optional.of(snapshot.name()) : Optional.empty();
    }

    @Override
    public void joinMoment(String moment) {
        snapshot.borrow(moment);
    }

    @Override
    public List<String> notes() {
        return inheritance.notes(schema().path());
    }

    /** A composite can be neither NULL nor NOT NULL. Other types' operators may lie outside the search path. */
    @Override
    public Optional<SplitColumn> splitColumn(String name) {
        if (name.equals(CTID.name()) && !isView()) {
            return Optional.of(CTID);
        }
        return table.columns().stream()
                .filter(column -> column.name().equals(name)
                        && column.origin() != PostgresColumn.Origin.COMPOSITE
                        && column.model().type().kind() != TypeKind.JSON)
                .findFirst()
                .map(column -> new SplitColumn(
                        name,
                        SQL.quote(name),
                        column.origin() == PostgresColumn.Origin.BUILT_IN,
                        INTEGERS.contains(column.model().type().kind()),
                        value -> isUnchecked(column) ? SqlAscii.sendable(outputText(value)) : outputText(value),
                        column.model().type().kind() == TypeKind.INSTANT ? PostgresRelation::instant : SQL::literal));
    }

    /** A cursor's time that names no offset is in UTC, whatever zone the session is in. */
    private static String instant(String value) {
        return SQL.literal(TIME_WITHOUT_OFFSET.matcher(value).matches() ? value + "+00" : value);
    }

    @Override
    public String compare(List<String> key, Operator operator, List<String> bound) {
        return "(%s) %s (%s)".formatted(String.join(", ", key), operator.sql(), String.join(", ", bound));
    }

    @Override
    public String statisticsQuery() {
        return STATISTICS.formatted(table.oid(), inheritance.readOids());
    }

    @Override
    public String bytesOf(Column column) {
        boolean plain = column.declaredType().matches("text|bytea|character varying(\\(\\d+\\))?");
        return (plain ? "octet_length(" : "pg_column_size(") + SQL.quote(column.name()) + ")";
    }

    @Override
    public Optional<Pages> pages(Session session) {
        return table.storage() == PostgresTable.Storage.OWN
                ? session.first(
                        PAGES,
                        row -> new Pages(CTID, row.getLong(1), page -> "(" + page + ",0)"),
                        table.oid(),
                        table.oid())
                : Optional.empty();
    }

    @Override
    public Instant clock(Session session) {
        return session.query(
                        "select clock_timestamp()",
                        row -> row.getObject(1, OffsetDateTime.class).toInstant())
                .get(0);
    }

    @Override
    public LateCommits lateCommits(Session session) {
        return transactions.on(session);
    }

    @Override
    public String incarnation(Session session) {
        return session.texts("select concat(pg_relation_filenode(?::oid))", table.oid())
                .get(0);
    }

    @Override
    public void beginWriting(Session session) {
        session.begin();
        session.execute("set local transaction read write");
    }

    @Override
    public String grantDelete(Session session) {
        return "GRANT DELETE ON %s TO %s"
                .formatted(
                        SQL.quote(schema().path()),
                        SQL.quote(session.texts("select current_user").get(0)));
    }

    @Override
    public SplitReader stream(Rows rows, TableSchema model) {
        return snapshot.read(model, (session, trip) -> prepare(session, trip, rows), session -> {
            CopyCursor copy = copy(session, rows, "");
            return policies == RowSecurity.Mode.OPEN_POLICIES
                    ? RowSecurity.checkedAtEnd(session, schema().path(), copy)
                    : copy;
        });
    }

    @Override
    public SplitReader peek(Rows rows, TableSchema model, int limit) {
        return SessionReader.open(database, model, session -> {
            prepare(session, new RoundTrip(session), rows);
            return copy(session, rows, " limit " + limit);
        });
    }

    private void prepare(Session session, RoundTrip trip, Rows rows) {
        trip.execute("set local row_security = " + (policies != RowSecurity.Mode.NO_POLICIES));
        if (!isView()) {
            // The channels are the parallelism; workers and compiling would only add to a plain scan's cost.
            trip.execute("set local max_parallel_workers_per_gather = 0; set local jit = off");
        }
        guard.check(session, trip, rows);
    }

    private CopyCursor copy(Session session, Rows rows, String limit) throws SQLException {
        String values = table.columns().stream().map(this::value).collect(joining(", "));
        CopyCursor.Rows adding = sqlAscii ? new UncheckedText(table.columns()) : RowBatchBuilder::addRow;
        if (table.columns().stream().noneMatch(this::needsUtc)) {
            return new CopyCursor(session, rows.select(values) + limit, adding);
        }
        // OFFSET keeps the user's SQL in a query of its own, which is evaluated before the zone is changed.
        String inner =
                rows.select(SQL.quoteAll(schema().columnNames()) + ", current_setting('TimeZone') as landfall_zone");
        return new CopyCursor(
                session, "select %s from (%s%s offset 0) evaluated".formatted(values, inner, limit), adding);
    }

    private String value(PostgresColumn column) {
        String name = SQL.quote(column.name());
        String value = column.readAsText() || isUnchecked(column) ? outputText(name) : name;
        String inUtc = needsUtc(column) ? TEXT_IN_UTC.formatted(value) : value;
        return isUnchecked(column) ? UncheckedText.bytesOf(inUtc) : inUtc;
    }

    private boolean isUnchecked(PostgresColumn column) {
        return sqlAscii && UncheckedText.isText(column);
    }

    /** Arrays, ranges and composites travel as text, which must not depend on the zone that a filter needs. */
    private boolean needsUtc(PostgresColumn column) {
        return snapshot.isJoined()
                && column.readAsText()
                && (column.origin() != PostgresColumn.Origin.BUILT_IN
                        || column.model().declaredType().matches("tstz.*|timestamp.* with time zone.*"));
    }

    /** A cast to text is not always the output function, and IS NULL is true of a composite of NULLs. */
    private static String outputText(String value) {
        return "case when num_nulls(%1$s) = 0 then concat(%1$s) end".formatted(value);
    }
}
