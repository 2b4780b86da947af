package dev.landfall.writer;

import dev.landfall.contract.TargetContract;
import dev.landfall.testkit.TestServer;

class PostgresTargetTest extends TargetContract {
    @Override
    protected String url() {
        return TestServer.postgres().newDatabase("contract").url();
    }
}
