package dev.landfall.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Two classes go beneath pgjdbc's public interface, so an upgrade of the driver can break them. */
class DriverInternalsTest {
    private static final String BROKEN =
            "This version of pgjdbc has changed the internals that %s uses. Adapt that class to it, or go back to the earlier version";
    private static final long VARCHAR = 1043;
    private static final int LENGTH_WORD = 4;

    private final TestDatabase test = TestServer.postgres().newDatabase("internals");
    private final Endpoint endpoint = Endpoint.parse(Endpoint.Role.SOURCE, test.url());
    private final Database database = Database.open(endpoint, PostgresDialect.INSTANCE, 1);

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void theDriverStillGivesTheTypeModifiersOfAQuery() {
        PostgresQuery query = PostgresQuery.of(new TablePath("", "q"), "select 'a'::varchar(7) as code");

        assertThatCode(() -> assertThat(database.call(query::attributes))
                        .containsExactly(new PostgresQuery.Attribute("code", VARCHAR, 7 + LENGTH_WORD)))
                .as(BROKEN, "PostgresQuery")
                .doesNotThrowAnyException();
    }

    @Test
    void theDriverStillLogsInWithAStartUpMessageOfOurs() {
        test.execute("alter database " + test.name() + " set timezone = 'Asia/Kathmandu'");

        assertThatCode(() -> assertThat(ClientDefaults.of(database, endpoint).timeZone())
                        .isEqualTo("Asia/Kathmandu"))
                .as(BROKEN, "ClientDefaults")
                .doesNotThrowAnyException();
    }
}
