package dev.landfall.ledger.postgres;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.ledger.jdbc.DdlRunner;
import dev.landfall.ledger.jdbc.DdlScope;
import dev.landfall.ledger.jdbc.LedgerDialect;
import dev.landfall.ledger.jdbc.LedgerScripts;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The ledger in PostgreSQL: the schema {@code _landfall}, and advisory locks. */
public final class PostgresLedger implements LedgerDialect {
    public static final String SCHEMA = "_landfall";

    /** The first half of every advisory lock's key, "LAND" in ASCII. The second is a run, or 0 for the ledger. */
    private static final int LOCKS = 0x4C414E44;

    /** The statements that give the named tables the owner and the grants of the table {@code format}. */
    private static final String SHARING = """
            select statement from pg_class model, unnest(string_to_array(?, ',')) as added (name),
                lateral (select format('alter table %s owner to %s', name, model.relowner::regrole)
                    union all
                    select format('grant %s on %s to %s', privilege_type, name,
                        case grantee when 0 then 'public' else grantee::regrole::text end)
                    from aclexplode(model.relacl) where grantee <> model.relowner) as needed (statement)
            where model.oid = ?::regclass
            """;

    private final DdlRunner ddlRunner;

    private final String schema;
    private final int locks;

    /** Creates the dialect for a ledger that is in its own target. */
    public PostgresLedger(DdlRunner ddlRunner) {
        this(ddlRunner, SCHEMA, LOCKS);
    }

    private PostgresLedger(DdlRunner ddlRunner, String schema, int locks) {
        this.ddlRunner = ddlRunner;
        this.schema = schema;
        this.locks = locks;
    }

    /**
     * Returns the dialect for the ledger of a target elsewhere. That ledger has its own schema and locks, which are
     * derived from the given hexadecimal digits.
     */
    public static PostgresLedger detached(String name) {
        return new PostgresLedger(
                (session, statements, scope) -> {}, SCHEMA + "_" + name, name.hashCode() & Integer.MAX_VALUE);
    }

    @Override
    public boolean isDetached() {
        return !schema.equals(SCHEMA);
    }

    @Override
    public String prefix() {
        return schema + ".";
    }

    @Override
    public boolean exists(Session session) {
        record Found(String owner, boolean readable) {}
        Optional<Found> found = session.first(
                "select relowner::regrole::text, has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select')"
                        + " from pg_class c join pg_namespace n on n.oid = relnamespace where nspname = ?::name and relname = 'format'",
                row -> new Found(row.getString(1), row.getBoolean(2)),
                schema);
        if (found.isPresent() && !found.get().readable()) {
            String user =
                    PostgresDialect.INSTANCE.quote(session.database().address().user());
            throw LandfallException.usage(
                    ("The target's ledger belongs to %1$s. To load as this user too, run there: GRANT %1$s TO %2$s; or, just to read it:"
                                    + " GRANT USAGE ON SCHEMA %3$s TO %2$s; GRANT SELECT ON ALL TABLES IN SCHEMA %3$s TO %2$s;")
                            .formatted(found.get().owner(), user, schema));
        }
        return found.isPresent();
    }

    @Override
    public void migrate(Session session, int format) {
        createSchema(session, schema);
        List<String> before = tables(session);
        session.execute(LedgerScripts.read(this, format).replace(SCHEMA + ".", prefix()));
        if (!before.isEmpty()) {
            // Whoever could load into the ledger, or read it, still can.
            String added = tables(session).stream()
                    .filter(table -> !before.contains(table))
                    .collect(joining(","));
            session.texts(SHARING, added, prefix() + "format").forEach(session::execute);
        }
    }

    private List<String> tables(Session session) {
        return session.texts(
                "select format('%I.%I', schemaname, tablename) from pg_tables where schemaname = ?::name", schema);
    }

    @Override
    public String onDuplicate(String key, List<String> columns) {
        return columns.stream()
                .map(column -> column + " = excluded." + column)
                .collect(joining(", ", "on conflict (" + key + ") do update set ", ""));
    }

    /** Creates a schema if it is missing. IF NOT EXISTS would ask for the privilege even when it is there. */
    public static void createSchema(Session session, String schema) {
        if (session.test("select exists (select from pg_namespace where nspname = ?)", schema)) {
            return;
        }
        PostgresDialect dialect = PostgresDialect.INSTANCE;
        ServerAddress address = session.database().address();
        if (!session.test("select has_database_privilege(current_database(), 'create')")) {
            throw LandfallException.usage(
                    "%s has no privilege to create the schema %s in the target. Run there: GRANT CREATE ON DATABASE %s TO %s;"
                            .formatted(
                                    address.user(),
                                    schema,
                                    dialect.quote(address.database()),
                                    dialect.quote(address.user())));
        }
        session.execute("create schema " + dialect.quote(schema));
    }

    @Override
    public void exclusively(Session session, Runnable work) {
        session.transact(() -> {
            // If this process freezes in here, the server ends its session rather than let every other job wait.
            session.execute("set local idle_in_transaction_session_timeout = '20s'; set local lock_timeout = '30s';"
                    + " select pg_advisory_xact_lock(" + locks + ", 0)");
            work.run();
        });
    }

    @Override
    public long insert(Session session, String sql, @Nullable Object... parameters) {
        return session.number(sql + " returning id", parameters);
    }

    @Override
    public String shareLock() {
        return "for share";
    }

    @Override
    public String now() {
        return "clock_timestamp()";
    }

    @Override
    public String epochMillis(String time) {
        return "(extract(epoch from " + time + ") * 1000)::bigint";
    }

    @Override
    public void runDdl(Session session, List<String> statements, DdlScope scope) {
        // Readers queue behind DDL that waits.
        session.execute("set local lock_timeout = '2s'");
        ddlRunner.run(session, statements, scope);
    }

    @Override
    public void lockRun(Session session, long runId) {
        session.execute("select pg_advisory_lock(?, ?)", locks, Math.toIntExact(runId));
    }

    @Override
    public boolean isRunLocked(Session session, long runId) {
        return session.test(
                "select exists (select from pg_locks where locktype = 'advisory' and granted and classid::bigint = ?"
                        + " and objid::bigint = ? and objsubid = 2"
                        + " and database = (select oid from pg_database where datname = current_database()))",
                locks,
                runId);
    }

    @Override
    public void endSessions(Session session, String tag) {
        session.execute(
                "select pg_terminate_backend(pid) from pg_stat_activity"
                        + " where application_name = ? and usename = current_user and pid <> pg_backend_pid()",
                tag);
    }
}
