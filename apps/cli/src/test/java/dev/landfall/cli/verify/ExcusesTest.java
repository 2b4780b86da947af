package dev.landfall.cli.verify;

import static dev.landfall.cli.verify.Checks.counts;
import static dev.landfall.cli.verify.Checks.examples;
import static dev.landfall.cli.verify.Checks.numbered;
import static dev.landfall.cli.verify.Checks.server;
import static dev.landfall.cli.verify.Checks.verify;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The differences that do not fail a check, and those like them that do. */
class ExcusesTest {
    @Test
    void aRowThatIsRejectedNowKeepsItsEarlierVersionThroughARepair() {
        Pair pair = Pair.fromMariadb(
                "create table t (id int primary key, d date, n varchar(5))",
                "insert into t values (1, '2020-01-01', '1'), (2, '2020-01-02', '2'), (3, '2020-01-03', '3')");
        pair.sync("--type-map", "n=integer").exits(0);
        pair.source()
                .execute(
                        "set sql_mode = ''",
                        "update t set d = '2020-00-15' where id = 1",
                        "update t set n = 'x' where id = 2",
                        "insert into t values (4, null, 'y')");

        Outcome outcome = verify(pair, "--repair").exits(0);

        assertThat(examples(outcome))
                .containsExactlyInAnyOrder("rejected id=1 [d]", "rejected id=2 [n]", "rejected id=4 [n]");
        assertThat(counts(outcome)).isEqualTo("rejected 3");
        assertThat(pair.target().count("ods.s_t")).isEqualTo(3);
    }

    @Test
    void aStoredRejectExcusesItsRowUntilTheRowIsMendedAndARepairStoresWhatTheTargetRefuses() {
        Pair pair = Pair.fromPostgres(
                "create table t (id int primary key, n int, at timestamptz default now(), ok boolean default true, day text default '29/02/2020')",
                "insert into t values (1, 1), (2, -2), (3, 3)");
        pair.target()
                .execute(
                        "create table mine (id int primary key, n int check (n > 0), at timestamptz, ok boolean, day date)");
        pair.sync(
                        "--target-table",
                        "public.mine",
                        "--mode",
                        "upsert",
                        "--max-rejects",
                        "1",
                        "--date-format",
                        "day=dd/MM/yyyy")
                .exits(0);
        assertThat(examples(verify(pair).exits(0))).containsExactly("rejected id=2");

        pair.source().execute("update t set n = -n where id in (2, 3)");
        assertThat(examples(verify(pair).exits(5))).containsExactly("missing id=2", "different id=3 [n]");

        Outcome repaired = verify(pair, "--repair").exits(0);
        assertThat(examples(repaired)).containsExactly("rejected id=3 [n]");
        assertThat(repaired.table().get("repaired").get("rejected").asInt()).isOne();
        assertThat(pair.rejects()
                        .valueStream()
                        .map(reject -> reject.get("row").get("n").asString()))
                .contains("-3");
        assertThat(pair.target().column("select n from mine order by id")).containsExactly("1", "2", "3");
    }

    @Test
    void aDeleteThatTheTargetRefusesStillFailsTheCheck() {
        Pair pair = numbered(3);
        pair.sync().exits(0);
        pair.target().execute("create table child (id int references ods.s_t)", "insert into child values (1)");
        pair.source().execute("delete from t where id < 3");

        assertThat(examples(verify(pair, "--repair").exits(5))).containsExactly("extra id=1");
        assertThat(pair.rejects().get(0).get("row").get("v").asString()).isEqualTo("v1");
    }

