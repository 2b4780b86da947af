package dev.landfall.connectors;

import dev.landfall.testkit.PluginFolder;
import java.io.IOException;
import java.util.Map;

/** A database that is read through the user's JDBC driver. */
class DriverSourceTest extends SqlSourceContract {
    DriverSourceTest() {
        super(SqlRows.H2);
    }

    @Override
    protected String url() throws IOException {
        return "jdbc:h2:" + Servers.newFolder().resolve("source") + ";DATABASE_TO_LOWER=TRUE";
    }

    @Override
    protected Map<String, String> options(String source, String table) {
        return Map.of("source", source, "table", table, "driver", PluginFolder.locationOf(org.h2.Driver.class));
    }
}
