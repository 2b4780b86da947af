package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmptySourceTest {
    private static final String TABLE = "create table t (id int primary key, day int)";
    private static final String ROWS = "insert into t select n, n % 2 from generate_series(1, 2000) n";

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLargeTableIsNotReplacedByNothingUnlessThatIsAllowed(boolean postgres) {
        Pair pair = Pair.of(
                TestServer.postgres(),
                postgres ? TestServer.postgres() : TestServer.mariadb(),
                TABLE,
                ROWS,
                "create table small as select * from t where id < 1000",
                "delete from t where id > 1000");
        String prefix = postgres ? "ods.s_" : "s_";
        pair.sync().exits(0);
        pair.source().execute("truncate t, small");

        assertThat(pair.sync().exits(1).err()).contains("s_t", "1,000 rows", "--allow-empty");
        assertThat(pair.target().count(prefix + "t")).isEqualTo(1000);
        assertThat(pair.target().count(prefix + "small")).isZero();
        assertThat(pair.onTarget("status", "--check").exits(5).out()).contains("--allow-empty");

        pair.sync("--allow-empty").exits(0);
        assertThat(pair.target().count(prefix + "t")).isZero();
        pair.onTarget("status", "--check").exits(0);
    }

    @Test
    void aUsersTableAndTheRowsThatCascadeFromItAreKept() {
        Pair pair = Pair.fromPostgres(TABLE);
        pair.target()
                .execute(
                        TABLE,
                        ROWS,
                        "create table child (id int references t on delete cascade)",
                        "insert into child values (1)");

        pair.sync("--query", "select * from t", "--target-table", "public.t", "--mode", "replace")
                .exits(1);

        assertThat(pair.target().count("t")).isEqualTo(2000);
        assertThat(pair.target().count("child")).isOne();
    }

    @Test
    void soIsASliceAndATableWhoseRowsAreAllRejected() {
        Pair pair = Pair.fromPostgres(TABLE, ROWS);
        pair.sync().exits(0);
        pair.source().execute("delete from t where day = 1");

        pair.sync("--replace-where", "day = 7").exits(0);
        assertThat(pair.sync("--replace-where", "day = 1").exits(1).err()).contains("--allow-empty");

        pair.target().execute("alter table ods.s_t add check (id < 5000)");
        pair.source().execute("update t set id = id + 5000");
        assertThat(pair.sync("--mode", "replace", "--take-over", "--max-rejects", "100%")
                        .exits(1)
                        .err())
                .contains("--allow-empty");
        assertThat(pair.target().count("ods.s_t")).isEqualTo(2000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"t.csv", "t.jsonl.gz"})
    void anExportKeepsALargeFile(String name, @TempDir Path folder) throws IOException {
        Pair pair = Pair.fromPostgres(TABLE, ROWS);
        Path file = folder.resolve(name);
        String[] export = {"sync", pair.source().url(), file.toString(), "--query", "select id, E'a\\nb' as note from t"
        };
        pair.source().execute("delete from t where id > 1000");
        Outcome.of(export).exits(0);
        long size = Files.size(file);
        pair.source().execute("truncate t");

        assertThat(Outcome.of(export).exits(1).err()).contains("--allow-empty");
        assertThat(file).hasSize(size);

        pair.source().execute(ROWS, "delete from t where id > 999");
        Outcome.of(export).exits(0);
        pair.source().execute("truncate t");
        Outcome.of(export).exits(0);
        assertThat(Files.size(file)).isLessThan(50);
    }

    @Test
    void aDataxJobEmptiesItsTableAsDataxDoes(@TempDir Path folder) throws IOException {
        Pair pair = Pair.fromPostgres(TABLE);
        pair.target().execute(TABLE, ROWS);
        String end = """
                {"name": "postgresql%s", "parameter": {"username": "%s", "password": "%s", "column": ["*"], %s
                  "connection": [{"jdbcUrl": ["jdbc:postgresql://%s:%s/%s"], "table": ["t"]}]}}""";
        BiFunction<String, TestDatabase, String> json = (role, database) -> end.formatted(
                role,
                database.user(),
                database.password(),
                role.equals("writer") ? "\"preSql\": [\"truncate t\"]," : "",
                database.host(),
                database.port(),
                database.name());
        Path job = Files.writeString(
                folder.resolve("job.json"),
                "{\"job\": {\"content\": [{\"reader\": %s, \"writer\": %s}]}}"
                        .formatted(json.apply("reader", pair.source()), json.apply("writer", pair.target())));

        Outcome.of("run", job.toString()).exits(0);

        assertThat(pair.target().count("t")).isZero();
    }

    @Test
    void aRepairDeletesEveryRowOnlyIfThatIsAllowed() {
        Pair pair = Pair.fromPostgres(TABLE, ROWS);
        pair.sync().exits(0);
        pair.source().execute("truncate t");

        assertThat(Outcome.of(pair.arguments("verify", "--repair")).exits(1).err())
                .contains("--allow-empty");
        assertThat(pair.target().count("ods.s_t")).isEqualTo(2000);

        Outcome.of(pair.arguments("verify", "--repair", "--allow-empty")).exits(0);
        assertThat(pair.target().count("ods.s_t")).isZero();
        pair.onTarget("status", "--check").exits(0);
    }
}
