package dev.landfall.cli.append;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.FileDatabase;
import dev.landfall.cli.support.Following;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.FileSystemUtils;

/** A cursor's increments into a target that can only append. */
class CursorAppendTest {
    @TempDir
    Path temporary;

    private Folder out;
    private TestDatabase source;

    @BeforeEach
    void open() {
        out = Folder.in(temporary);
        source = TestServer.postgres().newDatabase("source");
    }

    private Outcome sync(String cursor, String... options) {
        return out.sync(
                source.url(),
                Stream.concat(Stream.of("--cursor", cursor), Stream.of(options)).toArray(String[]::new));
    }

    /** The rows of the next increment, without the column of their cursor, which comes last. */
    private List<String> increment(String cursor, String... options) {
        sync(cursor, options).exits(0);
        return out.collect("t").stream()
                .map(row -> row.substring(0, row.lastIndexOf(',')))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"postgres, timestamptz", "postgres, date", "mariadb, datetime(6)", "mariadb, timestamp null"})
    void eachRowLandsOnceThoughTheReadsOverlap(String product, String type) {
        if (product.equals("mariadb")) {
            source = TestServer.mariadb().newDatabase("source");
            out = new Folder(out.path(), TestServer.mariadb().newDatabase("ledger"));
        }
        source.execute(
                "create table t (v varchar(9), at " + type + ")",
                "insert into t values ('old', '2020-01-01'), ('twin', now()), ('twin', now()), ('none', null)");
        assertThat(increment("at")).containsExactlyInAnyOrder("old", "twin", "twin", "none");

        assertThat(sync("at").exits(0).table().get("filtered").asInt()).isEqualTo(3);
        assertThat(out.files("t")).isEmpty();

        source.execute("insert into t select * from t where v = 'twin' limit 1", "insert into t values ('none', null)");
        assertThat(increment("at")).containsExactlyInAnyOrder("twin", "none");

        source.execute("update t set v = 'changed' where v = 'none' and at is null");
        assertThat(increment("at")).containsExactly("changed", "changed");

        source.execute("alter table t add n int default 7", "insert into t values ('wide', null, 8)");
        assertThat(increment("at")).containsExactly("wide,");
        assertThat(increment("at")).isEmpty();
        out.command("status", "--check").exits(0);
    }

    @Test
    void theLedgerStaysSmallAndTheJobGoesOnWhenItsFolderIsGone() throws IOException {
        source.execute(
                "create table t (v text, id int primary key)", "insert into t select 'a', generate_series(1, 5000)");
        assertThat(increment("id", "--splits", "2")).hasSize(5000);
        FileSystemUtils.deleteRecursively(out.path());
        out.command("status", "--check").exits(0);

        for (int run = 1; run <= 3; run++) {
            source.execute("insert into t select 'b', max(id) + 1 from t");
            assertThat(increment("id")).containsExactly("b");
        }
        assertThat(Long.parseLong(out.ledger().value("select sum(size) from " + out.inLedger("row_digests"))))
                .isLessThan(12_000);
    }

    @Test
    void aSourceThatReadsFromItsStartAgainDoublesNothing() {
        source.execute(
                "create table t (v text, id int primary key)", "insert into t select 'a', generate_series(1, 1000)");
        increment("id");
        source.execute("delete from t where id > 995");
        assertThat(increment("id")).isEmpty();
        source.execute("insert into t values ('b', 996)", "alter table t alter id type bigint");
        assertThat(increment("id")).containsExactly("b");

        source.execute("truncate t", "insert into t select 'c', generate_series(1, 3)");
        assertThat(sync("id").exits(1).out()).contains("cannot be told", "--start-from");
        assertThat(increment("id", "--start-from", "1")).containsExactly("c", "c", "c");

        source.execute("insert into t select 'd', generate_series(4, 400)");
        assertThat(increment("id", "--start-from", "1")).hasSize(397);
        assertThat(increment("id", "--start-from", "1")).isEmpty();
    }

    @Test
    void aCommitThatWasNotRecordedIsNotMadeAgain() {
        source.execute("create table t (v text, at timestamptz)", "insert into t values ('a', now())");
        increment("at");
        source.execute("insert into t values ('b', now())");
        out.failAfterCommits();
        sync("at", "--retries", "0").exits(1);
        assertThat(out.collect("t")).hasSize(1);

        out.mendLedger();
        source.execute("insert into t values ('c', now())");
        assertThat(increment("at")).containsExactly("c");
    }

    @Test
    void aRejectedRowIsRejectedOnceAndAFailedRunRemembersNothing() {
        source.execute(
                "create table t (v text, at timestamptz)", "insert into t values ('a', now()), ('\u20ac', now())");
        sync("at", "--target-encoding", "ISO-8859-1").exits(3);
        String[] lenient = {"--target-encoding", "ISO-8859-1", "--max-rejects", "1"};
        assertThat(sync("at", lenient).exits(0).counts()).containsExactly(2L, 1L, 1L);
        assertThat(sync("at", lenient).exits(0).counts()).containsExactly(2L, 0L, 0L);
        assertThat(out.command("rejects", "list", "--json").json().get("rejects"))
                .hasSize(1);
    }

    @Test
    void aTableWithoutTheCursorIsReplaced() {
        source.execute(
                "create table t (v text, id int primary key)", "create table u (v text)", "insert into u values ('a')");
        sync("id").exits(0);
        source.execute("update u set v = 'b'");
        sync("id").exits(0);
        assertThat(out.collect("u")).containsExactly("b");
    }

    @Test
    void aGenericSourcesRowsLandOnce() throws Exception {
        FileDatabase sqlite = FileDatabase.sqlite(temporary.resolve("source.db"));
        sqlite.execute(
                "create table t (v text, id integer primary key)", "insert into t values ('a', 1), ('b', 2), ('c', 3)");
        Supplier<List<String>> increment = () -> {
            out.sync(sqlite.url(), "--driver", sqlite.jar(), "--cursor", "id").exits(0);
            return out.collect("t");
        };
        assertThat(increment.get()).hasSize(3);
        sqlite.execute("delete from t where id = 3");
        assertThat(increment.get()).isEmpty();
        sqlite.execute("insert into t values ('d', 3)");
        assertThat(increment.get()).containsExactly("d,3");
    }

    @Test
    void pollsAreGatheredUntilTheSizeIsReachedOrTheJobStops() throws Exception {
        source.execute("create table t (v text, id int primary key)", "insert into t values ('a', 1)");
        Map<String, String> options = Map.of(
                "target",
                out.url(),
                "ledger",
                out.ledger().url(),
                "cursor",
                "id",
                "roll-interval",
                "1h",
                "roll-size",
                "100KB");
        try (Following following = new Following(new Pair(source, out.ledger()), options)) {
            following.poll();
            assertThat(out.collect("t")).containsExactly("a,1");
            for (int id = 2; id <= 4; id++) {
                source.execute("insert into t values ('b', " + id + ")");
                following.poll();
            }
            assertThat(out.files("t")).isEmpty();
            out.command("status", "--check").exits(0);

            source.execute("insert into t select 'c', generate_series(5, 20000)");
            while (out.files("t").isEmpty()) {
                following.poll();
            }
            assertThat(out.collect("t")).hasSize(19_999);
            source.execute("insert into t values ('d', 20001)");
            following.poll();
            assertThat(out.files("t")).isEmpty();
        }
        assertThat(out.collect("t")).containsExactly("d,20001");
    }

    @Test
    void aFollowedFileLandsBeforeItIsMovedAway() throws Exception {
        Path in = Files.createDirectory(temporary.resolve("in"));
        Files.writeString(in.resolve("t-1.csv"), "id\n1\n");
        Map<String, String> options = Map.of(
                "source",
                in + "/t-*.csv",
                "target",
                out.url(),
                "ledger",
                out.ledger().url(),
                "target-table",
                "t",
                "settle",
                "0s",
                "key",
                "id");
        try (Following following = new Following(new Pair(source, out.ledger()), options)) {
            following.poll();
            assertThat(out.collect("t")).hasSize(1);
            for (int id = 2; id <= 3; id++) {
                Files.writeString(in.resolve("t-" + id + ".csv"), "id\n" + id + "\n");
                following.poll();
                Files.delete(in.resolve("t-" + id + ".csv"));
            }
        }
        assertThat(out.collect("t")).map(row -> row.split(",", -1)[0]).containsExactlyInAnyOrder("2", "3");
    }

    @Test
    void theLinesOfAFollowedLogLandBeforeItIsDeleted() throws Exception {
        Path log = Files.createDirectory(temporary.resolve("logs")).resolve("t.log");
        Files.writeString(log, "one\n");
        Map<String, String> options = Map.of(
                "source",
                log.toString(),
                "target",
                out.url(),
                "ledger",
                out.ledger().url());
        try (Following following = new Following(new Pair(source, out.ledger()), options)) {
            following.poll();
            Files.writeString(log, "two\n", StandardOpenOption.APPEND);
            following.poll();
            Files.delete(log);
            assertThat(out.collect("t")).containsExactly("one,t.log,1", "two,t.log,2");
        }
    }

    @Test
    void theLinesOfAFollowedLogAreGatheredIfAnIntervalIsGiven() throws Exception {
        Path log = Files.createDirectory(temporary.resolve("logs")).resolve("t.log");
        Files.writeString(log, "one\n");
        Map<String, String> options = Map.of(
                "roll-interval",
                "5m",
                "source",
                log.toString(),
                "target",
                out.url(),
                "ledger",
                out.ledger().url());
        try (Following following = new Following(new Pair(source, out.ledger()), options)) {
            following.poll();
            assertThat(out.collect("t")).hasSize(1);
            Files.writeString(log, "two\n", StandardOpenOption.APPEND);
            following.poll();
            assertThat(out.files("t")).isEmpty();
        }
        assertThat(out.collect("t")).containsExactly("two,t.log,2");
    }

    @Test
    void aHeldParquetTableGoesOnOnceItsFolderIsMovedAway() throws IOException {
        String[] parquet = {"--target-format", "parquet"};
        Path folder = Path.of(out.url(), "t");
        source.execute("create table t (v int, id int primary key)", "insert into t values (1, 1)");
        sync("id", parquet).exits(0);
        source.execute("alter table t add w text");
        Outcome inText = Outcome.of(
                "sync",
                source.url(),
                out.url(),
                "--ledger",
                out.ledger().url(),
                "--cursor",
                "id",
                "--target-format",
                "parquet");
        assertThat(inText.exits(0).out()).contains("\n" + folder + "/: add the column w");

        source.execute("alter table t alter v type bigint", "insert into t values (3000000000, 2)");
        assertThat(sync("id", parquet).exits(1).err()).contains("Move the folder away");
        Files.move(folder, temporary.resolve("before"));
        assertThat(sync("id", parquet).exits(0).counts()).containsExactly(2L, 1L, 0L);
    }
}
