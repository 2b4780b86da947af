package dev.landfall.reader;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.reader.generic.DriverSource;
import java.nio.file.Path;
import java.util.List;

/** Opens any other database as a source, through a JDBC driver that the user supplies. */
public final class DriverSourceConnector implements SourceConnector {
    @Override
    public List<String> schemes() {
        return List.of(Endpoint.JDBC);
    }

    @Override
    public String description() {
        return "Any other database, through a JDBC driver that you supply.";
    }

    @Override
    public String example() {
        return "jdbc:sqlite:shop.db warehouse --driver sqlite-jdbc.jar";
    }

    @Override
    public SourceCapabilities capabilities() {
        return SourceCapabilities.of(Feature.SQL, Feature.CURSOR, Feature.PARALLEL_SPLITS, Feature.REREAD);
    }

    @Override
    public List<Option<?>> options() {
        return List.of(SourceOptions.USER, SourceOptions.DRIVER);
    }

    @Override
    public Source open(Endpoint endpoint, Options options) {
        return new DriverSource(
                endpoint,
                options.all(SourceOptions.DRIVER).stream().map(Path::of).toList());
    }
}
