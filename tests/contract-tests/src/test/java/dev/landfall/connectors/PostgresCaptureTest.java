package dev.landfall.connectors;

class PostgresCaptureTest extends CaptureContract {
    PostgresCaptureTest() {
        super(SqlRows.POSTGRES);
    }

    @Override
    protected String url() {
        return Servers.postgresWithLog().newDatabase("source").url();
    }
}
