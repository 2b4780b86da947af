package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Gate;
import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real processes that follow, append and read by a cursor, and are killed or stopped on the way. */
class KeepingInStepIT {

    private static void killAt(Gate gate, String... command) throws Exception {
        try (gate;
                LandfallProcess process = new LandfallProcess(command)) {
            gate.awaitChangeBatch();
            process.kill();
        }
    }

    @Test
    void anAppendKilledAtAnyStepIsFinishedWithNoRowDoubled() throws Exception {
        Pair pair = Pair.fromMariadb("create table a (n int)", "create table b (n int)");
        String[] command = pair.arguments("sync", "--mode", "append", "--splits", "10", "--channels", "1");
        Outcome.of(command).exits(0);
        pair.source()
                .execute("insert into a select seq from seq_1_to_1000", "insert into b select seq from seq_1_to_1000");

        killAt(Gate.atSplit(pair.target(), 5), command);
        killAt(Gate.atPublishing(pair.target(), "s_b"), command);
        assertThat(pair.target().count("ods.s_a")).isEqualTo(1000);
        pair.sync("--mode", "append", "--table", "a", "--where", "n < 0").exits(0);
        Outcome.of(command).exits(0);

        pair.assertEqual("a", "n");
        pair.assertEqual("b", "n");
        Outcome.of(command).exits(0);
        assertThat(pair.target().count("ods.s_a")).isEqualTo(2000);
    }

    @ParameterizedTest
    @CsvSource({"0, Started over", "11, Resumed"})
    void anInterruptedIncrementalLoadDoesNotMoveTheCursorPastRowsThatItNeverRead(int newId, String note)
            throws Exception {
        Pair pair = Pair.fromPostgres("create table t (id int primary key, at timestamp)");
        String[] command = pair.arguments("sync", "--cursor", "at", "--splits", "3", "--channels", "1");
        Outcome.of(command).exits(0);
        pair.source().execute("insert into t select n, '2020-01-01' from generate_series(1, 10) n");
        killAt(Gate.atSplit(pair.target(), 2), command);
        pair.source().execute("insert into t values (%s, '2020-02-01'), (12, '2020-03-01')".formatted(newId));

        assertThat(Outcome.of(command).exits(0).out()).contains(note);
        Outcome.of(command).exits(0);

        pair.assertEqual("t", "id, at");
    }

    @Test
    void followingOutlastsAnOutageTakesInChangesAndStopsCleanly() throws Exception {
        try (TestServer server = TestServer.newPostgres()) {
            Pair pair = Pair.of(
                    TestServer.mariadb(),
                    server,
                    "create table t (id int primary key, v text, at datetime(6) default now(6) on update now(6))",
                    "create table plain (id int)",
                    "insert into t (id, v) values (1, 'a')");
            TestDatabase target = pair.target();
            try (LandfallProcess follower = new LandfallProcess(
                    pair.arguments("sync", "--cursor", "at", "--follow", "--interval", "100ms", "--json"))) {
                Await.until("the first poll lands", () -> target.count("pg_tables where schemaname = 'ods'") == 2);
                pair.sync("--cursor", "at").exits(4);
                for (int poll = 0; poll < 3; poll++) {
                    String seen = target.value("select max(synced_at) from _landfall.tables");
                    Await.until(
                            "another poll",
                            () -> !seen.equals(target.value("select max(synced_at) from _landfall.tables")));
                }
                assertThat(target.count("_landfall.loads"))
                        .as("idle polls load nothing")
                        .isEqualTo(2);

                server.stop();
                pair.source()
                        .execute(
                                "alter table t add c int default 4",
                                "insert into t (id, v) values (2, char(0)), (3, 'c')",
                                "create table late (id int primary key, at date)");
                server.start();
                Await.until(
                        "the changes land",
                        () -> target.count("ods.s_t") == 2 && target.count("pg_tables where schemaname = 'ods'") == 3);
                follower.signal("TERM");

                assertThat(follower.await().exits(0).json().get("tables")).hasSize(3);
            }
            assertThat(target.column("select concat(id, v, c) from ods.s_t order by 1"))
                    .containsExactly("1a4", "3c4");
            assertThat(pair.rejects()).hasSize(1);
        }
    }

    @Test
    void aFollowedTableThatIsDroppedStopsNoOtherButFailsTheRun() throws Exception {
        Pair pair = Pair.fromPostgres("create table a (id int primary key); create table b (id int primary key)");
        try (LandfallProcess follower = new LandfallProcess(
                pair.arguments("sync", "--table", "a,b", "--cursor", "id", "--follow", "--interval", "100ms"))) {
            Await.until("the first poll lands", () -> pair.target().count("pg_tables where schemaname = 'ods'") == 2);
            pair.source().execute("drop table b; insert into a values (1)");
            Await.until("the row lands", () -> pair.target().count("ods.s_a") == 1);
            pair.source().execute("insert into a values (2)");
            Await.until("the next row lands", () -> pair.target().count("ods.s_a") == 2);
            follower.signal("TERM");

            assertThat(follower.await().exits(2).err()).contains("--table b matches no table");
        }
    }
}
