package dev.landfall.ledger.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlCatalog;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlServer;
import dev.landfall.jdbc.mysql.TableDefinition;
import dev.landfall.ledger.jdbc.DdlScope;
import dev.landfall.ledger.jdbc.LedgerDialect;
import dev.landfall.ledger.jdbc.LedgerScripts;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ledger in MySQL or MariaDB: tables prefixed {@code _landfall_} in the URL's database, and named locks. */
public final class MySqlLedger implements LedgerDialect {
    static final String PREFIX = MySqlCatalog.LEDGER_PREFIX;

    private static final int DUPLICATE_COLUMN = 1060;
    private static final int NO_SUCH_SESSION = 1094;
    private static final int NOT_OUR_SESSION = 1095;
    private static final int SMALL_PACKET = 64 * 1024;

    private final String database;

    /** Empty, or what follows {@link #PREFIX} in the names of a detached ledger's tables. */
    private final String infix;

    /** Creates the dialect for a ledger that is in its own target. */
    public MySqlLedger(String database) {
        this(database, "");
    }

    private MySqlLedger(String database, String infix) {
        this.database = database;
        this.infix = infix;
    }

    /**
     * Returns the dialect for the ledger of a target elsewhere. That ledger has its own tables and locks, whose names
     * contain the given hexadecimal digits.
     */
    public static MySqlLedger detached(String database, String name) {
        return new MySqlLedger(database, name + "_");
    }

    @Override
    public int longestTableName() {
        return 255;
    }

    @Override
    public boolean isDetached() {
        return !infix.isEmpty();
    }

    @Override
    public void runDdl(Session session, List<String> statements, DdlScope scope) {
        if (!isDetached()) {
            statements.forEach(session::execute);
        }
    }

    /**
     * Returns the statement that tags a session as belonging to a process. It takes a named lock, because no other tag
     * can be seen without a privilege.
     */
    public static String tagSession(String tag) {
        return "do get_lock(concat(" + MySqlDialect.INSTANCE.literal(tag) + ", ' ', connection_id()), 0)";
    }

    /** The prefix includes the database, because a user's statement may change a session's default database. */
    @Override
    public String prefix() {
        return MySqlDialect.INSTANCE.quote(database) + "." + PREFIX + infix;
    }

    String database() {
        return database;
    }

    @Override
    public boolean exists(Session session) {
        return TableDefinition.exists(session, new TablePath(database, PREFIX + infix + "format"));
    }

    @Override
    public void migrate(Session session, int format) {
        String options = MySqlServer.of(session).tableOptions();
        String script = LedgerScripts.read(this, format).replace(PREFIX, PREFIX + infix);
        for (String statement : script.replaceAll("(?m)^--.*", "").strip().split(";\\s*", 0)) {
            executeOnce(session, statement.startsWith("create table") ? statement + " " + options : statement);
        }
    }

    /** MySQL has no ADD COLUMN IF NOT EXISTS. */
    private static void executeOnce(Session session, String statement) {
        try {
            session.execute(statement);
        } catch (LandfallException e) {
            if (MySqlDialect.errorCode(e) != DUPLICATE_COLUMN) {
                throw e;
            }
        }
    }

    @Override
    public String onDuplicate(String key, List<String> columns) {
        return columns.stream()
                .map(column -> column + " = values(" + column + ")")
                .collect(joining(", ", "on duplicate key update ", ""));
    }

    @Override
    public void exclusively(Session session, Runnable work) {
        new NamedLock(session, infix + "ledger").aroundWithIdleTimeout(() -> session.transact(work));
    }

    @Override
    public long insert(Session session, String sql, @Nullable Object... parameters) {
        session.execute(sql, parameters);
        return session.number("select last_insert_id()");
    }

    @Override
    public String shareLock() {
        return "lock in share mode";
    }

    @Override
    public String now() {
        return "now(6)";
    }

    @Override
    public String epochMillis(String time) {
        return "(timestampdiff(microsecond, '1970-01-01', " + time + ") div 1000)";
    }

    @Override
    public void lockRun(Session session, long runId) {
        new NamedLock(session, infix + "run " + runId).take();
    }

    @Override
    public boolean isRunLocked(Session session, long runId) {
        return new NamedLock(session, infix + "run " + runId).isTaken();
    }

    @Override
    public void endSessions(Session session, String tag) {
        for (String id : session.texts(
                "select id from information_schema.processlist"
                        + " where is_used_lock(concat(?, ' ', id)) = id and id <> connection_id()",
                tag)) {
            try {
                session.execute("kill " + id);
            } catch (LandfallException e) {
                if (!Set.of(NO_SUCH_SESSION, NOT_OUR_SESSION).contains(MySqlDialect.errorCode(e))) {
                    throw e;
                }
            }
        }
    }

    @Override
    public void recover(Session session, long runId, Collection<TablePath> targets) {
        if (!isDetached()) {
            new RecoverableDdl(session, this).recover(runId, targets);
            new WorkTables(this).sweep(session);
        }
    }

    @Override
    public void showNewTables(Session session, String stream) {
        new NewStreamTables(session, this).showAll(stream);
    }

    /** Escaping can double the size of a value in a statement. */
    @Override
    public void checkSize(Session session, String what, long bytes) {
        if (bytes > SMALL_PACKET) {
            MySqlServer.of(session).checkPacket(what, 2 * bytes + 4096);
        }
    }
}
