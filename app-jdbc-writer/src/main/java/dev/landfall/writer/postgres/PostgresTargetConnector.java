package dev.landfall.writer.postgres;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.target.Target;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.TargetCapabilities.Feature;
import dev.landfall.connector.target.TargetCapabilities.Guarantee;
import dev.landfall.connector.target.TargetCapabilities.WriteMode;
import dev.landfall.connector.target.TargetConnector;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.List;

/** Opens PostgreSQL as a target. */
public final class PostgresTargetConnector implements TargetConnector {
    @Override
    public List<String> schemes() {
        return PostgresDialect.SCHEMES;
    }

    @Override
    public String description() {
        return "Tables in a PostgreSQL database.";
    }

    @Override
    public String example() {
        return "shop postgresql://loader@dw/warehouse";
    }

    @Override
    public TargetCapabilities capabilities() {
        return TargetCapabilities.of(Guarantee.ATOMIC, WriteMode.values())
                .withSchemaChanges(SchemaChange.Kind.values())
                .withFeatures(Feature.HOLDS_LEDGER, Feature.SQL);
    }

    @Override
    public Target open(Endpoint endpoint, Options options, int channels) {
        return new PostgresWarehouse(endpoint, channels);
    }
}
