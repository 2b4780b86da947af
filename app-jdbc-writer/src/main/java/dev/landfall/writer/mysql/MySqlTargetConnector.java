package dev.landfall.writer.mysql;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.target.Target;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.TargetCapabilities.Feature;
import dev.landfall.connector.target.TargetCapabilities.Guarantee;
import dev.landfall.connector.target.TargetCapabilities.WriteMode;
import dev.landfall.connector.target.TargetConnector;
import dev.landfall.jdbc.mysql.MySqlDialect;
import java.util.List;

/** Opens MySQL and MariaDB as a target. */
public final class MySqlTargetConnector implements TargetConnector {
    @Override
    public List<String> schemes() {
        return MySqlDialect.SCHEMES;
    }

    @Override
    public String description() {
        return "Tables in a MySQL or MariaDB database.";
    }

    @Override
    public String example() {
        return "shop mysql://loader@dw/ods";
    }

    @Override
    public TargetCapabilities capabilities() {
        return TargetCapabilities.of(Guarantee.ATOMIC, WriteMode.values())
                .withSchemaChanges(SchemaChange.Kind.values())
                .withFeatures(Feature.HOLDS_LEDGER, Feature.SQL, Feature.ON_DUPLICATE);
    }

    @Override
    public Target open(Endpoint endpoint, Options options, int channels) {
        return new MySqlWarehouse(endpoint, channels);
    }
}
