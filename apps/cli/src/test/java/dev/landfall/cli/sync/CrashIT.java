package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Gate;
import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.cli.support.Watcher;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestPgBouncer;
import dev.landfall.testkit.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills and freezes real processes at known points, while a reader watches the table. */
class CrashIT {
    private static final String SUMMARY = "select count(*) || ' x ' || string_agg(distinct v, ',') from ods.s_t";
    private static final String OLD = "3 x old";

    /** Loads three old rows, and then gives the source new ones. */
    private static Pair loaded(String key, int newRows) {
        Pair pair = Pair.fromPostgres(
                "create table t (id int " + key + ", v text, pad text)",
                "insert into t select n, 'old' from generate_series(1, 3) n");
        pair.sync().exits(0);
        pair.source()
                .execute("truncate t; insert into t select n, 'new', repeat('x', 500) from generate_series(1, "
                        + newRows + ") n");
        return pair;
    }

    private static String[] command(Pair pair) {
        return pair.arguments("sync", "--splits", "4", "--channels", "1", "--max-rejects", "2", "--json");
    }

    private static void killAt(Gate gate, Pair pair) throws Exception {
        try (gate;
                LandfallProcess process = new LandfallProcess(command(pair))) {
            gate.awaitChangeBatch();
            process.kill();
        }
    }

    @ParameterizedTest
    @CsvSource({"primary key, 2 of 4 splits were kept", "'', Started over"})
    void aRunKilledBetweenItsRowsAndTheirCommitIsFinishedByTheSameCommand(String key, String note) throws Exception {
        Pair pair = loaded(key, 10_000);
        try (Watcher reader = new Watcher(pair.target(), SUMMARY)) {
            killAt(Gate.atSplit(pair.target(), 3), pair);
            assertThat(pair.target().value(SUMMARY)).isEqualTo(OLD);

            Outcome again = Outcome.of(command(pair)).exits(0);

            assertThat(again.counts()).containsExactly(10_000L, 10_000L, 0L);
            assertThat(again.out()).contains(note);
            assertThat(reader.answersUpTo("10000 x new")).containsOnly(OLD, "10000 x new");
        }
        pair.assertEqual("t", "id, v");
        assertThat(pair.stagingTables()).isZero();
    }

    @Test
    void aRunKilledInTheMiddleOfAFirstCopyLeavesNoTable() throws Exception {
        Pair pair = Pair.fromMariadb(
                "create table t (id int primary key, v text)",
                "insert into t select seq, repeat('x', 100) from seq_1_to_40000");
        try (TcpProxy proxy = new TcpProxy(TestServer.mariadb())) {
            proxy.pauseAfter(2_000_000);
            try (LandfallProcess process =
                    new LandfallProcess(command(new Pair(pair.source().through(proxy), pair.target())))) {
                proxy.awaitPaused();
                process.kill();
            }
        }
        assertThat(pair.target().count("pg_tables where schemaname = 'ods'")).isZero();

        Outcome.of(command(pair)).exits(0);

        pair.assertEqual("t", "id, v");
    }

    @ParameterizedTest(name = "{0} rows")
    @ValueSource(ints = {6, 10_000})
    void aRunKilledWhilePublishingIsFinishedWithNothingLeftToRead(int rows) throws Exception {
        Pair pair = loaded("primary key", rows);
        try (Watcher reader = new Watcher(pair.target(), SUMMARY)) {
            killAt(Gate.atPublishing(pair.target(), "s_t"), pair);
            assertThat(pair.target().value(SUMMARY)).isEqualTo(OLD);

            assertThat(Outcome.of(command(pair)).exits(0).out()).containsPattern("(\\d) of \\1 splits were kept");

            assertThat(reader.answersUpTo(rows + " x new")).containsOnly(OLD, rows + " x new");
        }
    }

