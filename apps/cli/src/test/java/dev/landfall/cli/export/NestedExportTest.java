package dev.landfall.cli.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.DuckDb;
import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL's arrays and composites, and Parquet's nested values, on their way into files. */
class NestedExportTest {
    private static final TestDatabase SOURCE = TestServer.postgres().newDatabase("boards");
    private static final TestDatabase LEDGER = TestServer.postgres().newDatabase("boards_ledger");

    @TempDir
    Path out;

    @BeforeAll
    static void createBoards() {
        SOURCE.execute(
                "create type place as (city text, since date)",
                "create table boards (id int primary key, tags text[], home place, cells int[][])",
                "insert into boards values (1, '{\"a b\",NULL}', '(\"Köln, Süd\",2020-01-01)', '{{1,2},{3,4}}'), (2, '[0:0]={c}', '(,)', '{}')");
    }

    private static Outcome run(String command, Object source, Object target, String... options) {
        return Outcome.of(Stream.concat(
                        Stream.of(command, source.toString(), target.toString(), "--ledger", LEDGER.url()),
                        Stream.of(options))
                .toArray(String[]::new));
    }

    @Test
    void jsonLinesGetArraysAndObjectsAndCsvGetsPostgresText() throws IOException {
        run("sync", SOURCE.url(), out.resolve("b.jsonl"), "--table", "boards").exits(0);
        run("sync", SOURCE.url(), out.resolve("b.csv"), "--table", "boards", "--where", "id = 2")
                .exits(0);

        assertThat(Files.readAllLines(out.resolve("b.jsonl")))
                .containsExactly(
                        "{\"id\":1,\"tags\":[\"a b\",null],\"home\":{\"city\":\"Köln, Süd\",\"since\":\"2020-01-01\"},\"cells\":[[1,2],[3,4]]}",
                        "{\"id\":2,\"tags\":\"[0:0]={c}\",\"home\":{\"city\":null,\"since\":null},\"cells\":[]}");
        assertThat(out.resolve("b.csv")).hasContent("id,tags,home,cells\n2,[0:0]={c},\"(,)\",{}\n");
        run("verify", SOURCE.url(), out.resolve("b.jsonl")).exits(0);
    }

    @Test
    void parquetGetsListsAndStructsAndNoBoundIsLost() {
        Path file = out.resolve("b.parquet");

        Outcome refused = run("sync", SOURCE.url(), file, "--table", "boards").exits(3);
        run(
                        "sync",
                        SOURCE.url(),
                        file,
                        "--table",
                        "boards",
                        "--type-map",
                        "tags=text",
                        "--type-map",
                        "cells=array<array<bigint>>")
                .exits(0);

        assertThat(refused.out() + refused.err()).contains("lower bound", "--type-map");
        assertThat(DuckDb.run(
                        "select concat_ws(' | ', tags, home.city, typeof(home.since), cells[2][1], typeof(cells)) from '"
                                + file + "' order by id"))
                .containsExactly("{\"a b\",NULL} | Köln, Süd | DATE | 3 | BIGINT[][]", "[0:0]={c} | DATE | BIGINT[][]");
        run("verify", SOURCE.url(), file).exits(0);
    }

    @Test
    void aPatternThatMatchesAFieldStopsUntilItsColumnIsCovered() {
        Path in = out.resolve("staff.parquet");
        Path file = out.resolve("staff.jsonl");
        DuckDb.run("copy (select 1 id, 'a' own_ssn, [{'ssn': 'b'}] kin) to '" + in + "'");

        for (List<String> rule : List.of(
                List.of("--transform", "mask(*ssn)"),
                List.of("--exclude-column", "*ssn"),
                List.of("--exclude-column", "kin.*"),
                List.of("--exclude-column", "staff.kin.s*"))) {
            assertThat(run("sync", in, file, rule.get(0), rule.get(1)).exits(2).err())
                    .contains(rule.get(1), "whole column");
        }
        assertThat(file).doesNotExist();

        run("sync", in, file, "--transform", "mask(*ssn)", "--exclude-column", "kin")
                .exits(0);
        assertThat(file).hasContent("{\"id\":1,\"own_ssn\":\"*\"}");
        run("sync", in, out.resolve("masked.jsonl"), "--exclude-column", "*ssn", "--transform", "mask(kin)")
                .exits(0);
        assertThat(out.resolve("masked.jsonl")).content().doesNotContain("ssn");
    }

    @Test
    void aStructGainsAFieldAndNoneEscapesAMask() throws IOException {
        Path in = Files.createDirectory(out.resolve("in"));
        String files = in + "/people_*.parquet";
        String folder = out + "/lake/";
        DuckDb.run("copy (select 1 id, {'zip': 10} home) to '" + in + "/people_1.parquet'");

        run("sync", files, folder, "--target-format", "parquet", "--transform", "mask(home.zip)")
                .exits(2);
        run("sync", files, folder, "--target-format", "parquet", "--exclude-column", "home.zip")
                .exits(2);
        run("sync", files, folder, "--target-format", "parquet").exits(0);
        DuckDb.run("copy (select 2 id, {'city': 'Bonn', 'zip': 9000000000} home) to '" + in + "/people_2.parquet'");
        run("sync", files, folder, "--target-format", "parquet").exits(0);

        assertThat(DuckDb.run("select concat(home.zip, home.city) from read_parquet('" + folder
                        + "**/*.parquet', union_by_name = true) order by id"))
                .containsExactly("10", "9000000000Bonn");
    }
}
