package dev.landfall.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A new source database and a new warehouse. The source's tables land in {@code ods.s_<table>}. */
public record Pair(TestDatabase source, TestDatabase target) {

    public static Pair fromPostgres(String... setUp) {
        return of(TestServer.postgres(), TestServer.postgres(), setUp);
    }

    public static Pair fromMariadb(String... setUp) {
        return of(TestServer.mariadb(), TestServer.postgres(), setUp);
    }

    public static Pair of(TestServer from, TestServer to, String... setUp) {
        Pair pair = new Pair(from.newDatabase("source"), to.newDatabase("warehouse"));
        pair.source.execute(setUp);
        return pair;
    }

    public String[] arguments(String command, String... options) {
        return Stream.concat(Stream.of(command, source.url(), target.url(), "--name", "s"), Stream.of(options))
                .toArray(String[]::new);
    }

    /** Syncs, and prints JSON. */
    public Outcome sync(String... options) {
        return Outcome.of(Stream.concat(Stream.of(arguments("sync", options)), Stream.of("--json"))
                .toArray(String[]::new));
    }

    /** Runs a command that takes {@code --target}. */
    public Outcome onTarget(String... arguments) {
        return Outcome.of(Stream.concat(Stream.of(arguments), Stream.of("--target", target.url()))
                .toArray(String[]::new));
    }

    /** The table and the cause of each problem that {@code status --check} finds. */
    public List<String> causes(String... options) {
        Outcome outcome = onTarget(Stream.concat(Stream.of("status", "--check", "--json"), Stream.of(options))
                .toArray(String[]::new));
        List<String> causes = outcome.json()
                .get("problems")
                .valueStream()
                .map(problem -> problem.get("target").asString("") + " "
                        + problem.get("cause").asString())
                .toList();
        outcome.exits(causes.isEmpty() ? 0 : 5);
        return causes;
    }

    public JsonNode rejects() {
        return onTarget("rejects", "list", "--json").exits(0).json().get("rejects");
    }

    /** Checks that these columns of a table read the same at both ends. */
    public void assertEqual(String table, String columns) {
        assertThat(sorted(target.rows("select " + columns + " from ods.s_" + table)))
                .isEqualTo(sorted(source.rows("select " + columns + " from " + table)));
    }

    private static List<String> sorted(List<List<@Nullable String>> rows) {
        return rows.stream().map(List::toString).sorted().toList();
    }

    public long stagingTables() {
        return target.count("pg_tables where tablename like '\\_landfall\\_%'");
    }
}
