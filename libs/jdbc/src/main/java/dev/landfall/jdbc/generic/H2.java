package dev.landfall.jdbc.generic;

import dev.landfall.connector.schema.TablePath;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** H2, which left to itself makes a database that is missing, and gathers a whole result before its first row. */
final class H2 implements Product {
    private static final int CONNECTION_BROKEN = 90_067;
    private static final String INVISIBLE = """
            SELECT COLUMN_NAME FROM INFORMATION_SCHEMA.COLUMNS
            WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND NOT IS_VISIBLE ORDER BY ORDINAL_POSITION""";

    @Override
    public Properties properties(String url) {
        Properties properties = new Properties();
        if (!url.matches("(?is).*;IFEXISTS=.*|jdbc:h2:mem:.*")) {
            properties.setProperty("IFEXISTS", "TRUE");
        }
        return properties;
    }

    @Override
    public void prepare(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("set lazy_query_execution 1");
            if (connection.getMetaData().getDatabaseMajorVersion() >= 2) {
                statement.execute("set time zone 'UTC'");
            }
        }
    }

    @Override
    public DriverTable describe(Connection connection, @Nullable String schema, TablePath path) throws SQLException {
        List<String> invisible = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement(INVISIBLE)) {
            statement.setString(1, schema);
            statement.setString(2, path.name());
            try (ResultSet row = statement.executeQuery()) {
                while (row.next()) {
                    invisible.add(row.getString(1));
                }
            }
        }
        return new StandardCatalog(connection).describe(schema, path, invisible);
    }

    @Override
    public boolean isTransient(SQLException error) {
        return error.getErrorCode() == CONNECTION_BROKEN;
    }

    @Override
    public Location locate(Connection connection, String url) throws SQLException {
        if (url.matches("(?is)jdbc:h2:(tcp|ssl|mem|zip):.*")) {
            return Location.ofServer(url, connection.getCatalog());
        }
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select database_path()")) {
            row.next();
            return Location.ofFile("h2", Path.of(row.getString(1) + ".mv.db"));
        }
    }
}
