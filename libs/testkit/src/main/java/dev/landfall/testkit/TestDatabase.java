package dev.landfall.testkit;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** One database on a {@link TestServer}, seen as its superuser. Each call uses a session of its own, in UTC. */
public final class TestDatabase {
    private final Product product;
    private final int port;
    private final String password;
    private final String name;

    TestDatabase(Product product, int port, String password, String name) {
        this.product = product;
        this.port = port;
        this.password = password;
        this.name = name;
    }

    public String name() {
        return name;
    }

    public String host() {
        return TestServer.HOST;
    }

    public int port() {
        return port;
    }

    public String user() {
        return product.adminUser();
    }

    public String password() {
        return password;
    }

    /** The URL as a Landfall user types it, with the password. */
    public String url() {
        return url(product.scheme);
    }

    public String url(String scheme) {
        return "%s://%s:%s@%s:%s/%s".formatted(scheme, user(), password, host(), port, name);
    }

    /** The URL with another login. With no password, it has none. */
    public String url(String scheme, String user, String itsPassword) {
        return "%s://%s%s@%s:%s/%s"
                .formatted(
                        scheme, user, itsPassword.isEmpty() ? "" : ":" + Leaks.inUrl(itsPassword), host(), port, name);
    }

    /** The same database, reached through a proxy to its server. */
    public TestDatabase through(TcpProxy proxy) {
        return at(proxy.port());
    }

    TestDatabase at(int otherPort) {
        return new TestDatabase(product, otherPort, password, name);
    }

    public Connection connect() throws SQLException {
        var properties = new Properties();
        properties.setProperty("user", user());
        properties.setProperty("password", password);
        if (!product.isPostgres()) {
            properties.setProperty("allowPublicKeyRetrieval", "true");
            properties.setProperty("allowMultiQueries", "true");
        }
        String driver = product.isPostgres() ? "postgresql" : "mariadb";
        Connection connection =
                DriverManager.getConnection("jdbc:%s://%s:%s/%s".formatted(driver, host(), port, name), properties);
        try (Statement statement = connection.createStatement()) {
            statement.execute(product.useUtc());
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
        return connection;
    }

    /** Runs the statements in order, in one session, each committed by itself. */
    public void execute(String... sql) {
        String current = "";
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            for (String next : sql) {
                current = next;
                statement.execute(next);
            }
        } catch (SQLException e) {
            throw failure(current, e);
        }
    }

    public List<List<@Nullable String>> rows(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            int width = result.getMetaData().getColumnCount();
            List<List<@Nullable String>> rows = new ArrayList<>();
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>(width);
                for (int column = 1; column <= width; column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw failure(sql, e);
        }
    }

    /** The first column of each row. */
    public List<@Nullable String> column(String sql) {
        List<@Nullable String> values = new ArrayList<>();
        rows(sql).forEach(row -> values.add(row.get(0)));
        return values;
    }

    /** The first column of the only row. Fails on NULL: use {@link #column} where NULL is expected. */
    public String value(String sql) {
        List<@Nullable String> values = column(sql);
        String value = values.size() == 1 ? values.get(0) : null;
        if (value == null) {
            throw new AssertionError("Expected one value but got " + values + " from: " + sql);
        }
        return value;
    }

    /** All but the server's own, as a query names them. */
    List<@Nullable String> tables() {
        return column(
                product.isPostgres()
                        ? "select format('%I.%I', schemaname, tablename) from pg_tables where schemaname not in ('pg_catalog', 'information_schema')"
                        : "select concat('`', table_name, '`') from information_schema.tables where table_schema = database()");
    }

    /** Counts the rows of a table, or of anything else that can follow {@code FROM}. */
    public long count(String tableOrFromClause) {
        return Long.parseLong(value("SELECT count(*) FROM " + tableOrFromClause));
    }

    @Override
    public String toString() {
        return product.scheme + " database " + name;
    }

    private IllegalStateException failure(String sql, SQLException cause) {
        String start = sql.substring(0, Math.min(sql.length(), 500));
        return new IllegalStateException(this + ": " + cause.getMessage() + "\n  in: " + start, cause);
    }
}
