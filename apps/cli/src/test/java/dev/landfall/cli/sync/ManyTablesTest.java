package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TcpProxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManyTablesTest {
    private static String[] tables(int count) {
        return IntStream.range(0, count)
                .boxed()
                .flatMap(i -> Stream.of(
                        "create table t" + i + " (id int primary key, v varchar(9))",
                        "insert into t" + i + " values (" + i + ", 'v')"))
                .toArray(String[]::new);
    }

    private static long roundTrips(Pair pair, String tables) {
        try (TcpProxy proxy = new TcpProxy(pair.source().port())) {
            new Pair(pair.source().through(proxy), pair.target())
                    .sync("--table", tables, "--channels", "1")
                    .exits(0);
            return proxy.roundTrips();
        }
    }

    @ParameterizedTest
    @CsvSource({"postgresql, 6", "mariadb, 8"})
    void eachFurtherTableCostsItsSourceOnlyAFewRoundTrips(String product, int most) {
        Pair pair = product.equals("mariadb") ? Pair.fromMariadb(tables(21)) : Pair.fromPostgres(tables(21));

        long one = roundTrips(pair, "t0");

        // The remainder allows for the pool's checks of sessions that have been idle.
        assertThat((roundTrips(pair, "t*") - one) / 20).isBetween(1L, (long) most);
    }

    @Test
    void anAccountWithNoSessionToSpareIsAnOutageAndNoSlip() throws SQLException {
        Pair pair = Pair.fromMariadb(tables(1));
        String user = "one_" + pair.source().name();
        pair.source()
                .execute(
                        "create user " + user + " identified by 'secret' with max_user_connections 1",
                        "grant select on * to " + user);
        String source = pair.source().url().replaceFirst("//.*@", "//" + user + ":secret@");

        try (Connection only = DriverManager.getConnection(
                "jdbc:mariadb://127.0.0.1:" + pair.source().port() + "/", user, "secret")) {
            assertThat(only.isValid(5)).isTrue();
            assertThat(Outcome.of("sync", source, pair.target().url(), "--retries", "0")
                            .exits(1)
                            .err())
                    .contains("max_user_connections");
        }
    }

    @Test
    void manySmallTablesLandFromASourceThatAllowsFewSessions() {
        Pair pair = Pair.fromPostgres(tables(40));
        String role = "few_" + pair.source().name();
        pair.source()
                .execute(
                        "create role " + role + " login password 'secret' connection limit 3",
                        "grant select on all tables in schema public to " + role);
        String source = pair.source().url().replaceFirst("//.*@", "//" + role + ":secret@");

        Outcome outcome = Outcome.of("sync", source, pair.target().url(), "--name", "s", "--retries", "0", "--json");

        assertThat(outcome.exits(0).json().get("tables"))
                .hasSize(40)
                .allMatch(table -> table.get("written").asInt() == 1);
        pair.assertEqual("t39", "id, v");
    }
}
