package dev.landfall.ledger.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names the temporary tables of a load. They are kept beside the ledger, under the load's number. */
public record WorkTables(MySqlLedger ledger) {
    private static final Pattern NAME = Pattern.compile(MySqlLedger.PREFIX + "(?:stage|new|old)_(\\d{1,18})");

    /** Holds the rows as they are read. */
    public TablePath stage(long loadId) {
        return named("stage", loadId);
    }

    /** Becomes the target, where the staging table cannot. */
    public TablePath fresh(long loadId) {
        return named("new", loadId);
    }

    /** The target that was swapped out. */
    TablePath old(long loadId) {
        return named("old", loadId);
    }

    private TablePath named(String role, long loadId) {
        return new TablePath(ledger.database(), MySqlLedger.PREFIX + role + "_" + loadId);
    }

    /**
     * Rebuilds a table. The server then refuses it to a reader with an older snapshot, who would otherwise see only a
     * part of it.
     */
    public void rebuild(Session session, TablePath table) {
        session.execute("alter table " + MySqlDialect.INSTANCE.quote(table) + " force");
    }

    void rename(Session session, TablePath table, TablePath target) {
        session.execute(
                "rename table " + MySqlDialect.INSTANCE.quote(table) + " to " + MySqlDialect.INSTANCE.quote(target));
    }

    public void drop(Session session, long loadId) {
        session.execute(Stream.of(stage(loadId), fresh(loadId), old(loadId))
                .map(MySqlDialect.INSTANCE::quote)
                .collect(joining(", ", "drop table if exists ", "")));
    }

    /** Drops what a crash has left of loads that have ended, unless an intent still needs it. */
    void sweep(Session session) {
        session
                .texts(
                        "select table_name from information_schema.tables where table_schema = ? and table_name like ?",
                        ledger.database(),
                        MySqlLedger.PREFIX + "%")
                .stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .map(name -> Long.parseLong(name.group(1)))
                .distinct()
                .filter(loadId -> !session.test(
                        "select exists (select 1 from " + ledger.prefix() + "loads where id = ? and state = 'staging')"
                                + " or exists (select 1 from " + ledger.prefix() + "intents where load_id = ?)",
                        loadId,
                        loadId))
                .forEach(loadId -> drop(session, loadId));
    }
}
