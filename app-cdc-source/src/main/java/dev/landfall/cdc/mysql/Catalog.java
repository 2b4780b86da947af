package dev.landfall.cdc.mysql;

import static java.util.Objects.requireNonNull;

import dev.landfall.cdc.flow.SourceLog;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlCatalog;
import dev.landfall.jdbc.mysql.MySqlColumn;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlTable;
import dev.landfall.reader.mysql.MySqlSource;
import dev.landfall.transform.ExcludedColumns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Describes tables, and ties a table's copy to a position in the log. */
record Catalog(Server server, MySqlSource source, ExcludedColumns excluded) {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final Pattern HIDDEN_COLUMNS =
            Pattern.compile("\\n *(UNIQUE KEY .* USING HASH|(UNIQUE )?KEY `.*` \\((.*,)?\\()");
    private static final Pattern CHARSET = Pattern.compile("\\n\\).*? DEFAULT CHARSET=(\\w+)");

    private static final int NO_LOCK_PRIVILEGE = 1044;
    static final int LOCK_WAIT_TIMEOUT = 1205;

    private record Described(MySqlTable table, MySqlLogSchema logSchema, boolean transactional) {}

    MySqlLogSchema adopt(TablePath path) {
        return server.database()
                .call(session -> describe(session, path))
                .logSchema()
                .with(MySqlLogSchema.Trust.ADOPTED);
    }

    MySqlLogSchema logSchema(TablePath path, StorageIds storage) {
        return server.database()
                .call(session -> describe(session, path, storage))
                .logSchema();
    }

    /**
     * @param read how far the log has been read
     * @param gtids the transactions before that position, where they are known
     */
    Optional<SourceLog.CopyPlan<MySqlLogSchema>> planCopy(
            TablePath path, LongSupplier read, Supplier<@Nullable String> gtids) {
        Database database = server.database();
        if (database.call(session -> session.texts(
                        "select table_name from information_schema.tables where table_schema = database() and table_name = ?",
                        path.name()))
                .isEmpty()) {
            return Optional.empty();
        }
        Scan rows = source.scan(new SourceTable(path, SourceTable.Kind.TABLE), Selection.ALL);
        Described found = database.call(session -> describe(session, path));
        AtomicLong moment = new AtomicLong();
        Consumer<Session> snapshot =
                session -> moment.set(snapshot(session, found).order());
        // Changes to rows with a key can be applied over a later copy. With no key, the copy must be of the very
        // moment.
        SplitReader whole = found.table().schema().key().isEmpty() ? source.stream(found.table(), snapshot) : null;
        Runnable release = () -> Optional.ofNullable(whole).ifPresent(SplitReader::close);
        // MySQL lets writers pass a waiting lock, so a busy table would never give one. Its GTIDs do without.
        boolean byGtids = whole == null && found.transactional() && !server.mariadb() && gtids.get() != null;
        try {
            if (byGtids) {
                moment.set(database.call(server::end).order());
            } else if (whole == null) {
                database.transact(snapshot);
            }
            // The log shows a commit just before other sessions see it.
            if (moment.get() < read.getAsLong()
                    || !rows.schema().equals(found.logSchema().schema())
                    || !database.call(session -> describe(session, path)).equals(found)) {
                throw LandfallException.retryable(path + " is changing.");
            }
        } catch (RuntimeException e) {
            release.run();
            throw e;
        }
        return Optional.of(new SourceLog.CopyPlan<>(
                found.logSchema(),
                Map.of(),
                whole == null ? rows::split : hints -> new SplitPlan(List.of(new Split(1, "", "all rows")), false, 0),
                whole == null ? rows::open : split -> whole,
                () -> {
                    boolean reached = read.getAsLong() >= moment.get();
                    if (reached && byGtids) {
                        database.transact(session -> server.awaitVisible(session, requireNonNull(gtids.get())));
                    }
                    return reached;
                },
                release));
    }

