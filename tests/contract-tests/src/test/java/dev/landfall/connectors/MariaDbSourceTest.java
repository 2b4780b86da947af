package dev.landfall.connectors;

import dev.landfall.testkit.TestServer;

class MariaDbSourceTest extends SqlSourceContract {
    MariaDbSourceTest() {
        super(SqlRows.MARIADB);
    }

    @Override
    protected String url() {
        return TestServer.mariadb().newDatabase("source").url();
    }
}
