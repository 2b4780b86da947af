package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Gate;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WriteModesTest {
    private final Pair pair = Pair.fromMariadb(
            "create table t (id int primary key, day date, v text)",
            "insert into t values (1, '2026-01-01', 'a'), (2, '2026-01-01', 'b'), (3, '2026-01-02', 'c')");
    private final TestDatabase target = pair.target();

    private List<String> values(String table) {
        return target.column("select v from " + table + " order by 1");
    }

    @Test
    void anUpsertUpdatesAndAddsButKeepsWhatTheSourceHasLost() {
        pair.sync("--mode", "upsert").exits(0);
        pair.source()
                .execute(
                        "delete from t where id = 1",
                        "update t set v = 'B' where id = 2",
                        "insert into t values (4, null, 'd')");

        assertThat(pair.sync("--mode", "upsert").exits(0).counts()).containsExactly(3L, 3L, 0L);

        assertThat(target.column("select concat(id, v, _run_id) from ods.s_t order by id"))
                .containsExactly("1a1", "2B2", "3c1", "4d2");
    }

    @Test
    void aTableThatWasAddedToIsNotReplacedForWantOfAnOption() {
        pair.sync("--mode", "upsert").exits(0);
        pair.source().execute("delete from t where id = 1");

        assertThat(pair.sync().exits(2).err()).contains("--mode");
        assertThat(values("ods.s_t")).hasSize(3);

        pair.sync("--mode", "replace").exits(0);
        pair.sync().exits(0);
        assertThat(values("ods.s_t")).containsExactly("b", "c");
    }

    @Test
    void aColumnThatIsGoneKeepsItsValuesInRowsThatAreUpdated() {
        pair.sync("--mode", "upsert").exits(0);
        pair.source().execute("alter table t drop v", "update t set day = null");

        pair.sync("--mode", "upsert").exits(0);

        assertThat(values("ods.s_t where day is null")).containsExactly("a", "b", "c");
    }

    @Test
    void appendsFromSeveralJobsShareATableAndARepeatedKeyIsAReject() {
        pair.sync("--mode", "append", "--where", "id < 3").exits(0);

        assertThat(pair.sync("--mode", "append", "--where", "id > 1", "--max-rejects", "1")
                        .exits(0)
                        .counts())
                .containsExactly(2L, 1L, 1L);

        assertThat(values("ods.s_t")).containsExactly("a", "b", "c");
        assertThat(pair.rejects().get(0).get("position").asString()).isEqualTo("id=2 (split 1, row 1)");
    }

    @Test
    void aSliceIsSwappedWholeAndARerunChangesNothing() {
        pair.sync("--replace-where", "day = '2026-01-01'").exits(0);
        pair.sync("--replace-where", "day = '2026-01-02'").exits(0);
        pair.source().execute("delete from t where id = 1", "update t set v = upper(v)");

        pair.sync("--replace-where", "day = '2026-01-01'").exits(0);
        pair.sync("--replace-where", "day = '2026-01-01'").exits(0);

        assertThat(target.column("select v from ods.s_t order by id")).containsExactly("B", "c");
    }

    @Test
    void aSliceOfATableThatAJobReplacesLeavesThatJobItsOwner() {
        pair.sync().exits(0);

        pair.sync("--replace-where", "id = 1").exits(0);

        pair.sync().exits(0);
    }

    @Test
    void aRowOutsideTheSliceIsARejectSinceARerunWouldDoubleIt() {
        Outcome outcome =
                pair.sync("--where", "id > 0", "--replace-where", "s_t.day = '2026-01-01'", "--max-rejects", "1");

        assertThat(outcome.exits(0).counts()).containsExactly(3L, 2L, 1L);
        assertThat(pair.rejects().get(0).get("reason").asString()).contains("outside the slice");
        assertThat(pair.sync("--where", "id > 0", "--replace-where", "false) or (true")
                        .exits(2)
                        .err())
                .contains("--replace-where");
    }

    @Test
    void statementsRunInThePublishingTransaction() {
        target.execute("create table log (step serial, rows bigint)");
        String count = "insert into log (rows) select count(*) from @table";
        pair.sync("--pre-sql", count, "--post-sql", count).exits(0);
        pair.source().execute("delete from t");

        assertThat(pair.sync("--pre-sql", "delete from @table", "--post-sql", "select 1 / 0")
                        .exits(1)
                        .err())
                .contains("--post-sql failed");

        assertThat(target.column("select rows from log order by step")).containsExactly("0", "3");
        assertThat(values("ods.s_t")).hasSize(3);
    }

    @Test
    void aStatementWithNoTableInItRunsOnceForSeveralTables() {
        pair.source().execute("create table u (id int)");
        target.execute("create table log (step serial, what text)");

        pair.sync(
                        "--post-sql",
                                "insert into log (what) values ('each' || (select count(*) from @table where false))",
                        "--post-sql", "insert into log (what) select count(*) from pg_tables where schemaname = 'ods'")
                .exits(0);

        assertThat(target.column("select what from log order by step")).containsExactly("each0", "each0", "2");
        assertThat(pair.sync("--pre-sql", "truncate ods.s_t").exits(2).err()).contains("must name @table");
    }

    @Test
    void aReplaceThatLosesTooManyRowsIsRefused() {
        pair.sync("--max-shrink", "0").exits(0);
        pair.source().execute("delete from t where id > 1");

        assertThat(pair.sync("--max-shrink", "50%").exits(1).err()).contains("1 rows in place of 3");
        assertThat(values("ods.s_t")).hasSize(3);
        pair.sync("--max-shrink", "2").exits(0);
    }

    @Test
    void aRunThatTakesTooLongIsBrokenOffAndChangesNothing() throws SQLException {
        pair.sync().exits(0);
        pair.source().execute("delete from t");
        try (Gate gate = Gate.atSplit(target, 1)) {
            assertThat(pair.sync("--timeout", "2s").exits(1).err()).contains("longer than --timeout 2s");
        }
        assertThat(values("ods.s_t")).hasSize(3);
        pair.sync().exits(0);
    }

    @Test
    void optionsThatContradictEachOtherAreRefused() {
        assertThat(pair.sync("--mode", "append", "--replace-where", "true")
                        .exits(2)
                        .err())
                .contains("only with --mode replace");
        assertThat(pair.sync("--interval", "1s").exits(2).err()).contains("--interval needs --follow");
        pair.source().execute("alter table t drop primary key");
        assertThat(pair.sync("--mode", "upsert").exits(2).err()).contains("no key", "--key");
    }

    @Test
    void aLargeAppendTakesAnEmptyTablesPlaceUnlessARowIsRefusedOrHasComeMeanwhile() throws Exception {
        Pair pair = Pair.fromPostgres(
                "create table t as select i as id, repeat('x', 500) as v from generate_series(1, 10000) i");
        pair.target().execute("create table t (id int primary key, v text); create view seen as select id from t");
        String[] append = {"--target-table", "public.t", "--mode", "append", "--max-rejects", "1", "--local-zone", "UTC"
        };
        String identity = "select 't'::regclass::oid";
        String before = pair.target().value(identity);

        try (Connection writer = pair.target().connect();
                Statement insert = writer.createStatement()) {
            writer.setAutoCommit(false);
            insert.execute("lock table t in row exclusive mode");
            CompletableFuture<Outcome> run = CompletableFuture.supplyAsync(() -> pair.sync(append));
            Await.until(
                    "the run waits for the writer",
                    () -> pair.target().count("pg_locks where relation = 't'::regclass and not granted") > 0);
            insert.execute("insert into t values (0, 'meanwhile')");
            writer.commit();
            run.get().exits(0);
        }
        assertThat(pair.target().count("seen")).isEqualTo(10_001);

        pair.target().execute("truncate t");
        pair.source().execute("insert into t values (1, 'twice')");
        assertThat(pair.sync(append).exits(0).counts()).containsExactly(10_001L, 10_000L, 1L);
        assertThat(pair.target().value(identity)).isEqualTo(before);

        pair.target().execute("truncate t");
        pair.source().execute("delete from t where v = 'twice'");
        pair.sync(append).exits(0);
        assertThat(pair.target().value(identity)).isNotEqualTo(before);
        assertThat(pair.target().count("seen")).isEqualTo(10_000);
    }

    @Test
    void maxShrinkCountsTheRowsThatTheTablesConstraintsReject() {
        Pair pair = Pair.fromPostgres("create table t (id int primary key)", "insert into t values (1), (2), (3), (4)");
        pair.sync().exits(0);
        pair.target().execute("alter table ods.s_t add check (id < 3) not valid");
        pair.source().execute("update t set id = id + 10 where id > 2");

        assertThat(pair.sync("--max-rejects", "2", "--max-shrink", "1").exits(1).err())
                .contains("2 rows in place of 4, with 2 rejects");
        assertThat(pair.target().count("ods.s_t")).isEqualTo(4);
        pair.sync("--max-rejects", "2", "--max-shrink", "2").exits(0);
        assertThat(pair.target().count("ods.s_t")).isEqualTo(2);
    }
}