    /** Starts a transaction that sees the table exactly as it was at the position that this returns. */
    private BinlogPosition snapshot(Session session, Described found) {
        if (server.mariadb() && found.transactional()) {
            return server.startSnapshot(session);
        }
        Optional<BinlogPosition> unlocked = found.transactional()
                ? server.startSnapshotBetweenCommits(
                        session, found.table().schema().key().isEmpty())
                : Optional.empty();
        return unlocked.orElseGet(() -> snapshotUnderLock(session, found));
    }

    /** The lock is waited for a second at most, and held for two statements. */
    private BinlogPosition snapshotUnderLock(Session session, Described found) {
        String table = SQL.quote(found.table().schema().path());
        Session locker = server.database().session();
        try {
            locker.execute("set lock_wait_timeout = 1");
            locker.execute("lock tables " + table + " read");
            session.execute(Server.SNAPSHOT);
            return server.end(session);
        } catch (LandfallException e) {
            throw switch (MySqlDialect.errorCode(e)) {
                case NO_LOCK_PRIVILEGE ->
                    LandfallException.usage("Its copy needs a moment's lock. Run on the source: "
                            + new MySqlCatalog(session).grant("LOCK TABLES", "*") + ";");
                case LOCK_WAIT_TIMEOUT ->
                    LandfallException.usage(
                            "Its copy waits for a moment in which no transaction writes to it. An InnoDB table with a key needs none, if MySQL has gtid_mode = ON.");
                default -> e;
            };
        } finally {
            locker.discard();
        }
    }

    private Described describe(Session session, TablePath path) {
        return describe(session, path, StorageIds.read(server, session));
    }

    private Described describe(Session session, TablePath path, StorageIds storage) {
        session.begin();
        MySqlTable table = new MySqlCatalog(session).describe(path);
        if (table.view()) {
            throw LandfallException.usage(path + " is a view, and has no changes of its own. Leave it out.");
        }
        String definition = session.query("show create table " + SQL.quote(path), row -> row.getString(2))
                .get(0);
        String options = definition.substring(definition.indexOf("\n)"));
        boolean transactional = options.startsWith("\n) ENGINE=InnoDB");
        if (options.contains(" WITH SYSTEM VERSIONING")) {
            throw LandfallException.usage(
                    path + " is system-versioned, and its log mixes old rows with new. Sync it without --follow.");
        } else if (!options.matches("(?s)\\n\\) ENGINE=(InnoDB|MyISAM|Aria|MEMORY|ROCKSDB)\\b.*")) {
            throw LandfallException.usage(
                    path + " has an engine whose changes the log may not have. Sync it without --follow.");
        } else if (!transactional && table.schema().key().isEmpty()) {
            throw LandfallException.usage(
                    "With neither a key nor snapshots, its copy cannot be joined to the log. Run on the source: ALTER TABLE "
                            + SQL.quote(path) + " ENGINE=InnoDB;");
        }
        for (MySqlColumn column : table.columns()) {
            if (column.model().declaredType().endsWith("*/")) {
                throw LandfallException.usage(
                        "The column %s of %s is %s, which is stored in a way that Landfall cannot read from the log. Alter it to the plain type."
                                .formatted(column.name(), path, column.model().declaredType()));
            }
        }
        Matcher charset = CHARSET.matcher(options);
        return new Described(
                table,
                new MySqlLogSchema(
                        table.schema(),
                        table.columns().stream().map(MySqlColumn::charset).toList(),
                        charset.find() ? charset.group(1) : "",
                        table.keyIsPrimary(),
                        HIDDEN_COLUMNS.matcher(definition).find(),
                        new ForeignKeys(server, session, column -> excluded.has(path, column))
                                .cascadesInto(server.name(path), definition),
                        storage.of(path).orElse(""),
                        CatalogEntry.created(session, path).orElse(null),
                        MySqlLogSchema.Trust.EXACT),
                transactional);
    }
}
