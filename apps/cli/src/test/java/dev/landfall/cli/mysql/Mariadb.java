package dev.landfall.cli.mysql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.List;

/** A source and a MariaDB warehouse, in which its table {@code t} lands as {@code s_t}. */
final class Mariadb {
    private Mariadb() {}

    static Pair fromPostgres(String... setUp) {
        return Pair.of(TestServer.postgres(), TestServer.mariadb(), setUp);
    }

    static Pair fromMariadb(String... setUp) {
        return Pair.of(TestServer.mariadb(), TestServer.mariadb(), setUp);
    }

    /** Each row as its values with spaces between. */
    static List<String> lines(TestDatabase database, String query) {
        return database.rows(query).stream()
                .map(row -> row.stream().map(String::valueOf).collect(joining(" ")))
                .toList();
    }

    static String definition(TestDatabase database, String table) {
        return String.valueOf(database.rows("show create table " + table).get(0).get(1));
    }

    static void assertNothingLeftBehind(Pair pair) {
        assertThat(pair.target().column("show tables"))
                .noneMatch(name -> String.valueOf(name).matches("_landfall_.*\\d"));
        assertThat(pair.target().count("_landfall_intents")).isZero();
    }
}
