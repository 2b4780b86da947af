package dev.landfall.reader.mysql;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.name.Digest;
import dev.landfall.connector.source.ServerStamp;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlCatalog;
import dev.landfall.jdbc.mysql.MySqlDialect;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes the stamp of a MariaDB server, which shows a reader no lasting id. Thread-safe. */
final class MariadbStamp {
    private static final int TABLES = 8;
    private static final int DIGITS = 16;

    /** ALTER TABLE gives a table a new time of creation, so a source that stays open looks again. */
    private static final Duration REFRESH = Duration.ofMinutes(1);

    /** Both terms go by the time at which the statement began, so the difference is exact. */
    private static final String STARTED = """
            select unix_timestamp() - cast(variable_value as signed), @@port from information_schema.global_status
            where variable_name = 'UPTIME'""";

    private static final String CREATED = """
            select concat(table_name, ' ', unix_timestamp(create_time)) from information_schema.tables
            where table_schema = database() and table_name = %s and create_time is not null""";

    private @Nullable ServerStamp last;
    private long takenAt;

    /** Empty for MySQL, whose server_uuid is kept with its data. */
    synchronized Optional<ServerStamp> take(Session session) {
        MySqlCatalog catalog = new MySqlCatalog(session);
        String identity = catalog.identity();
        if (!identity.startsWith("mariadb:")) {
            return Optional.empty();
        }
        String process = session.query(
                        STARTED,
                        row -> "started at " + Instant.ofEpochSecond(row.getLong(1)) + " on port " + row.getInt(2))
                .get(0);
        if (last == null
                || System.nanoTime() - takenAt > REFRESH.toNanos()
                || !last.process().equals(process)
                || !last.identity().equals(identity)) {
            String product = "mariadb:" + session.database().address().database();
            takenAt = System.nanoTime();
            last = new ServerStamp(identity, product, process, created(session, catalog.tables()));
        }
        return Optional.of(last);
    }

    /** The tables are chosen by a hash of their names, so that the choice hardly changes as others come and go. */
    private static List<String> created(Session session, List<SourceTable> all) {
        String query = all.stream()
                .filter(table -> table.kind() == SourceTable.Kind.TABLE)
                .map(table -> table.path().name())
                .sorted(comparing(String::hashCode))
                .limit(TABLES)
                .map(name -> CREATED.formatted(MySqlDialect.INSTANCE.literal(name)))
                .collect(joining(" union all "));
        return query.isEmpty()
                ? List.of()
                : session.texts(query).stream()
                        .map(created -> Digest.of(created).substring(0, DIGITS))
                        .toList();
    }
}
