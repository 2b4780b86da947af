package dev.landfall.cdc.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.schema.TablePath;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A MySQL or MariaDB server that has been found ready for capture.
 *
 * @param foldsNames whether it takes names of tables in any letter case
 */
record Server(Database database, boolean mariadb, boolean numbersTransactions, boolean foldsNames, String statusQuery) {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final int DENIED = 1227;
    private static final long DAY = 86_400;

    /** The value that each setting needs, if the server has it. */
    private static final Map<String, String> NEEDED = new TreeMap<>(Map.of(
            "binlog_format", "ROW",
            "binlog_row_image", "FULL",
            "binlog_row_value_options", "",
            "binlog_transaction_compression", "OFF",
            "log_bin_compress", "OFF"));

    /** Throws with every statement that is needed. */
    static Server check(Database database, Consumer<String> notices) {
        return database.call(session -> {
            Map<String, String> settings = session.map(
                    "show global variables where variable_name like '%bin%' or variable_name in ('version', 'gtid_mode', 'expire_logs_days', 'lower_case_table_names', 'read_only', 'log_slave_updates')",
                    row -> row.getString(1), row -> requireNonNullElse(row.getString(2), ""));
            String version = settings.getOrDefault("version", "");
            boolean mariadb = version.contains("MariaDB");
            Server server = new Server(
                    database,
                    mariadb,
                    mariadb || "ON".equals(settings.get("gtid_mode")),
                    !"0".equals(settings.get("lower_case_table_names")),
                    mariadb || version.matches("(5|8\\.[01])\\..*") ? "show master status" : "show binary log status");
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
            if (replica && "OFF".equals(settings.get("log_slave_updates"))) {
                statements.add(
                        "-- It is a replica that does not log its primary's changes. Put log_slave_updates in its option file, and restart it.");
            }
            server.checkFilters(session, statements);
            if (!statements.isEmpty()) {
                throw LandfallException.usage(
                        "The source is not ready for change capture. Run there:\n  " + String.join("\n  ", statements));
            }
            double kept = Math.max(
                    Double.parseDouble(settings.getOrDefault("binlog_expire_logs_seconds", "0")),
                    Double.parseDouble(settings.getOrDefault("expire_logs_days", "0")) * DAY);
            if (kept > 0 && kept < DAY) {
                notices.accept(
                        "The source keeps its log for only %s seconds, and after a longer stop every table must be copied afresh. Run there: SET GLOBAL binlog_expire_logs_seconds = %s;"
                                .formatted(Math.round(kept), 7 * DAY));
            }
            return server;
        });
    }

    private void checkFilters(Session session, List<String> statements) {
        String name = database.address().database();
        try {
            session.first(statusQuery, row -> {
                        List<String> only = List.of(row.getString(3).split(",", -1));
                        return (!only.equals(List.of("")) && !only.contains(name))
                                || List.of(row.getString(4).split(",", -1)).contains(name);
                    })
                    .filter(leftOut -> leftOut)
                    .ifPresent(leftOut -> statements.add("-- Have binlog_do_db and binlog_ignore_db let " + name
                            + " into its log, and restart it."));
        } catch (LandfallException e) {
            if (MySqlDialect.errorCode(e) != DENIED) {
                throw e;
            }
            statements.add(grantReplication(session));
        }
    }

    static String grantReplication(Session session) {
        return "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO "
                + session.database().account() + ";";
    }

    /** Where the log ends. */
    Place end(Session session) {
        return session.first(
                        statusQuery,
                        row -> new Place(
                                row.getString(1),
                                row.getLong(2),
                                numbersTransactions && !mariadb
                                        ? row.getString(5).replaceAll("\\s", "")
                                        : null))
                .orElseThrow(() -> LandfallException.retryable("The source no longer has a binary log."));
    }

    /** The place, with its GTIDs where MariaDB can tell them. */
    Place withGtids(Session session, Place place) {
        if (!mariadb || place.gtids() != null) {
            return place;
        }
        String gtids = session.first(
                        "select binlog_gtid_pos(%s, %s) as gtids having gtids is not null"
                                .formatted(SQL.literal(place.file()), place.offset()),
                        row -> row.getString(1))
                .orElseThrow(() -> LandfallException.usage(
                        "The source's log has no event at %s:%s.".formatted(place.file(), place.offset())));
        return new Place(place.file(), place.offset(), gtids);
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
