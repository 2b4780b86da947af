package dev.landfall.cli.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.files.FileServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Files as a target beyond a plain export: splits, folders, partitions, appends, and sources that are files. */
class FileTablesTest {
    private static final TestDatabase SHOP = TestServer.postgres().newDatabase("shop");
    private static final TestDatabase LEDGER = TestServer.postgres().newDatabase("ledger");

    static {
        SHOP.execute(
                "create table t (id int primary key, k text, note text, n numeric(20,2), f real, at timestamptz, d date, b bool, y bytea, j jsonb, a int[])",
                """
                insert into t select g, (array['a/b', null, '', 'NULL', 'é=%'])[g % 5 + 1], (array['=1+1', e' two\\r\\n"lines"', '', null, '_x0041_'])[g / 5 % 5 + 1],
                    g * 1000000007.25, g / 3.0, '2026-01-31 08:15+00'::timestamptz + g * interval '1.0005 s', '1899-12-01'::date + g, g % 2 = 0, '\\x00ff',
                    '{"a": [1.10]}', array[g, null] from generate_series(1, 600) g""");
    }

    @TempDir
    Path out;

    private static Outcome run(String command, Object source, Object target, String... options) {
        return Outcome.of(Stream.concat(
                        Stream.of(command, source.toString(), target.toString(), "--ledger", LEDGER.url()),
                        Stream.of(options))
                .toArray(String[]::new));
    }

    private static Outcome sync(Object source, Object target, String... options) {
        return run("sync", source, target, options);
    }

