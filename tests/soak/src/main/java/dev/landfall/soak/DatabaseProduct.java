package dev.landfall.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.testkit.Programs;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A database product, and its own client. */
enum DatabaseProduct {
    POSTGRES,
    MARIADB;

    /** Only a source keeps a log to capture. On a full disk, MariaDB's would stall the server for a minute. */
    TestServer start(Path data, boolean source) {
        return this == POSTGRES
                ? TestServer.newPostgresIn(
                        data,
                        "--wal_level=" + (source ? "logical" : "replica"),
                        "--max_slot_wal_keep_size=1GB",
                        "--max_wal_size=96MB",
                        // A frozen capture keeps its slot for so long.
                        "--wal_sender_timeout=15s")
                : TestServer.newMariadbIn(
                        data,
                        source ? "--log-bin=binlog" : "--skip-log-bin",
                        "--binlog-format=ROW",
                        "--innodb-flush-log-at-trx-commit=1");
    }

    /** Where Landfall puts a table of the source called shop. */
    String landed(String table) {
        return (this == POSTGRES ? "ods.shop_" : "shop_") + table;
    }

    /** A time with all six decimals, which PostgreSQL would otherwise trim. */
    String timeText(String column) {
        return this == POSTGRES
                ? "to_char(" + column + ", 'YYYY-MM-DD HH24:MI:SS.US')"
                : "date_format(" + column + ", '%Y-%m-%d %H:%i:%s.%f')";
    }

    /** A query's rows as the server's own client prints them, with tabs between the values. */
    List<String> print(TestDatabase database, String query) {
        String port = Integer.toString(database.port());
        ProcessBuilder client = this == POSTGRES
                ? new ProcessBuilder(
                        Programs.require("psql"),
                        "-XAt",
                        "-F\t",
                        "-Pnull=NULL",
                        "-h",
                        database.host(),
                        "-p",
                        port,
                        "-U",
                        database.user(),
                        "-c",
                        query,
                        database.name())
                : new ProcessBuilder(
                        Programs.require("mariadb"),
                        "--no-defaults",
                        "--default-character-set=utf8mb4",
                        "-BNr",
                        "-h",
                        database.host(),
                        "-P",
                        port,
                        "-u",
                        database.user(),
                        "-e",
                        query,
                        database.name());
        client.environment()
                .putAll(Map.of(
                        "PGPASSWORD",
                        database.password(),
                        "MYSQL_PWD",
                        database.password(),
                        "PGCLIENTENCODING",
                        "UTF8",
                        "PGOPTIONS",
                        "-c lock_timeout=60s"));
        try {
            Process process = client.start();
            String rows = new String(process.getInputStream().readAllBytes(), UTF_8);
            String error = new String(process.getErrorStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(query + ": " + error);
            }
            return rows.lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
