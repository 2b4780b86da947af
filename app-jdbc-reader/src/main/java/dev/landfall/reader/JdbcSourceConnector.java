package dev.landfall.reader;

import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.SourceConnector;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.reader.generic.DriverSource;
import dev.landfall.reader.mysql.MySqlSource;
import dev.landfall.reader.postgres.PostgresSource;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens MySQL, MariaDB, PostgreSQL and any database with a JDBC driver as sources. */
public final class JdbcSourceConnector implements SourceConnector {
    /** Beside the channels' sessions: one that holds a snapshot, and one for the catalog. */
    private static final int SPARE_SESSIONS = 2;

    @Override
    public List<String> schemes() {
        return Stream.of(MySqlDialect.SCHEMES, PostgresDialect.SCHEMES, List.of(Endpoint.JDBC))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public Source open(Endpoint endpoint, int channels) {
        return open(endpoint, channels, List.of(), null);
    }

    @Override
    public Source open(Endpoint endpoint, int channels, List<Path> drivers, @Nullable ZoneId localZone) {
        if (endpoint.scheme().equals(Endpoint.JDBC)) {
            return new DriverSource(endpoint, drivers);
        }
        int sessions = channels + SPARE_SESSIONS;
        if (MySqlDialect.SCHEMES.contains(endpoint.scheme())) {
            boolean utc = localZone == null;
            return new MySqlSource(
                    Database.open(endpoint, MySqlDialect.INSTANCE, sessions, utc ? null : MySqlDialect.SERVER_TIME),
                    utc);
        }
        Map<String, String> settings =
                localZone == null ? Map.of() : Map.of("TimeZone", PostgresDialect.timeZone(localZone));
        return new PostgresSource(Database.open(endpoint, PostgresDialect.poolable(settings), sessions));
    }
}
