package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Following;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class IncrementalTest {
    private static Pair pair(String source, String... setUp) {
        return source.equals("mariadb") ? Pair.fromMariadb(setUp) : Pair.fromPostgres(setUp);
    }

    private static Pair keyed(String source) {
        return pair(
                source,
                "create table t (id int primary key, v varchar(9), at timestamp null)",
                "insert into t values (1, 'a', '2020-01-01 00:00:00'), (2, 'b', '2020-01-02 00:00:00'), (3, 'c', '2020-01-03 00:00:00')");
    }

    private static Outcome sync(Pair pair, String... more) {
        return pair.sync(
                Stream.concat(Stream.of("--cursor", "at"), Stream.of(more)).toArray(String[]::new));
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mariadb"})
    void laterRunsReadOnlyWhatIsNewAndLoseNoTieOrNull(String source) {
        Pair pair = keyed(source);
        sync(pair).exits(0);
        pair.source()
                .execute(
                        "update t set v = 'A', at = '2020-02-01 00:00:00' where id = 1",
                        "insert into t values (4, 'tie', '2020-01-03 00:00:00'), (5, 'null', null)");

        assertThat(sync(pair).exits(0).counts().get(0)).isEqualTo(4);

        pair.assertEqual("t", "id, v");
        pair.source().execute("insert into t values (6, 'null', null)");
        assertThat(sync(pair).exits(0).counts().get(0)).isEqualTo(3);
        pair.assertEqual("t", "id, v");
    }

    @ParameterizedTest
    @CsvSource({"postgresql, at", "postgresql, id", "mariadb, at", "mariadb, id"})
    void aTransactionThatCommitsLateIsNotLost(String source, String cursor) throws SQLException {
        Pair pair = keyed(source);
        pair.sync("--cursor", cursor).exits(0);
        try (Connection late = pair.source().connect();
                Statement statement = late.createStatement()) {
            late.setAutoCommit(false);
            statement.execute("insert into t values (4, 'late', '2020-03-01 10:00:00')");
            pair.source().execute("insert into t values (5, 'early', '2020-03-01 11:00:05')");
            pair.sync("--cursor", cursor).exits(0);
            late.commit();
        }

        pair.sync("--cursor", cursor).exits(0);

        pair.assertEqual("t", "id, v");
    }

    @Test
    void aRunThatFailsLeavesTheCursorWhereItWas() {
        Pair pair = keyed("mariadb");
        sync(pair).exits(0);
        pair.source().execute("insert into t values (4, char(0), '2020-02-01'), (5, 'e', '2020-03-01')");
        sync(pair).exits(3);
        pair.source().execute("update t set v = 'd', at = at where id = 4");

        sync(pair).exits(0);

        pair.assertEqual("t", "id, v");
    }

    @Test
    void anAddedColumnGetsItsTrueValuesInEarlierRows() {
        Pair pair = keyed("postgresql");
        sync(pair).exits(0);
        pair.source().execute("alter table t add c int not null default 4; update t set c = 9 where id = 2");

        assertThat(sync(pair).exits(0).out()).contains("Read from the start");

        pair.assertEqual("t", "id, v, c");
        assertThat(sync(pair).exits(0).counts().get(0)).isEqualTo(1);
    }

    @Test
    void aCursorIsAddedFreelyButNeverInherited() {
        Pair pair = keyed("postgresql");
        pair.sync("--where", "id > 2").exits(0);
        sync(pair, "--where", "id > 2").exits(0);

        assertThat(pair.sync("--where", "id > 2").exits(2).err()).contains("--cursor");
        sync(pair).exits(2);
        sync(pair, "--take-over").exits(0);

        pair.assertEqual("t", "id, v");
    }

    @Test
    void startFromSetsThePosition() {
        Pair pair = keyed("mariadb");

        sync(pair, "--start-from", "2020-01-02").exits(0);
        sync(pair).exits(0);

        assertThat(pair.target().column("select id from ods.s_t order by 1")).containsExactly("2", "3");
    }

    @Test
    void inAWholeDatabaseATableThatCannotUseTheCursorIsReplaced() {
        Pair pair = keyed("postgresql");
        pair.source().execute("create table plain as select 1 as id; create table keyless as select * from t");
        sync(pair).exits(0);
        pair.source().execute("delete from plain; delete from keyless where id = 1");

        Outcome outcome = sync(pair).exits(0);

        assertThat(outcome.json()
                        .get("tables")
                        .valueStream()
                        .map(table -> table.get("mode").asString()))
                .containsExactly("replace", "replace", "upsert");
        assertThat(outcome.out()).contains("it has no key", "it has no column at");
        pair.assertEqual("keyless", "id");
        pair.assertEqual("plain", "id");
        assertThat(sync(pair, "--table", "plain").exits(2).err()).contains("--cursor names the column at");
        assertThat(pair.sync("--cursor", "att").exits(2).err()).contains("Did you mean at?");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mariadb"})
    void anInsertOnlyTableGetsEachRowOnceThoughReadsOverlap(String source) {
        String twin = "insert into t values ('twin', '2020-01-01 00:00:00'), ('none', null)";
        Pair pair = pair(source, "create table t (v varchar(9), at timestamp null)", twin, twin);
        sync(pair, "--mode", "append").exits(0);
        pair.source().execute(twin);

        JsonNode table = sync(pair, "--mode", "append").exits(0).table();

        assertThat(Stream.of("read", "written", "filtered")
                        .map(count -> table.get(count).asInt()))
                .containsExactly(6, 2, 4);
        pair.assertEqual("t", "v");

        pair.source().execute("delete from t where at is null", "alter table t add c int default 4");
        sync(pair, "--mode", "append").exits(0);
        assertThat(pair.target().column("select concat(v, c) from ods.s_t order by 1"))
                .containsExactly("none", "none", "none", "twin4", "twin4", "twin4");
    }

    @Test
    void anInsertOnlyTableKeepsEachRowAndItsGoneColumnsThroughChangesOfType() {
        Pair pair = Pair.fromPostgres(
                "create table t (at timestamp, n numeric(10, 4), old text)",
                "insert into t values ('2020-01-01', 1.2345, 'kept'), ('2020-01-01', 2, 'kept'), ('2020-01-02', 3, 'kept')");
        sync(pair, "--mode", "append").exits(0);
        pair.source()
                .execute(
                        "alter table t alter n type numeric(10, 2), drop old, add c int default 7",
                        "insert into t values ('2020-01-01', 4)");

        assertThat(sync(pair, "--mode", "append").exits(0).counts()).containsExactly(4L, 1L, 0L);

        assertThat(pair.target().column("select concat(n::float8, old, c) from ods.s_t order by 1"))
                .containsExactly("1.23kept7", "2kept7", "3kept7", "47");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--replace-where id=3", "--cursor at --start-from 2020-01-03"})
    void aLoadOfSomeRowsThatAddsAColumnLeavesTheOthersToTheNextRun(String options) {
        Pair pair = keyed("postgresql");
        sync(pair).exits(0);
        pair.source().execute("alter table t add c int default 4");
        pair.sync(options.split(" ")).exits(0);

        sync(pair).exits(0);

        pair.assertEqual("t", "id, c");
    }

    @Test
    void jobsThatAppendByACursorDoNotShareATable() {
        Pair pair = keyed("postgresql");
        sync(pair, "--mode", "append").exits(0);

        assertThat(sync(new Pair(keyed("postgresql").source(), pair.target()), "--mode", "append")
                        .exits(2)
                        .err())
                .contains("another job");
    }

    @Test
    void theRerunOfATableThatCannotUseTheCursorLeavesItOut() {
        Pair pair = keyed("postgresql");
        pair.source().execute("create table plain as select 1 as id");
        sync(pair).exits(0);
        pair.source().execute("alter table plain add c int");

        assertThat(sync(pair, "--on-schema-change", "fail")
                        .exits(1)
                        .json()
                        .get("rerun")
                        .asString())
                .contains("--table public.plain")
                .doesNotContain("--cursor");
    }

    @Test
    void aChangedKeyStopsAnUpsertUntilTheTableIsReplaced() {
        Pair pair = keyed("postgresql");
        sync(pair).exits(0);
        pair.source().execute("alter table t drop constraint t_pkey, add primary key (v)");

        assertThat(sync(pair).exits(1).err()).contains("key of ods.s_t has changed", "--mode replace");
        sync(pair, "--mode", "replace").exits(0);

        assertThat(sync(pair).exits(0).counts().get(0)).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"postgresql, false", "postgresql, true", "mariadb, true"})
    void aChangeTableIsAppliedInOrder(String source, boolean purge) {
        Pair pair = pair(
                source,
                "create table t (seq int primary key, op varchar(9), id int, v varchar(9))",
                "insert into t values (4, 'U', 1, 'last'), (1, 'I', 1, 'a'), (2, 'insert', 2, 'b'), (3, 'u', 1, 'A'), (5, 'I', 3, 'c'), (6, 'D', 3, null)");
        String[] options = Stream.concat(
                        Stream.of("--cursor", "seq", "--operation-column", "op", "--key", "id", "--max-rejects", "1"),
                        purge ? Stream.of("--purge-changes") : Stream.empty())
                .toArray(String[]::new);
        String rows = "select concat(id, v) from ods.s_t order by 1";

        assertThat(pair.sync(options).exits(0).counts()).containsExactly(6L, 6L, 0L);
        assertThat(pair.target().column(rows)).containsExactly("1last", "2b");
        assertThat(pair.target().rows("select * from ods.s_t").get(0)).hasSize(4);

        pair.target().execute("alter table ods.s_t alter v set not null");
        pair.source()
                .execute(
                        "insert into t values (7, 'delete', 1, null), (8, 'D', 2, 'b'), (9, 'I', 2, 'again'), (10, '?', 4, 'd')");
        assertThat(pair.sync(options).exits(0).counts()).containsExactly(4L, 3L, 1L);

        assertThat(pair.target().column(rows)).containsExactly("2again");
        assertThat(pair.source().count("t")).isEqualTo(purge ? 0 : 10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mariadb"})
    void aTableThatHasBeenEmptiedIsReadFromTheStart(String target) {
        boolean postgres = target.equals("postgresql");
        Pair pair = Pair.of(
                TestServer.postgres(),
                postgres ? TestServer.postgres() : TestServer.mariadb(),
                "create table t (id int primary key)",
                "insert into t values (1), (2), (3)");
        String landed = postgres ? "ods.s_t" : "s_t";
        pair.sync("--cursor", "id").exits(0);
        pair.target().execute("truncate " + landed);

        assertThat(pair.sync("--cursor", "id").exits(0).out()).contains("has been emptied");

        assertThat(pair.target().count(landed)).isEqualTo(3);
        assertThat(pair.sync("--cursor", "id").exits(0).counts()).containsExactly(0L, 0L, 0L);
        pair.target().execute("delete from " + landed);
        pair.sync("--cursor", "id").exits(0);
        assertThat(pair.target().count(landed)).isEqualTo(3);
    }

    @Test
    void aTableThatIsMeantToBeEmptyKeepsItsPosition() {
        Pair pair = Pair.fromPostgres("create table t (id int primary key)", "insert into t values (1), (2), (3)");
        pair.sync("--cursor", "id", "--start-from", "9").exits(0);
        assertThat(pair.sync("--cursor", "id").exits(0).counts().get(0))
                .as("past a start")
                .isZero();

        String[] filtered = {"--cursor", "id", "--target-table", "ods.few", "--transform", "filter(id > 9)"};
        pair.sync(filtered).exits(0);
        pair.source().execute("insert into t values (4)");
        pair.sync(filtered).exits(0);
        assertThat(pair.sync(filtered).exits(0).counts().get(0))
                .as("under a filter")
                .isZero();

        String[] drained = {"--cursor", "id", "--target-table", "ods.queue", "--post-sql", "delete from @table"};
        pair.sync(drained).exits(0);
        assertThat(pair.sync(drained).exits(0).counts().get(0))
                .as("under statements")
                .isZero();
    }

    @Test
    void aTableThatIsEmptiedBetweenPollsIsFilledAgain() throws InterruptedException {
        Pair pair = keyed("postgresql");
        try (Following following = new Following(pair, Map.of("cursor", "at"))) {
            following.poll();
            pair.target().execute("truncate ods.s_t");
            following.poll();
            pair.assertEqual("t", "id, v");
        }
    }

    @Test
    void aTableWhoseRowsAPolicyHidesIsNotAppendedToAgain() {
        Pair pair = Pair.fromPostgres("create table t (id int not null)", "insert into t values (1), (2), (3)");
        String loader = pair.target().name() + "_loader";
        pair.target()
                .execute(
                        "create role " + loader + " login password 'pw'",
                        "grant create on database " + pair.target().name() + " to " + loader);
        String[] sync = {
            "sync",
            pair.source().url(),
            pair.target().url("postgresql", loader, "pw"),
            "--name",
            "s",
            "--cursor",
            "id",
            "--mode",
            "append"
        };
        Outcome.of(sync).exits(0);
        pair.target()
                .execute(
                        "alter table ods.s_t enable row level security, force row level security",
                        "create policy loading on ods.s_t for insert with check (true)");

        assertThat(Outcome.of(sync).exits(2).err()).contains("policy loading");

        assertThat(pair.target().count("ods.s_t where id = 1")).isOne();
    }
}
