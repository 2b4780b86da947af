package dev.landfall.jdbc.generic;

import java.sql.SQLException;

/** A call that a driver may refuse, and that a read can do without. */
@FunctionalInterface
public interface OptionalFeature {
    void use() throws SQLException;

    /** Returns false if the driver refuses. Few say so with the standard's exception, so only a lost connection is an error. */
    static boolean attempt(OptionalFeature feature) throws SQLException {
        try {
            feature.use();
            return true;
        } catch (UnsupportedOperationException e) {
            return false;
        } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).startsWith("08")) {
                throw e;
            }
            return false;
        }
    }
}
