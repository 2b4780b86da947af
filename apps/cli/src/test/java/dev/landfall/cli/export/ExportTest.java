package dev.landfall.cli.export;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.files.FileServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;

class ExportTest {
    private static final TestDatabase SHOP = TestServer.postgres().newDatabase("shop");

    private static final TestDatabase LEDGER = TestServer.postgres().newDatabase("ledger");

    static {
        SHOP.execute(
                "create table orders (id int primary key, \"Note\" text, day date, secret text)",
                "insert into orders values (1, '', '2026-01-31', 's'), (2, null, null, 's'), (3, '订单, \"😀\"', '2026-02-01', 's')",
                "create schema sales",
                "create table sales.\"../up\" as select 1 as a",
                "create view many as select g as id, repeat('x', 200) as filler from generate_series(1, 20000) g",
                """
                create view kinds as select * from (values
                  (1, 'a,b', 123456789012345678901234567890.0000000001, 9007199254740993, 0.1::float8, true, '\\x00ff'::bytea,
                   '2026-03-29 02:30:00.000001+05:30'::timestamptz, '0001-01-01 BC'::date, e'{"a":\\n 1.10}'::json, array['x y', null], '-1 day'::interval),
                  (2, e' two\\r\\n"lines" ', 'NaN', -1, '-Infinity', false, '', 'infinity', null, '"s"', '{}', '0'),
                  (3, '', 0, 0, 4.9e-324, null, null, null, null, null, null, null),
                  (4, '=1+1', null, null, null, null, null, null, null, null, null, null),
                  (5, null, null, null, null, null, null, null, null, null, null, null)) v(id, t, n, l, f, b, y, at, d, j, a, i)""");
    }

    @TempDir
    Path out;

    private static Outcome export(Object target, String... options) {
        return Outcome.of(Stream.concat(
                        Stream.of("sync", SHOP.url(), target.toString(), "--ledger", LEDGER.url()), Stream.of(options))
                .toArray(String[]::new));
    }

