package dev.landfall.cli.verify;

import static dev.landfall.cli.verify.Checks.landed;
import static dev.landfall.cli.verify.Checks.server;
import static dev.landfall.cli.verify.Checks.verify;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Pair;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class DriftTest {
    private static final int STEPS = 8;

    @ParameterizedTest(name = "{0} to {1}, by a cursor: {2}")
    @CsvSource({
        "postgresql,postgresql,false,1",
        "postgresql,postgresql,true,2",
        "postgresql,mariadb,true,5",
        "mariadb,mariadb,false,6",
        "mariadb,postgresql,false,3",
        "mariadb,postgresql,true,4"
    })
    void randomChangesToASourceEachFollowedByASyncLeaveItClean(String from, String to, boolean byCursor, long seed) {
        Pair pair = Pair.of(server(from), server(to));
        Drift drift = new Drift(new Random(seed), from.equals("mariadb"));
        for (int step = 0; step < STEPS; step++) {
            List<String> statements = drift.step();
            pair.source().execute(statements.toArray(String[]::new));
            (byCursor ? pair.sync("--cursor", "version") : pair.sync()).exits(0);

            List<JsonNode> tables = (byCursor ? verify(pair, "--repair") : verify(pair))
                    .exits(0)
                    .json()
                    .get("tables")
                    .valueStream()
                    .toList();

            assertThat(tables)
                    .as("after %s", statements)
                    .hasSameSizeAs(drift.tables().keySet())
                    .allSatisfy(table -> {
                        assertThat(table.get("status").asString()).isEqualTo("clean");
                        assertThat(table.get("examples")).isEmpty();
                        // Only the deletes are beyond a sync.
                        assertThat(table.path("repaired").path("upserted").asInt(0))
                                .isZero();
                    });
            drift.tables().forEach((table, columns) -> {
                String select = Stream.concat(Stream.of("id", "version"), columns.keySet().stream())
                        .collect(joining(", ", "select ", " from "));
                assertThat(pair.target().rows(select + landed(pair, table) + " order by id"))
                        .as("after %s", statements)
                        .isEqualTo(pair.source().rows(select + table + " order by id"));
            });
        }
    }
}
