package dev.landfall.connectors;

import dev.landfall.testkit.TestServer;

class PostgresSourceTest extends SqlSourceContract {
    PostgresSourceTest() {
        super(SqlRows.POSTGRES);
    }

    @Override
    protected String url() {
        return TestServer.postgres().newDatabase("source").url();
    }
}
