package dev.landfall.reader.mysql;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.mysql.MySqlTable;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the sessions for a read. Stored values are read in UTC, which is quickest. Whatever the server computes from SQL
 * of the user's is read in sessions with the {@link ClientSettings}, which are opened on first use. Thread-safe.
 */
final class SessionChoice implements AutoCloseable {
    private static final Pattern CLOCK_FUNCTION = Pattern.compile(
            "(?i)\\b((now|curdate|curtime|sysdate|unix_timestamp|from_unixtime)\\s*\\(|(current_(date|time|timestamp)|localtime|localtimestamp|time_zone)\\b)");

    /** Through these names, SQL can come to depend on the session's zone. Other databases are not looked into. */
    private static final String ZONED_NAMES = """
            select column_name from information_schema.columns
              where table_schema = database() and (data_type = 'timestamp' or extra like 'VIRTUAL%')
            union select table_name from information_schema.tables where table_schema = database() and table_type = 'VIEW'
            union select routine_name from information_schema.routines
            union select schema_name from information_schema.schemata where schema_name <> database()""";

    private final Sessions plain;
    private final @Nullable ZoneId jobZone;
    private final @Nullable Function<String, Database> pools;
    private final int channels;
    private final Map<String, Sessions> opened = new HashMap<>();
    private @Nullable ClientSettings settings;
    private @Nullable List<String> zonedNames;

    /** @param pools opens a pool whose sessions run a statement first; null if the plain sessions serve every read */
    SessionChoice(Sessions plain, @Nullable ZoneId jobZone, @Nullable Function<String, Database> pools, int channels) {
        this.plain = plain;
        this.jobZone = jobZone;
        this.pools = pools;
        this.channels = channels;
    }

    Sessions plain() {
        return plain;
    }

    /** For a query, and any condition on its result. */
    Sessions forSql(String sql) {
        return choose(true, () -> mayDependOnZone(sql));
    }

    Sessions forTable(MySqlTable table, @Nullable String where) {
        if (pools == null) {
            return plain;
        } else if (table.view() || computesFromInstants(table)) {
            return choose(where != null, () -> true);
        }
        return where == null ? plain : forSql(where);
    }

    /** The zone in which the user's SQL runs. */
    Optional<ZoneId> zone() {
        return jobZone != null ? Optional.of(jobZone) : settings().offsets().zone();
    }

    /** A virtual column is computed as it is read, in the reader's zone. */
    private boolean computesFromInstants(MySqlTable table) {
        return table.columns().stream().anyMatch(column -> column.kind() == TypeKind.INSTANT)
                && settings().kind() != SessionZone.UTC
                && plain.database()
                        .call(session -> session.test(
                                "select count(*) > 0 from information_schema.columns where table_schema = database() and table_name = ? and extra like 'VIRTUAL%'",
                                table.schema().path().name()));
    }

    /** A zone that shifts is avoided where it cannot matter, since an index cannot serve a cursor on a TIMESTAMP in it. */
    private synchronized Sessions choose(boolean hasSql, BooleanSupplier dependsOnZone) {
        if (pools == null) {
            return plain;
        }
        ClientSettings client = settings();
        SessionZone kind = client.kind();
        boolean zoned = kind == SessionZone.FIXED || (kind == SessionZone.SHIFTING && dependsOnZone.getAsBoolean());
        if (zoned && client.timeZone() == null) {
            throw LandfallException.usage(
                    "The job's zone is %s, which the source does not know, so it cannot evaluate this view or SQL in that zone. Load the zones there with mysql_tzinfo_to_sql, or give --zone an offset such as +01:00."
                            .formatted(jobZone));
        }
        if (!zoned && (!hasSql || client.modes().isEmpty())) {
            return plain;
        }
        return opened.computeIfAbsent(client.statement(zoned), statement -> {
            Database database = pools.apply(statement);
            return new Sessions(database, zoned ? kind : SessionZone.UTC, new Snapshots(database, channels));
        });
    }

    private synchronized boolean mayDependOnZone(String sql) {
        if (zonedNames == null) {
            zonedNames = plain.database().call(session -> session.texts(ZONED_NAMES));
        }
        String text = sql.toLowerCase(Locale.ROOT);
        return CLOCK_FUNCTION.matcher(sql).find()
                || zonedNames.stream()
                        .anyMatch(name -> Pattern.compile(
                                        "(?<!\\w)" + Pattern.quote(name.toLowerCase(Locale.ROOT)) + "(?!\\w)")
                                .matcher(text)
                                .find());
    }

    private synchronized ClientSettings settings() {
        if (settings == null) {
            settings = plain.database().call(session -> ClientSettings.of(session, jobZone));
        }
        return settings;
    }

    synchronized void release() {
        plain.release();
        opened.values().forEach(Sessions::release);
    }

    @Override
    public void close() {
        // Closing the plain pool first ends any query that holds this object's lock.
        plain.close();
        synchronized (this) {
            opened.values().forEach(Sessions::close);
        }
    }
}