    @Test
    void rejectsAreStoredOnceAcrossCrashes() throws Exception {
        Pair pair = loaded("primary key", 8);
        pair.target()
                .execute(
                        "delete from ods.s_t; alter table ods.s_t add check (id <> 2); create unique index on ods.s_t (least(id, 7))");
        killAt(Gate.atSplit(pair.target(), 2), pair);
        killAt(Gate.atPublishing(pair.target(), "s_t"), pair);

        assertThat(Outcome.of(command(pair)).exits(0).counts()).containsExactly(8L, 6L, 2L);

        assertThat(pair.target().count("_landfall.rejects")).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"alter table t add c int, 1h, has changed", "select 1, 0, longer ago"})
    void aChangedOrStaleLoadStartsOver(String change, String window, String why) throws Exception {
        Pair pair = loaded("primary key", 100);
        killAt(Gate.atSplit(pair.target(), 3), pair);
        pair.source().execute(change, "update t set v = 'newer'");

        assertThat(pair.sync("--resume-within", window).exits(0).out()).contains("Started over", why);

        pair.assertEqual("t", "id, v");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            update t set id = 1000 where id = 1                      | may have changed
            update t set id = -1 where id = 100                      | may have changed
            update t set v = 'newer' where id in (1, 100)            | may have changed
            update t set v = 'newer' where id = 100; delete from t where id = 99 | 2 of 4 splits were kept
            """)
    void finishedSplitsAreKeptOnlyIfTheSourceStillHasTheirRows(String change, String note) throws Exception {
        Pair pair = loaded("primary key", 100);
        killAt(Gate.atSplit(pair.target(), 3), pair);
        pair.source().execute(change);

        assertThat(Outcome.of(command(pair)).exits(0).out()).contains(note);

        pair.assertEqual("t", "id, v");
    }

    @Test
    void aLoadStartsOverIfItsSplitsCanNoLongerShareASnapshot() throws Exception {
        Pair pair = loaded("primary key", 100);
        killAt(Gate.atSplit(pair.target(), 3), pair);

        try (TestPgBouncer pooler =
                new TestPgBouncer(pair.source(), "default_pool_size = 1", "query_wait_timeout = 1")) {
            Outcome again = Outcome.of(command(new Pair(pooler.database(), pair.target())));

            assertThat(again.exits(0).out()).contains("Started over", "as of one moment");
        }
        pair.assertEqual("t", "id, v");
    }

    @Test
    void aSecondRunIsRefusedAndToldWhoHoldsTheTable() throws Exception {
        Pair pair = loaded("primary key", 100);
        pair.source().execute("create table other (id int)");
        Gate gate = Gate.atSplit(pair.target(), 3);
        try (LandfallProcess first = new LandfallProcess(pair.arguments("sync", "--table", "t", "--splits", "4"))) {
            try (gate) {
                gate.awaitChangeBatch();

                assertThat(pair.sync().exits(4).err()).contains("ods.s_t", "run 2", "process " + first.pid());
                assertThat(pair.onTarget("status", "--json")
                                .table()
                                .get("status")
                                .asString())
                        .isEqualTo("running");
                pair.sync("--table", "other").exits(0);
            }
            first.await().exits(0);
        }
        pair.assertEqual("t", "id, v");
    }

    @Test
    void aFrozenRunThatLostItsLockWritesNothingWhenItWakes() throws Exception {
        Pair pair = loaded("primary key", 100);
        Gate gate = Gate.atSplit(pair.target(), 3);
        try (LandfallProcess frozen = new LandfallProcess(command(pair))) {
            try (gate) {
                gate.awaitChangeBatch();
                frozen.signal("STOP");
            }
            pair.target()
                    .execute(
                            "select pg_terminate_backend(pid, 5000) from pg_locks where locktype = 'advisory' and objsubid = 2"
                                    + " and database = (select oid from pg_database where datname = current_database())");
            pair.source().execute("update t set v = 'newer'");
            pair.sync("--resume-within", "0").exits(0);
            pair.source().execute("update t set v = 'newest'");

            frozen.signal("CONT");

            assertThat(frozen.await().exits(4).err()).contains("taken over");
        }
        assertThat(pair.target().value(SUMMARY)).isEqualTo("100 x newer");
    }
}
