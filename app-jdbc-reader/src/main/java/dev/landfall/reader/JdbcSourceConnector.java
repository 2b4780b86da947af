package dev.landfall.reader;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.source.SqlZone;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.reader.generic.DriverSource;
import dev.landfall.reader.mysql.MySqlSource;
import dev.landfall.reader.postgres.PostgresSource;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Opens MySQL, MariaDB, PostgreSQL and any database with a JDBC driver as sources. */
public final class JdbcSourceConnector implements SourceConnector {
    @Override
    public List<String> schemes() {
        return Stream.of(MySqlDialect.SCHEMES, PostgresDialect.SCHEMES, List.of(Endpoint.JDBC))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public Source open(Endpoint endpoint, int channels) {
        return open(endpoint, channels, List.of(), SqlZone.SOURCES_OWN);
    }

    @Override
    public Source open(Endpoint endpoint, int channels, List<Path> drivers, SqlZone zone) {
        if (endpoint.scheme().equals(Endpoint.JDBC)) {
            return new DriverSource(endpoint, drivers);
        }
        return MySqlDialect.SCHEMES.contains(endpoint.scheme())
                ? MySqlSource.open(endpoint, channels, zone)
                : PostgresSource.open(endpoint, channels, zone);
    }
}
