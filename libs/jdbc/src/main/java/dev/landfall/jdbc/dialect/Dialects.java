package dev.landfall.jdbc.dialect;

import dev.landfall.connector.Endpoint;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.Optional;

/** The databases that have a scheme of their own. */
public final class Dialects {
    private Dialects() {}

    public static Optional<Dialect> of(Endpoint endpoint) {
        if (PostgresDialect.SCHEMES.contains(endpoint.scheme())) {
            return Optional.of(PostgresDialect.INSTANCE);
        }
        return MySqlDialect.SCHEMES.contains(endpoint.scheme()) ? Optional.of(MySqlDialect.INSTANCE) : Optional.empty();
    }
}