    private static List<String> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> folder.relativize(file).toString())
                    .sorted()
                    .toList();
        }
    }

    @Test
    void postgresReadsEveryValueBackFromAnExactCsv() throws IOException, SQLException {
        Path file = out.resolve("kinds.csv.gz");
        assertThat(export(file, "--table", "kinds", "--target-text", "exact", "--json")
                        .exits(0)
                        .counts())
                .containsExactly(5L, 5L, 0L);

        TestDatabase other = TestServer.postgres().newDatabase("back");
        other.execute(
                "create table kinds (id int, t text, n numeric, l bigint, f float8, b bool, y bytea, at timestamptz, d date, j json, a text[], i interval)");
        try (Connection connection = other.connect();
                InputStream bytes = new GZIPInputStream(Files.newInputStream(file))) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("copy kinds from stdin (format csv, header)", bytes);
        }
        String all = "select k::text from kinds k order by id";
        assertThat(other.column(all)).isEqualTo(SHOP.column(all));
    }

    @Test
    void jsonLinesKeepDigitsAndNestJson() throws IOException {
        export(out.resolve("k.jsonl"), "--table", "kinds", "--where", "id < 4", "--exclude-column", "a,i,d")
                .exits(0);

        assertThat(Files.readAllLines(out.resolve("k.jsonl")))
                .containsExactly(
                        "{\"id\":1,\"t\":\"a,b\",\"n\":123456789012345678901234567890.0000000001,\"l\":9007199254740993,\"f\":0.1,\"b\":true,\"y\":\"\\\\x00ff\",\"at\":\"2026-03-28 21:00:00.000001+00\",\"j\":{\"a\":  1.10}}",
                        "{\"id\":2,\"t\":\" two\\r\\n\\\"lines\\\" \",\"n\":\"NaN\",\"l\":-1,\"f\":\"-Infinity\",\"b\":false,\"y\":\"\\\\x\",\"at\":\"infinity\",\"j\":\"s\"}",
                        "{\"id\":3,\"t\":\"\",\"n\":0,\"l\":0,\"f\":4.9E-324,\"b\":null,\"y\":null,\"at\":null,\"j\":null}");
    }

    @Test
    void aFormulaIsGuardedUnlessToldOtherwiseAndTheSummarySaysSo() {
        Outcome outcome = export(out.resolve("q.csv"), "--query", "select '=1+1' as \"=a\", -5 as b, '-5' as c")
                .exits(0);

        assertThat(out.resolve("q.csv")).hasContent("'=a,b,c\n'=1+1,-5,-5\n");
        assertThat(outcome.out()).contains("2 values", "--target-text exact");
    }

    @Test
    void textThatCanRunNothingIsNotGuarded() throws IOException {
        List<String> harmless =
                List.of("+49 30 123", "+1 (555) 010-9999", "@ann", "@ann_lee99", "- item", "- buy 2 more", "-Köln");
        List<String> formulas = List.of(
                "+1+1",
                "+1-1",
                "-2+3",
                "@SUM(A1)",
                "+SUM(123456)",
                "- cmd|x!A0",
                "-A1",
                "@A1",
                "- a=b",
                "@ann+1",
                " @ann",
                "+49 30 123&A1",
                "=49");
        String values = Stream.concat(harmless.stream(), formulas.stream()).collect(joining("'), ('", "('", "')"));

        export(out.resolve("q.csv"), "--query", "select * from (values " + values + ") as t(v)", "--target-no-header")
                .exits(0);

        assertThat(Files.readAllLines(out.resolve("q.csv")))
                .containsExactlyElementsOf(
                        Stream.concat(harmless.stream(), formulas.stream().map(text -> "'" + text))
                                .toList());
    }

    @Test
    void aFolderGetsAFileForEachTableAndNoNameLeadsOutOfIt() throws IOException {
        export(out + "/new/", "--exclude-column", "secret", "--map-column", "day=when")
                .exits(0);
        export(out + "/{schema}/{table}.tsv", "--table", "sales.*").exits(0);

        assertThat(files(out)).containsExactly("new/orders.csv", "new/sales...%2Fup.csv", "sales/%2E.%2Fup.tsv");
        assertThat(Files.readString(out.resolve("new/orders.csv")))
                .isEqualTo("id,Note,when\n1,\"\",2026-01-31\n2,,\n3,\"订单, \"\"😀\"\"\",2026-02-01\n");
    }

    @Test
    void aRowThatTheEncodingCannotHoldIsARejectAndPastTheLimitTheOldFileStays() throws IOException {
        Path file = out.resolve("orders.txt");
        List<String> options = List.of(
                "--table",
                "orders",
                "--exclude-column",
                "id,secret",
                "--target-format",
                "csv",
                "--target-encoding",
                "GBK",
                "--target-separator",
                "|",
                "--target-null-text",
                "\\N",
                "--target-no-header",
                "--date-format",
                "day=dd/MM/yyyy");

        Outcome allowed = export(
                        file,
                        Stream.concat(options.stream(), Stream.of("--max-rejects", "1", "--json"))
                                .toArray(String[]::new))
                .exits(0);
        assertThat(allowed.counts()).containsExactly(3L, 2L, 1L);
        assertThat(Outcome.of("rejects", "export", "--target", file.toString(), "--ledger", LEDGER.url())
                        .exits(0)
                        .out())
                .contains("\"column\":\"Note\"", "😀");
        FileTime written = Files.getLastModifiedTime(file);

        Outcome refused = export(file, options.toArray(String[]::new)).exits(3);
        assertThat(refused.err()).contains("--max-rejects 0", "Note", "GBK");
        assertThat(refused.out()).contains("rejects list", "--target " + file);
        assertThat(file).hasContent("\"\"|31/01/2026\n\\N|\\N\n");
        assertThat(Files.getLastModifiedTime(file)).isEqualTo(written);
        assertThat(files(out)).containsExactly("orders.txt");
    }

    @Test
    void onlyWhatThisTablesLastExportLeftIsOverwrittenUnasked() throws IOException {
        Path file = Files.writeString(out.resolve("orders.csv"), "mine");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        assertThat(export(file, "--table", "orders").exits(2).err()).contains("no record", "--mode replace");
        export(file, "--table", "orders", "--dry-run").exits(2);
        assertThat(file).hasContent("mine");

        export(file, "--table", "orders", "--mode", "replace").exits(0);
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        export(file, "--table", "orders", "--where", "id = 2").exits(0);
        assertThat(file).hasContent("id,Note,day,secret\n2,,,s\n");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");

        assertThat(export(file, "--table", "kinds").exits(2).err()).contains("another table");
        Files.writeString(file, "edited", StandardOpenOption.APPEND);
        assertThat(export(file, "--table", "orders").exits(2).err()).contains("has been changed");
    }

    @Test
    void aDryRunShowsRowsAndWritesNothing() throws IOException {
        assertThat(export(out + "/new/", "--table", "orders", "--dry-run")
                        .exits(0)
                        .out())
                .contains("new/orders.csv", "2026-01-31")
                .doesNotContain("fits");
        assertThat(out).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.txt   | --table orders --cursor id --target-format csv | needs a folder
            a.csv   | --table orders --mode upsert           | cannot update rows
            a.csv   | --table orders --partition-by dya      | has only: id, Note
            a.csv   | --table orders --partition-by id --select id | at least one column
            a.parquet.gz | --table orders                    | compressed already
            a.csv   | --retries 0                            | One file takes one table
            a.pdf   | --table orders                         | tells no format
            *.csv   | --table orders                         | no wildcards
            a.jsonl | --table orders --target-separator ;    | --target-separator is for CSV
            a.csv   | --table orders --target-null-text a,b  | cannot hold the separator
            a.csv   | --table orders --map-column day=id     | both be called id
            a/      | --exclude-column secrt                 | secret
            """)
    void whatMakesNoSenseIsRefusedByName(String name, String options, String message) {
        assertThat(export(out + "/" + name, options.split(" ", -1)).exits(2).err())
                .contains(message);
        assertThat(out).isEmptyDirectory();
    }

    @Test
    void anExportsOptionIsRefusedForADatabase() {
        assertThat(Outcome.of("sync", SHOP.url(), SHOP.url(), "--target-format", "csv")
                        .exits(2)
                        .err())
                .contains("--target-format");
    }

    @Test
    void aLostSourceIsReadAgainWhileReadersKeepTheOldFileAndASecondRunIsRefused() throws IOException {
        Path file = out.resolve("many.csv");
        export(file, "--table", "many", "--where", "id = 1").exits(0);
        try (TcpProxy relay = new TcpProxy(TestServer.postgres())) {
            relay.pauseAfter(2_000_000);
            CompletableFuture<Outcome> run = CompletableFuture.supplyAsync(() -> Outcome.of(
                    "sync",
                    SHOP.through(relay).url(),
                    file.toString(),
                    "--table",
                    "many",
                    "--ledger",
                    LEDGER.url(),
                    "--json"));
            relay.awaitPaused();
            assertThat(Files.readAllLines(file)).hasSize(2);
            export(file, "--table", "many").exits(4);
            relay.cutConnections();
            relay.resume();

            assertThat(run.join().exits(0).counts()).containsExactly(20_000L, 20_000L, 0L);
        }
        assertThat(Files.readAllLines(file)).hasSize(20_001);
        assertThat(files(out)).containsExactly("many.csv");
    }

    @Test
    void aTimeOutLeavesNothing() {
        assertThat(export(out.resolve("slow.csv"), "--query", "select 1 as a from pg_sleep(60)", "--timeout", "500ms")
                        .exits(1)
                        .err())
                .contains("--timeout");
        assertThat(out).isEmptyDirectory();
    }

    @ParameterizedTest
    @EnumSource(names = {"SFTP", "S3"})
    void aServerGetsTheFilesAgainAndAgainAndCanBeTested(FileServer.Kind kind) throws IOException {
        try (FileServer server = FileServer.start(kind)) {
            export(server.url("drop/"), "--table", "orders", "--where", "id = 1")
                    .exits(0);
            Outcome again = export(server.url("drop"), "--table", "orders").exits(0);

            assertThat(files(server.folder())).containsExactly("drop/orders.csv");
            assertThat(Files.readAllLines(server.folder().resolve("drop/orders.csv")))
                    .hasSize(4);
            assertThat(again.out()).contains("/drop/orders.csv").doesNotContain(Leaks.IN_URL);
            assertThat(Outcome.of("connection", "test", server.url("drop/*.csv"))
                            .exits(0)
                            .out())
                    .contains("/drop has 1 file");
            Outcome.of("connection", "test", server.url("").replace(Leaks.IN_URL, "wrong"))
                    .exits(2);
        }
    }
}
