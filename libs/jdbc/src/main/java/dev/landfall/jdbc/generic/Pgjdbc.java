package dev.landfall.jdbc.generic;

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
}
