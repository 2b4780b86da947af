package dev.landfall.cdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.error.LandfallException;
import dev.landfall.core.schema.TablePath;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.plan.ExcludedColumns;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.reader.mysql.MySqlSource;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** MariaDB stands in for MySQL here, whose copies cannot ask where in the log their snapshots are. */
class CatalogTest {
    @Test
    void aTableThatItsWritersNeverLeaveIsHeldWithTheReason() throws SQLException {
        TestDatabase test = TestServer.mariadb().newDatabase("busy");
        test.execute("create table t (id int primary key)");
        try (Database database =
                        Database.open(Endpoint.parse(Endpoint.Role.SOURCE, test.url()), MySqlDialect.INSTANCE, 3);
                Connection writer = test.connect();
                Statement statement = writer.createStatement()) {
            Catalog catalog = new Catalog(
                    new Server(database, false, false, false, false, ""),
                    new MySqlSource(database),
                    ExcludedColumns.of(Options.NONE));
            writer.setAutoCommit(false);
            statement.execute("insert into t values (1)");

            assertThatThrownBy(() -> catalog.look(new TablePath("", "t"), () -> 0, () -> null))
                    .hasMessageContaining("no transaction writes to it")
                    .isInstanceOfSatisfying(
                            LandfallException.class,
                            held -> assertThat(held.kind()).isEqualTo(LandfallException.Kind.USAGE));
        }
    }
}
