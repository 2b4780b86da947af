package dev.landfall.jdbc.generic;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.postgres.Policies;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** PostgreSQL, through a driver that the user has given. */
final class Pgjdbc implements Product {
    /** Behind a pooler, a named statement would stay in a session that other clients use. */
    @Override
    public Properties properties(String url) {
        Properties properties = new Properties();
        properties.setProperty("prepareThreshold", "0");
        return properties;
    }

    /** Other databases speak PostgreSQL's protocol, and may lack the setting. */
    @Override
    public void refuseRowSecurity(DriverLogin login, String select) {
        login.call(connection -> {
            try (Statement statement = connection.createStatement()) {
                statement.execute("select set_config(name, 'off', true) from pg_settings where name = 'row_security'");
                return statement.execute(select);
            } catch (SQLException e) {
                if (String.valueOf(e.getMessage()).contains("row-level security")) {
                    throw LandfallException.usage(login.failure(e).getMessage() + " " + Policies.REMEDY);
                }
                throw e;
            }
        });
    }
}
