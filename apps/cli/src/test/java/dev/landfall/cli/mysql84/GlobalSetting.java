package dev.landfall.cli.mysql84;

import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;

/** Changes a setting of the shared MySQL for a while. */
final class GlobalSetting {
    private GlobalSetting() {}

    static void during(String name, int value, Runnable checks) {
        TestDatabase server = TestServer.mysql().database("mysql");
        String before = server.value("select @@global." + name);
        server.execute("set global " + name + " = " + value);
        try {
            checks.run();
        } finally {
            server.execute("set global " + name + " = " + before);
        }
    }
}
