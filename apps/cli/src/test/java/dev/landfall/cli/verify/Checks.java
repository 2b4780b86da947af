package dev.landfall.cli.verify;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestServer;
import dev.landfall.verify.Finding;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Runs {@code verify} on a pair, and reads what it printed. */
final class Checks {
    private Checks() {}

    static Outcome verify(Pair pair, String... options) {
        return Outcome.of(Stream.concat(Stream.of(pair.arguments("verify", options)), Stream.of("--json"))
                .toArray(String[]::new));
    }

    /** The only table's examples, as in {@code different id=2 [v]}. */
    static List<String> examples(Outcome outcome) {
        return outcome.table()
                .get("examples")
                .valueStream()
                .map(example -> example.get("finding").asString() + " "
                        + example.get("key").asString()
                        + (example.get("columns").isEmpty()
                                ? ""
                                : " "
                                        + example.get("columns")
                                                .valueStream()
                                                .map(JsonNode::asString)
                                                .toList()))
                .toList();
    }

    /** The only table's counts that are not zero, as in {@code missing 2, extra 1}. */
    static String counts(Outcome outcome) {
        JsonNode table = outcome.table();
        return Stream.of(Finding.values())
                .filter(finding -> table.get(finding.toString()).asLong() > 0)
                .map(finding -> finding + " " + table.get(finding.toString()).asLong())
                .collect(joining(", "));
    }

    /** A pair whose source has a table {@code t} with the ids 1 to {@code rows}, and {@code v} as in {@code v7}. */
    static Pair numbered(String from, String to, int rows) {
        return Pair.of(
                server(from),
                server(to),
                "create table t (id int primary key, v varchar(20), n int)",
                "insert into t select seq, concat('v', seq), seq from "
                        + (from.equals("mariadb") ? "seq_1_to_" + rows : "generate_series(1, " + rows + ") seq"));
    }

    static Pair numbered(int rows) {
        return numbered("postgresql", "postgresql", rows);
    }

    static TestServer server(String product) {
        return product.equals("mariadb") ? TestServer.mariadb() : TestServer.postgres();
    }

    /** Where a source's table lands. */
    static String landed(Pair pair, String table) {
        return (pair.target().url().startsWith("postgresql") ? "ods.s_" : "s_") + table;
    }
}