    @Test
    void aRowThatChangesBetweenTwoLooksDoesNotFailTheCheckOrHideOneThatHoldsStill() {
        Pair pair = numbered(5);
        pair.source()
                .execute(
                        "create view moving as select id, case when id = 3 then clock_timestamp()::text else v end as v from t");
        pair.sync("--table", "moving", "--key", "id").exits(0);
        assertThat(examples(verify(pair, "--table", "moving").exits(0))).containsExactly("changing id=3 [v]");

        pair.source().execute("delete from t where id = 4");

        assertThat(counts(verify(pair, "--table", "moving").exits(5))).isEqualTo("extra 1, changing 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mariadb"})
    void whatTheCursorWillBringIsChangingButALateRowAndADeleteFail(String from) {
        Pair pair = Pair.of(
                server(from),
                TestServer.postgres(),
                "create table t (id int primary key, v int, at timestamp null)",
                "insert into t values (2, 0, '2020-01-01 10:00:05'), (3, 0, '2020-01-01 09:00:00'), (4, 0, '2020-01-01 09:00:00')");
        pair.sync("--cursor", "at", "--look-back", "2s").exits(0);
        pair.source()
                .execute(
                        "insert into t values (5, 0, '2020-01-01 11:00:00')",
                        "update t set v = 1, at = '2020-01-01 11:00:00' where id = 3");
        assertThat(counts(verify(pair).exits(0))).isEqualTo("changing 2");

        pair.source().execute("insert into t values (1, 0, '2020-01-01 10:00:00')", "delete from t where id = 4");
        pair.sync("--cursor", "at", "--look-back", "2s").exits(0);

        assertThat(examples(verify(pair).exits(5))).containsExactly("missing id=1", "extra id=4");
        List<@Nullable String> position = pair.target().column("select cursor_position from _landfall.cursors");
        verify(pair, "--repair").exits(0);
        pair.assertEqual("t", "id, v");
        assertThat(pair.target().column("select cursor_position from _landfall.cursors"))
                .isEqualTo(position);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "delete from ods.s_t",
                "update ods.s_t set v = 1 where id = 2",
                "delete from ods.s_t where id = 1"
            })
    void rowsThatACursorWouldReadAgainAreNoExcuseWhileTheSourceStandsStill(String damage) {
        Pair pair = Pair.fromPostgres(
                "create table t (id int primary key, v int, at timestamptz)",
                "insert into t select n, 0, now() from generate_series(1, 5) n");
        pair.sync("--cursor", "at").exits(0);
        pair.target().execute(damage);

        verify(pair).exits(5);
    }

    @Test
    void aRepairThatDeletesARowSettlesItsRejectsSoThatNoReplayBringsItBack() {
        Pair pair = Pair.fromMariadb(
                "create table t (id int primary key, v text, n int)",
                "insert into t values (1, 'a', 1), (2, char(0), 2)");
        pair.sync("--cursor", "n", "--max-rejects", "2").exits(0);
        pair.source().execute("update t set v = char(0), n = 3 where id = 1");
        pair.sync("--cursor", "n", "--max-rejects", "2").exits(0);
        pair.source().execute("delete from t where id = 1");

        verify(pair, "--repair").exits(0);

        assertThat(pair.rejects()
                        .valueStream()
                        .map(reject -> reject.get("row").get("id").asString()))
                .containsExactly("2");
    }

    @Test
    void aSyncThatPublishesDuringTheCheckMakesItStartOver() throws SQLException {
        Pair pair = numbered(5);
        pair.source()
                .execute(
                        "create function gate() returns boolean language plpgsql as 'begin perform pg_advisory_xact_lock_shared(7); return true; end'");
        pair.sync("--where", "id <= 3 and gate()").exits(0);

        CompletableFuture<Outcome> check;
        try (Connection holder = pair.source().connect();
                Statement statement = holder.createStatement()) {
            statement.execute("select pg_advisory_lock(7)");
            check = CompletableFuture.supplyAsync(() -> verify(pair, "--channels", "1"));
            Await.until(
                    "the check reads the source",
                    () -> pair.source()
                                    .count(
                                            "pg_stat_activity where datname = current_database() and wait_event = 'advisory'")
                            > 0);
            pair.sync("--take-over").exits(0);
        }

        assertThat(check.join().exits(0).table().get("sourceRows").asInt()).isEqualTo(5);
    }

    @Test
    void aRowThatOnlyWaitsForAWiderColumnFailsTheCheck() {
        Pair pair =
                Pair.fromPostgres("create table t (id int primary key, v varchar(2))", "insert into t values (1, 'a')");
        pair.sync().exits(0);
        pair.source().execute("alter table t alter v type varchar(9)", "update t set v = 'longer'");

        assertThat(verify(pair).exits(5).out()).contains("column v is narrower");

        pair.sync("--on-schema-change", "keep", "--max-rejects", "1").exits(0);
        assertThat(counts(verify(pair).exits(0))).isEqualTo("rejected 1");
    }
}
