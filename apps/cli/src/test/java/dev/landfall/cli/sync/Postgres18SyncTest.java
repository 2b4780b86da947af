package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What PostgreSQL 18 has added: virtual generated columns, and NOT NULL as a named constraint. */
class Postgres18SyncTest {
    private static final TestServer SERVER = TestServer.newPostgres18();

    private final Pair pair = Pair.of(SERVER, SERVER, """
            create table t (id int primary key, v int constraint has_v not null, pad text,
              twice int generated always as (v * 2) virtual, thrice int generated always as (v * 3) stored);
            insert into t select g, g from generate_series(1, 20) g""");
    private final TestDatabase source = pair.source();
    private final TestDatabase target = pair.target();

    @AfterAll
    static void stop() throws Exception {
        SERVER.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--mode=replace", "--replace-where=id>0", "--mode=upsert", "--mode=append --cursor=id"})
    void eachModeLoadsLandfallsTableAndAUsers(String mode) {
        target.execute("""
                create table mine (id int primary key, v int constraint needs_v not null, pad text,
                  twice int generated always as (v * 2) virtual not null, thrice int generated always as (v * 3) stored,
                  check (twice > 0))""");
        for (int run = 0; run < 2; run++) {
            source.execute("insert into t values (%1$s, %1$s)".formatted(100 + run));
            pair.sync(mode.split(" ")).exits(0);
            pair.sync((mode + " --target-table=public.mine").split(" ")).exits(0);
        }

        pair.assertEqual("t", "id, v, twice, thrice");
        assertThat(target.rows("select * from mine order by 1")).isEqualTo(source.rows("select * from t order by 1"));
        Outcome.of(pair.arguments("verify")).exits(0);
    }

    @Test
    void aReplaceByRenameKeepsTheNamesOfNotNullConstraints() {
        source.execute(
                "update t set pad = (select string_agg(md5(g || 'x' || id), '') from generate_series(1, 8000) g)");
        pair.sync().exits(0);
        String constraints =
                "select conname from pg_constraint where conrelid = 'ods.s_t'::regclass and contype = 'n' order by 1";
        assertThat(target.column(constraints)).containsExactly("s_t_id_not_null");
        target.execute("alter table ods.s_t add constraint always_v not null v");
        String before = target.value("select 'ods.s_t'::regclass::oid");

        pair.sync().exits(0);

        assertThat(target.value("select 'ods.s_t'::regclass::oid")).isNotEqualTo(before);
        assertThat(target.column(constraints)).containsExactly("always_v", "s_t_id_not_null");
    }

    @Test
    void rowsThatAreOlderThanAnUnvalidatedNotNullStillLand() {
        source.execute(
                "create table late (code int unique, v int); insert into late values (1, 1), (null, 2), (null, 3)",
                "alter table late add constraint has_code not null code not valid");

        pair.sync("--table", "late", "--splits", "2", "--split-key", "code").exits(0);

        pair.assertEqual("late", "code, v");
    }

    @Test
    void aTemporalKeyIdentifiesRows() {
        source.execute(
                "create table stays (room int4range, during daterange, primary key (room, during without overlaps))",
                "insert into stays values ('[1,2)', '[2026-01-01,2026-01-05)'), ('[1,2)', '[2026-01-05,2026-01-09)')");

        pair.sync("--table", "stays", "--splits", "2").exits(0);
        pair.sync("--table", "stays", "--mode", "upsert").exits(0);

        pair.assertEqual("stays", "room, during");
    }
}
