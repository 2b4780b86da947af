package dev.landfall.reader.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.landfall.connector.Endpoint;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.testkit.TestServer;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link ResultRows} reads a field that the drivers keep to themselves, so an upgrade of either can break it. */
class DriverInternalsTest {
    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void theDriverStillGivesEachRowAsThePacketThatTheServerSent(String scheme) {
        boolean connectorJ = MySqlDialect.isConnectorJ(scheme);
        String url = TestServer.mariadb().newDatabase("internals").url(scheme);
        try (Database database = Database.open(Endpoint.parse(Endpoint.Role.SOURCE, url), MySqlDialect.INSTANCE, 1);
                Session session = database.session()) {
            assertThatCode(() -> {
                        try (Statement statement = session.connection().createStatement()) {
                            String query = "select 'ab', null, 7 union all select 'c', null, 8";
                            ResultRows rows =
                                    connectorJ ? ConnectorJRows.of(statement, query) : MariadbRows.of(statement, query);

                            // Each value follows its length, and the length 251 stands for NULL.
                            assertThat(rows.next()).startsWith(2, 'a', 'b', 251, 1, '7');
                            assertThat(rows.next()).startsWith(1, 'c', 251, 1, '8');
                            assertThat(rows.next()).isNull();
                        }
                    })
                    .as(
                            "This version of the %s driver keeps its rows in another way than %s expects. Adapt that class to it, or go back to the earlier version",
                            scheme, connectorJ ? "ConnectorJRows" : "MariadbRows")
                    .doesNotThrowAnyException();
        }
    }
}
