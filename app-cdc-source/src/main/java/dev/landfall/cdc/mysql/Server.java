package dev.landfall.cdc.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.util.Retry;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A MySQL or MariaDB server that has been found ready for capture.
 *
 * @param foldsNames whether it takes names of tables in any letter case
 * @param filtered whether its log leaves out statements by their session's database
 */
record Server(
        Database database,
        boolean mariadb,
        boolean numbersTransactions,
        boolean foldsNames,
        boolean filtered,
        String statusQuery) {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    static final String SNAPSHOT = "start transaction with consistent snapshot";
    private static final int DENIED = 1227;
    private static final Retry WITHOUT_LOCK = Retry.every(Duration.ofMillis(10)).maxAttempts(50);

    /** The value that each setting needs, if the server has it. */
    private static final Map<String, String> NEEDED =
            new TreeMap<>(Map.of("binlog_format", "ROW", "binlog_row_image", "FULL"));

    /** Throws with every statement that is needed. */
    static Server check(Database database, Consumer<String> notices) {
        return database.call(session -> {
            Map<String, String> settings = session.map(
                    "show global variables where variable_name like '%bin%' or variable_name in ('version', 'gtid_mode', 'expire_logs_days', 'lower_case_table_names', 'read_only', 'log_slave_updates', 'log_replica_updates')",
                    row -> row.getString(1), row -> requireNonNullElse(row.getString(2), ""));
            String version = settings.getOrDefault("version", "");
            boolean mariadb = version.contains("MariaDB");
            String statusQuery =
                    mariadb || version.matches("(5|8\\.[01])\\..*") ? "show master status" : "show binary log status";
            List<String> statements = new ArrayList<>();
            if (!"ON".equals(settings.get("log_bin"))) {
                statements.add("-- Put log_bin in the [mysqld] section of its option file, and restart it.");
            }
            NEEDED.forEach((name, value) -> {
                if (!settings.getOrDefault(name, value).equalsIgnoreCase(value)) {
                    statements.add("SET %s %s = '%s'; -- %sand have its clients connect anew"
                            .formatted(
                                    mariadb ? "GLOBAL" : "PERSIST",
                                    name,
                                    value,
                                    mariadb ? "put that in its option file too, " : ""));
                }
            });
            boolean replica = "ON".equals(settings.get("read_only"))
                    || session.first("show global status like 'Slaves\\_running'", row -> row.getInt(2) > 0)
                            .orElse(false);
            if (replica
                    && "OFF".equals(settings.getOrDefault("log_replica_updates", settings.get("log_slave_updates")))) {
                statements.add(
                        "-- It is a replica that does not log its primary's changes. Put log_slave_updates in its option file, and restart it.");
            }
            Server server = new Server(
                    database,
                    mariadb,
                    mariadb || "ON".equals(settings.get("gtid_mode")),
                    !"0".equals(settings.get("lower_case_table_names")),
                    checkFilters(session, statusQuery, mariadb, statements),
                    statusQuery);
            if (!statements.isEmpty()) {
                throw LandfallException.usage(
                        "The source is not ready for change capture. Run there:\n  " + String.join("\n  ", statements));
            }
            Retention.warning(session, settings, mariadb).ifPresent(notices);
            return server;
        });
    }

    /** Returns whether the log has any filters. */
    private static boolean checkFilters(Session session, String statusQuery, boolean mariadb, List<String> statements) {
        String name = session.database().address().database();
        String needed = "REPLICATION SLAVE, REPLICATION CLIENT";
        try {
            List<String> filters = session.first(statusQuery, row -> List.of(row.getString(3), row.getString(4)))
                    .orElse(List.of("", ""));
            if ((!filters.get(0).isEmpty()
                            && !List.of(filters.get(0).split(",", -1)).contains(name))
                    || List.of(filters.get(1).split(",", -1)).contains(name)) {
                statements.add(
                        "-- Have binlog_do_db and binlog_ignore_db let " + name + " into its log, and restart it.");
            } else if (!filters.equals(List.of("", ""))) {
                // Only InnoDB's own list shows a TRUNCATE that the filters have hidden.
                needed = "PROCESS";
                session.texts("select name from " + StorageIds.innodbTables(mariadb) + " limit 1");
                return true;
            }
        } catch (LandfallException e) {
            if (MySqlDialect.errorCode(e) != DENIED) {
                throw e;
            }
            statements.add(
                    "GRANT " + needed + " ON *.* TO " + session.database().account() + ";");
        }
        return false;
    }

    /**
     * Starts a transaction on MariaDB that sees its InnoDB tables exactly as they were at the position that this
     * returns.
     */
    BinlogPosition startSnapshot(Session session) {
        session.execute(SNAPSHOT);
        Map<String, String> status = session.map(
                "show status like 'binlog\\_snapshot\\_%'", row -> row.getString(1), row -> row.getString(2));
        return new BinlogPosition(
                status.getOrDefault("Binlog_snapshot_file", ""),
                Long.parseLong(status.getOrDefault("Binlog_snapshot_position", "0")),
                null);
    }

    /**
     * Starts a transaction on MySQL that sees all that the log has before the position that this returns. Returns
     * nothing if the server is too busy to prove that.
     *
     * @param exact whether the transaction must also see nothing that the log has after that position
     */
    Optional<BinlogPosition> startSnapshotBetweenCommits(Session session, boolean exact) {
        return WITHOUT_LOCK.untilPresent(() -> {
            BinlogPosition position = end(session);
            if (MySqlServer.isCommittingNothing(session)) {
                session.execute(SNAPSHOT);
                if (!exact || end(session).order() == position.order()) {
                    return Optional.of(position);
                }
            }
            return Optional.empty();
        });
    }

    /** MySQL counts a transaction as executed only once other sessions see it. */
    void awaitVisible(Session session, String gtids) {
        if (session.number("select wait_for_executed_gtid_set(" + SQL.literal(gtids) + ", 20)") != 0) {
            throw uncommitted();
        }
    }

    static LandfallException uncommitted() {
        return LandfallException.retryable("The source has not yet committed transactions that its log has.");
    }

    /** Where the log ends. */
    BinlogPosition end(Session session) {
        return session.first(
                        statusQuery,
                        row -> new BinlogPosition(
                                row.getString(1),
                                row.getLong(2),
                                numbersTransactions && !mariadb
                                        ? row.getString(5).replaceAll("\\s", "")
                                        : null))
                .orElseThrow(() -> LandfallException.retryable("The source no longer has a binary log."));
    }

    /**
     * Returns the position with its GTIDs where MariaDB can tell them, or with MySQL's GTIDs in the order and the case
     * that MySQL expects.
     */
    BinlogPosition withGtids(Session session, BinlogPosition position) {
        String known = position.gtids();
        if (!mariadb && known != null) {
            String ordered = session.texts("select gtid_subtract(" + SQL.literal(known) + ", '')")
                    .get(0);
            return new BinlogPosition(position.file(), position.offset(), ordered.replaceAll("\\s", ""));
        } else if (!mariadb || known != null) {
            return position;
        }
        String gtids = session.first(
                        "select binlog_gtid_pos(%s, %s) as gtids having gtids is not null"
                                .formatted(SQL.literal(position.file()), position.offset()),
                        row -> row.getString(1))
                .orElseThrow(() -> LandfallException.usage(
                        "The source's log has no event at %s:%s.".formatted(position.file(), position.offset())));
        return new BinlogPosition(position.file(), position.offset(), gtids);
    }

    /** A table's name as it is compared. */
    Name name(String schema, String table) {
        return foldsNames
                ? new Name(schema.toLowerCase(Locale.ROOT), table.toLowerCase(Locale.ROOT))
                : new Name(schema, table);
    }

    Name name(TablePath table) {
        return name(database.address().database(), table.name());
    }
}
