package dev.landfall.flink.worker;

import com.mysql.cj.jdbc.AbandonedConnectionCleanupThread;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;

/** Lets go of what would keep each job's classes in a TaskManager, until it had no room for more. */
public final class Drivers {
    private Drivers() {}

    /** Only the drivers of this class's own loader are listed to it. */
    public static void release() throws SQLException {
        for (Driver driver : DriverManager.drivers().toList()) {
            DriverManager.deregisterDriver(driver);
        }
        AbandonedConnectionCleanupThread.uncheckedShutdown();
    }
}