    private static List<String> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> folder.relativize(file).toString())
                    .sorted()
                    .toList();
        }
    }

    /** The lines of a folder's parts, in the order of their names. */
    private static List<String> lines(Path folder) throws IOException {
        List<String> lines = new ArrayList<>();
        for (String file : files(folder)) {
            if (file.contains("part-")) {
                lines.addAll(Files.readAllLines(folder.resolve(file)));
            }
        }
        return lines;
    }

    private Path source(String name, String text) throws IOException {
        Files.createDirectories(out.resolve("in"));
        return Files.setLastModifiedTime(
                Files.writeString(out.resolve("in").resolve(name), text), FileTime.fromMillis(1000L * text.length()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            t.csv.gz  | --splits 3 --date-format d=dd/MM/yyyy --target-null-text \\N
            t.tsv     | --splits 3 --target-encoding UTF-16
            t.parquet | --splits 3
            t.xlsx    | --splits 3
            t.jsonl   | --splits 3 --partition-by k,b
            t.parquet | --splits 3 --partition-by k
            """)
    void eachFormatIsWrittenInSplitsAndVerified(String name, String options) throws IOException {
        Outcome synced = sync(SHOP.url(), out.resolve(name), ("--json " + options).split(" ", -1))
                .exits(0);

        assertThat(synced.counts()).containsExactly(600L, 600L, 0L);
        assertThat(synced.table().get("splits").asInt()).isEqualTo(3);
        assertThat(files(out)).allMatch(file -> file.equals(name) || file.matches("t/(_landfall_table|k=.*/part-.*)"));
        assertThat(run("verify", SHOP.url(), out.resolve(name), "--json")
                        .exits(0)
                        .out())
                .contains("600");
    }

    @Test
    void splitsKeepTheOrderOfTheRowsAndOfAQuery() throws IOException {
        sync(SHOP.url(), out.resolve("one.csv"), "--splits", "1").exits(0);
        assertThat(sync(SHOP.url(), out.resolve("four.csv"), "--splits", "4")
                        .exits(0)
                        .out())
                .contains("120 values");
        sync(
                        SHOP.url(),
                        out.resolve("q.csv"),
                        "--query",
                        "select g from generate_series(1, 100000) g order by g desc",
                        "--splits",
                        "4",
                        "--split-key",
                        "g",
                        "--target-no-header")
                .exits(0);

        assertThat(out.resolve("four.csv")).hasSameBinaryContentAs(out.resolve("one.csv"));
        assertThat(Files.readAllLines(out.resolve("q.csv")).stream()
                        .map(Integer::valueOf)
                        .toList())
                .hasSize(100_000)
                .isSortedAccordingTo(Comparator.reverseOrder());
    }

    @Test
    void aReplaceRemovesPartitionsThatAreGoneAndNoFileOfTheUsers() throws IOException {
        TestDatabase source = TestServer.postgres().newDatabase("days");
        source.execute("create table t as select * from (values (1, 'a/b'), (2, null), (3, 'x'), (4, 'y')) v(id, k)");
        sync(source.url(), out + "/", "--partition-by", "k").exits(0);
        assertThat(out.resolve("t/k=a%2Fb")).isNotEmptyDirectory();
        Files.writeString(out.resolve("t/k=x/part-00000-mine.csv"), "id\n9\n");
        source.execute(
                "delete from t where id <> 2",
                "alter table t alter id type text using 'n' || id",
                "alter table t add more int");

        assertThat(sync(source.url(), out + "/", "--partition-by", "k").exits(0).out())
                .contains("1 file that Landfall did not write");

        assertThat(out.resolve("t").toFile().list())
                .containsExactlyInAnyOrder("_landfall_table", "k=x", "k=__HIVE_DEFAULT_PARTITION__");
        assertThat(lines(out)).containsExactly("id,more", "n2,", "id", "9");
    }

    @Test
    void aRejectOfAPartitionedTableKeepsItsWholeRow() {
        sync(
                        SHOP.url(),
                        out + "/",
                        "--query",
                        "select * from (values ('a', 'é'), (repeat('x', 300), 'e'), ('a', 'e')) v(k, v)",
                        "--partition-by",
                        "k",
                        "--target-encoding",
                        "US-ASCII",
                        "--max-rejects",
                        "2")
                .exits(0);

        assertThat(Outcome.of("rejects", "export", "--target", out + "/", "--ledger", LEDGER.url())
                        .exits(0)
                        .out())
                .contains("\"k\":\"a\",\"v\":\"é\"", "too long for the name");
    }

    @Test
    void filesRollAtAboutTheirSizeAndTheirNamesKeepTheOrder() throws IOException {
        sync(
                        SHOP.url(),
                        out + "/",
                        "--query",
                        "select g from generate_series(1, 10000) g",
                        "--roll-size",
                        "8kB",
                        "--target-no-header")
                .exits(0);

        assertThat(out.resolve("query").toFile().listFiles())
                .hasSizeGreaterThan(5)
                .allMatch(file -> file.length() < 9000);
        assertThat(lines(out))
                .isEqualTo(IntStream.rangeClosed(1, 10_000)
                        .mapToObj(String::valueOf)
                        .toList());
    }

    @Test
    void anAppendAddsFilesWhoseColumnsKeepTheirPlaces() throws IOException {
        TestDatabase source = TestServer.postgres().newDatabase("grows");
        source.execute("create table t as select 1 as \"Id\", 'x' as old, 2 as n");
        sync(source.url(), out + "/t.csv", "--mode", "append").exits(0);
        sync(source.url(), out + "/p.parquet", "--mode", "append").exits(0);
        source.execute("drop table t", "create table t as select 'y' as new, 3000000000 as n, 2 as \"Id\"");

        sync(source.url(), out + "/t.csv", "--mode", "append").exits(0);

        assertThat(lines(out.resolve("t"))).containsExactly("Id,old,n", "1,x,2", "Id,old,n,new", "2,,3000000000,y");
        assertThat(sync(source.url(), out + "/p.parquet", "--mode", "append")
                        .exits(1)
                        .err())
                .contains("must agree on their types");
        assertThat(sync(source.url(), out + "/t.jsonl", "--mode", "append")
                        .exits(2)
                        .err())
                .contains("has .csv files");
        assertThat(sync(source.url(), out + "/t.csv", "--mode", "append", "--partition-by", "n")
                        .exits(2)
                        .err())
                .contains("no partitions");
    }

    @Test
    void aLostLedgerStopsAnAppendAndAllowsAReplace() throws IOException {
        String[] append = {"sync", SHOP.url(), out + "/", "--select", "id", "--mode", "append", "--ledger", LEDGER.url()
        };
        Outcome.of(append).exits(0);
        append[8] = TestServer.postgres().newDatabase("fresh").url();
        assertThat(Outcome.of(append).exits(2).err()).contains("not the one that the ledger knows");
        assertThat(Outcome.of("sync", SHOP.url(), out + "/", "--cursor", "id", "--ledger", append[8])
                        .exits(2)
                        .err())
                .contains("not the one that the ledger knows");

        append[6] = "replace";
        Outcome.of(append).exits(0);
        append[6] = "append";
        Outcome.of(append).exits(0);

        assertThat(lines(out.resolve("t"))).filteredOn("600"::equals).hasSize(2);
    }

    @Test
    void aRenamedMaskedColumnStopsItsFile() {
        TestDatabase source = TestServer.postgres().newDatabase("masked");
        source.execute("create table a as select 1 as id, '12345' as phone", "create table b as table a");
        sync(source.url(), out + "/", "--transform", "mask(phone, 1, 1)").exits(0);
        source.execute("alter table a rename phone to mobile");

        assertThat(sync(source.url(), out + "/", "--transform", "mask(phone, 1, 1)")
                        .exits(2)
                        .err())
                .contains("may be the same one renamed");

        assertThat(out.resolve("a.csv")).hasContent("id,phone\n1,1***5\n");
        sync(source.url(), out + "/", "--transform", "mask(phone, 1, 1)", "--take-over")
                .exits(0);
    }

    @Test
    void aDaysPartitionRemovesThoseOfOtherDaysOnlyWhenTold() throws IOException {
        String job = "--select id --select d --partition-by d --where d='${bizdate}' ";
        assertThat(sync(SHOP.url(), out + "/", (job + "--backfill 1900-01-01..1900-01-02").split(" ", -1))
                        .exits(2)
                        .err())
                .contains("would remove all the partitions");
        assertThat(out.resolve("t").toFile().list()).containsExactlyInAnyOrder("_landfall_table", "d=1900-01-01");

        sync(SHOP.url(), out + "/", (job + "--mode append --backfill 1900-01-02..1900-01-02").split(" ", -1))
                .exits(0);
        assertThat(lines(out)).containsExactly("id", "31", "id", "32");
        sync(SHOP.url(), out + "/", (job + "--mode replace --backfill 1900-01-03..1900-01-03").split(" ", -1))
                .exits(0);
        assertThat(lines(out)).containsExactly("id", "33");
    }

    @Test
    void aFolderChangesItsFormatOnlyWhenTold() throws IOException {
        sync(SHOP.url(), out + "/t.csv", "--partition-by", "b").exits(0);

        assertThat(sync(SHOP.url(), out + "/t.jsonl", "--partition-by", "b")
                        .exits(2)
                        .err())
                .contains("has .csv files");

        sync(SHOP.url(), out + "/t.jsonl", "--partition-by", "b", "--mode", "replace")
                .exits(0);
        assertThat(files(out)).hasSize(3).noneMatch(file -> file.endsWith(".csv"));
    }

    @Test
    void aCursorSaysThatItGoesOnAlthoughItsFolderIsGone() throws IOException {
        sync(SHOP.url(), out + "/", "--cursor", "id").exits(0);
        assertThat(sync(SHOP.url(), out + "/", "--cursor", "id").exits(0).out()).doesNotContain("emptied");
        Files.move(out.resolve("t"), out.resolve("moved"));

        assertThat(sync(SHOP.url(), out + "/", "--cursor", "id").exits(0).out())
                .contains("has been emptied", "--mode replace");
    }

    @Test
    void twoRunsDiscardOneTableAtOnce() throws InterruptedException {
        TestDatabase source = TestServer.postgres().newDatabase("twice");
        String sleeping = "from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";
        CompletableFuture<Outcome> first = CompletableFuture.supplyAsync(() ->
                sync(source.url(), "discard://", "--query", "select 1 as a from pg_sleep(600)", "--retries", "0"));
        while (source.column("select pid " + sleeping).isEmpty()) {
            assertThat(first).isNotDone();
            Thread.sleep(20);
        }
        try {
            assertThat(sync(source.url(), "discard://", "--query", "select 1 as a", "--json")
                            .exits(0)
                            .counts())
                    .containsExactly(1L, 1L, 0L);
        } finally {
            source.execute("select pg_cancel_backend(pid) " + sleeping);
            first.join();
        }
    }

    @Test
    void pruningOneFolderKeepsTheRejectsOfAnother() {
        Function<String, String> rejects =
                folder -> Outcome.of("rejects", "export", "--target", out + folder, "--ledger", LEDGER.url())
                        .exits(0)
                        .out();
        for (String folder : List.of("/a/", "/b/")) {
            sync(
                            SHOP.url(),
                            out + folder,
                            "--query",
                            "select * from (values ('é'), ('e')) v(v)",
                            "--target-encoding",
                            "US-ASCII",
                            "--max-rejects",
                            "1")
                    .exits(0);
        }

        Outcome.of("prune", "--target", out + "/a/", "--ledger", LEDGER.url(), "--older-than", "0s", "--rejects")
                .exits(0);

        assertThat(rejects.apply("/a/")).doesNotContain("é");
        assertThat(rejects.apply("/b/")).contains("é");
    }

    @Test
    void anExportedFileIsNotJoinedByAFolder() {
        sync(SHOP.url(), out + "/").exits(0);

        assertThat(sync(SHOP.url(), out + "/", "--mode", "append").exits(2).err())
                .contains("t.csv is one file", "Move that file away");
    }

    @Test
    void filesAreConvertedAndARerunFollowsThem() throws IOException {
        Path target = out.resolve("orders.jsonl");
        source("orders_1.csv", "Id,Name\n1,a\n");
        source("orders_2.csv", "Id,Name\n2,b\n");
        sync(out + "/in/", target).exits(0);
        sync(out + "/in/", target).exits(0);
        assertThat(target).hasContent("{\"Id\":1,\"Name\":\"a\"}\n{\"Id\":2,\"Name\":\"b\"}\n");

        assertThat(sync(out + "/in/", target, "--key", "Id").exits(2).err()).contains("Leave out --key");

        source("orders_1.csv", "Id,Name\nx1,c\n");
        sync(out + "/in/", target).exits(0);
        assertThat(target).hasContent("{\"Id\":\"x1\",\"Name\":\"c\"}\n{\"Id\":\"2\",\"Name\":\"b\"}\n");

        source("orders_1.csv", "Id,Name\n");
        source("orders_2.csv", "Id,Name\n");
        assertThat(sync(out + "/in/", target).exits(1).err()).contains("--allow-empty");
    }

    @Test
    void aChangedFileTakesThePlaceOfItsAppendedRowsAndTheFolderIsASourceItself() throws IOException {
        source("orders_1.csv", "id\n1\n");
        source("orders_2.csv", "id\n2\n");
        sync(out + "/in/", out + "/lake/", "--mode", "append").exits(0);
        source("orders_1.csv", "id\n3\n4\n");
        sync(out + "/in/", out + "/lake/", "--mode", "append").exits(0);
        sync(out + "/in/", out + "/lake/", "--mode", "append").exits(0);

        sync(out + "/lake/orders/", out + "/back/", "--select", "id").exits(0);

        assertThat(out.resolve("back/orders.csv")).hasContent("id\n2\n3\n4\n");
    }

    @Test
    void aSourcesFilesAreNeverWritten() throws IOException {
        Path first = source("a.csv", "id\n1\n");
        Path second = source("b.csv", "id\n2\n");

        assertThat(sync(first, second, "--mode", "replace").exits(2).err()).contains("in quotes");
        assertThat(sync(out + "/in/", out + "/in/", "--target-format", "jsonl")
                        .exits(2)
                        .err())
                .contains("both written and read");
        Path link = Files.createSymbolicLink(out.resolve("link"), out.resolve("in"));
        assertThat(sync(second, link + "/", "--mode", "replace").exits(2).err()).contains("both written and read");
        assertThat(sync(link + "/*.csv", out + "/in/all.csv", "--target-table", "all")
                        .exits(2)
                        .err())
                .contains("both written and read");
        assertThat(files(out)).containsExactly("in/a.csv", "in/b.csv");
        assertThat(second).hasContent("id\n2\n");
    }

    @ParameterizedTest
    @EnumSource(names = {"SFTP", "FTP", "S3"})
    void aServerTakesFoldersAndJoinedFiles(FileServer.Kind kind) throws IOException {
        try (FileServer server = FileServer.start(kind)) {
            sync(SHOP.url(), server.url("lake/"), "--target-format", "parquet", "--partition-by", "k")
                    .exits(0);
            sync(SHOP.url(), server.url("lake/"), "--target-format", "parquet", "--partition-by", "b")
                    .exits(0);
            sync(SHOP.url(), server.url("t.csv"), "--splits", "2").exits(0);

            assertThat(files(server.folder()))
                    .hasSize(4)
                    .allMatch(file -> file.matches("t.csv|lake/t/(_landfall_table|b=\\w+/part-.*)"));
            run("verify", SHOP.url(), server.url("lake/")).exits(0);
            run("verify", SHOP.url(), server.url("t.csv")).exits(0);
        }
    }

    @Test
    void aCollectedFileIsWrittenAgainAndIsNoProblem() throws IOException {
        sync(SHOP.url(), out + "/").exits(0);
        Files.delete(out.resolve("t.csv"));

        assertThat(Outcome.of("status", "--target", out + "/", "--ledger", LEDGER.url(), "--check")
                        .exits(0)
                        .out())
                .contains("1 table checked");
        sync(SHOP.url(), out + "/").exits(0);
        assertThat(out.resolve("t.csv")).exists();
    }

    @Test
    void aPrefixedFileIsAddedToItsLikesOrReplacesThemOrIsRefused() throws IOException {
        Function<String, Outcome> write =
                rule -> sync(SHOP.url(), out + "/t", "--target-format", "csv", "--target-prefixed", rule);
        write.apply("refuse").exits(0);
        write.apply("add").exits(0);
        assertThat(files(out)).hasSize(2).allMatch(file -> file.matches("t__[0-9a-f]{32}"));
        write.apply("refuse").exits(2);

        write.apply("replace").exits(0);

        assertThat(files(out)).hasSize(1);
    }

    @Test
    void aLedgerInMySqlServesFilesWhosePathsItCanHold() {
        String ledger = TestServer.mariadb().newDatabase("ledger").url();
        Outcome.of("sync", SHOP.url(), out + "/", "--partition-by", "b", "--ledger", ledger)
                .exits(0);

        assertThat(Outcome.of("sync", SHOP.url(), out + "/" + "x".repeat(250) + "/", "--ledger", ledger)
                        .exits(2)
                        .err())
                .contains("255 characters");
    }
}
