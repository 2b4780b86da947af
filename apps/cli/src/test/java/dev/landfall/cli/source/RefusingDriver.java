package dev.landfall.cli.source;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Set;
import java.util.logging.Logger;

/**
 * H2 behind a driver that has no transactions, as ClickHouse's has none, and that refuses other optional calls too. The URL
 * is {@code jdbc:clickhouse:<how it refuses>:<H2's URL>}. It is loaded from a jar, and so uses only the JDK.
 */
public final class RefusingDriver implements Driver {
    private static final Set<String> REFUSED = Set.of(
            "setAutoCommit",
            "setReadOnly",
            "setTransactionIsolation",
            "commit",
            "rollback",
            "setMaxRows",
            "setFetchSize");

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        String[] parts = url.split(":", 4);
        try {
            Class.forName("org.h2.Driver");
        } catch (ClassNotFoundException e) {
            throw new SQLException(e);
        }
        return (Connection) refusing(Connection.class, DriverManager.getConnection(parts[3], properties), parts[2]);
    }

    private static Object refusing(Class<?> type, Object real, String how) {
        return Proxy.newProxyInstance(
                RefusingDriver.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    String name = method.getName();
                    if (REFUSED.contains(name) || (real instanceof Statement && name.equals("getMetaData"))) {
                        throw switch (how) {
                            case "standard" -> new SQLFeatureNotSupportedException(name + " is not supported", "0A000");
                            case "plain" -> new SQLException("Method not supported");
                            default -> new UnsupportedOperationException(name);
                        };
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        return result instanceof Statement ? refusing(method.getReturnType(), result, how) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith("jdbc:clickhouse:");
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }
}
