package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Exported;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Arrays, structs and maps, from a file whose model declares them. */
class NestedTypesTest {
    private static final String ORDERS = """
            {"id":1,"sizes":[0.1,"NaN",-0.0,null],"tags":["a,b","NULL"],"home":{"zip":"secret","n":12345678901234567890.10},"by_day":{"2020-01-01":"Infinity","2020-01-02":-0.0}}
            {"id":2,"sizes":[],"tags":null,"home":{},"by_day":{}}
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void writeModel() throws IOException {
        Files.writeString(folder.resolve("orders.jsonl"), ORDERS);
        Files.writeString(folder.resolve("orders.yaml"), """
                key: [id]
                columns:
                  - {name: id, type: integer}
                  - {name: sizes, type: array<double>}
                  - {name: tags, type: "varchar(5)[]"}
                  - {name: home, type: "struct<zip: text, n: numeric>"}
                  - {name: by_day, type: "map<date, double>"}
                """);
    }

    private Outcome sync(TestDatabase target, String... options) {
        return Outcome.of(Stream.concat(
                        Stream.of(
                                "sync",
                                folder.resolve("orders.jsonl").toString(),
                                target.url(),
                                "--model",
                                folder.resolve("orders.yaml").toString(),
                                "--target-table",
                                "orders"),
                        Stream.of(options))
                .toArray(String[]::new));
    }

    @Test
    void postgresGetsArraysAndJsonb() {
        TestDatabase target = TestServer.postgres().newDatabase("nested");

        assertThat(sync(target, "--dry-run").exits(0).out()).contains("double precision[]", "jsonb");
        sync(target).exits(0);

        assertThat(
                        target.column(
                                "select concat_ws(' | ', sizes, tags, home, by_day, pg_typeof(tags)) from ods.orders order by id"))
                .containsExactly(
                        "{0.1,NaN,-0,NULL} | {\"a,b\",\"NULL\"} | {\"n\": 12345678901234567890.10, \"zip\": \"secret\"}"
                                + " | {\"2020-01-01\": \"Infinity\", \"2020-01-02\": \"-0.0\"} | character varying[]",
                        "{} | {\"n\": null, \"zip\": null} | {} | character varying[]");
    }

    @Test
    void verifyComparesMembersByValueHoweverTheTargetSpellsThem() {
        Pair pair = Pair.fromPostgres(
                "create table t (id int primary key, sizes text, home jsonb)",
                "insert into t values (1, '[1e22, 2, null]', '{\"zip\": \"1\", \"n\": 1.50}')");
        pair.sync(
                        "--transform",
                        "cast(sizes, 'double[]')",
                        "--transform",
                        "cast(home, 'struct<zip: text, n: numeric>')")
                .exits(0);

        assertThat(pair.target().value("select sizes from ods.s_t")).isEqualTo("{1e+22,2,NULL}");
        Outcome.of(pair.arguments("verify")).exits(0);
        pair.target().execute("update ods.s_t set sizes[2] = 3");
        Outcome.of(pair.arguments("verify")).exits(5);
    }

    @Test
    void mariadbGetsJson() {
        TestDatabase target = TestServer.mariadb().newDatabase("nested");

        sync(target).exits(0);

        assertThat(
                        target.value(
                                "select concat(sizes, tags, home, json_value(by_day, '$.\"2020-01-01\"')) from orders where id = 1"))
                .isEqualTo(
                        "[0.1,\"NaN\",-0.0,null][\"a,b\",\"NULL\"]{\"zip\":\"secret\",\"n\":12345678901234567890.10}Infinity");
    }

    @Test
    void aRowWithAnUnfitMemberIsKeptWholeAndCanBeReplayed() throws IOException {
        Pair pair = Pair.fromPostgres();
        Files.writeString(folder.resolve("orders.jsonl"), ORDERS + """
                {"id":3,"sizes":[3],"tags":["too long"],"home":{"zip":"z"}}
                {"id":4,"sizes":[4],"tags":["b"],"home":{"zip":"\\u0000"}}
                """);
        sync(pair.target(), "--max-rejects", "2").exits(0);
        Exported rejects = Exported.of(pair, folder);

        assertThat(rejects.text()).contains("has an element that has 8 characters", "too long", "u0000");
        rejects.replayText(rejects.text().replace("too long", "a").replace("\\\\u0000", "y"))
                .exits(0);

        assertThat(pair.target()
                        .column("select concat(sizes, tags, home ->> 'zip') from ods.orders where id > 2 order by id"))
                .containsExactly("{3}{a}z", "{4}{b}y");
    }

    @Test
    void aFieldCannotEscapeAMaskOrAnExclusionThatNamesIt() {
        TestDatabase target = TestServer.postgres().newDatabase("nested");

        sync(target, "--transform", "mask(home.zip)").exits(2);
        sync(target, "--exclude-column", "home.zip").exits(2);
        sync(target, "--transform", "mask(home)").exits(0);

        assertThat(target.value("select home from ods.orders where id = 1")).matches("\\*+");
        assertThat(target.value("select tags[1] from ods.orders where id = 1")).isEqualTo("a,b");
    }
}
