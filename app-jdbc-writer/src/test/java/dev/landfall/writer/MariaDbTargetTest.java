package dev.landfall.writer;

import dev.landfall.contract.TargetContract;
import dev.landfall.testkit.TestServer;

class MariaDbTargetTest extends TargetContract {
    @Override
    protected String url() {
        return TestServer.mariadb().newDatabase("contract").url();
    }
}
