package dev.landfall.connectors;

class MariaDbCaptureTest extends CaptureContract {
    MariaDbCaptureTest() {
        super(SqlRows.MARIADB);
    }

    @Override
    protected String url() {
        return Servers.mariadbWithLog().newDatabase("source").url();
    }
}
