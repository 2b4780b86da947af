package dev.landfall.reader;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.source.SqlZone;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.reader.mysql.MySqlSource;
import dev.landfall.reader.postgres.PostgresSource;
import java.util.List;
import java.util.stream.Stream;

/** Opens MySQL, MariaDB and PostgreSQL as sources. */
public final class JdbcSourceConnector implements SourceConnector {
    @Override
    public List<String> schemes() {
        return Stream.concat(MySqlDialect.SCHEMES.stream(), PostgresDialect.SCHEMES.stream())
                .toList();
    }

    @Override
    public String description() {
        return "The tables of a PostgreSQL, MySQL or MariaDB database.";
    }

    @Override
    public String example() {
        return "mysql://reader@db1/shop warehouse --table 'order*'";
    }

    @Override
    public SourceCapabilities capabilities() {
        return SourceCapabilities.of(
                Feature.SQL,
                Feature.CURSOR,
                Feature.PARALLEL_SPLITS,
                Feature.RESUMABLE_SPLITS,
                Feature.REREAD,
                Feature.REMOTE_WORKERS);
    }

    @Override
    public List<Option<?>> options() {
        return List.of(SourceOptions.USER, SourceOptions.DRIVER);
    }

    @Override
    public Source open(Endpoint endpoint, Options options) {
        int channels = SyncOptions.mostChannels(options);
        SqlZone zone = SourceOptions.sqlZone(options);
        return MySqlDialect.SCHEMES.contains(endpoint.scheme())
                ? MySqlSource.open(endpoint, channels, zone)
                : PostgresSource.open(endpoint, channels, zone);
    }
}
