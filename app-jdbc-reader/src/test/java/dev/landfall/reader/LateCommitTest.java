package dev.landfall.reader;

import static dev.landfall.reader.Poller.begin;
import static dev.landfall.reader.Poller.unprivileged;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LateCommitTest {
    private static final String TABLE = "create table t (id int primary key, at $local)";

    @ParameterizedTest
    @CsvSource({"POSTGRES, at", "POSTGRES, id", "CONNECTOR_J, at", "MARIADB_DRIVER, id"})
    void aRowThatCommitsAfterALaterOneArrives(Server server, String column) throws SQLException {
        try (Fixture db = unprivileged(server, TABLE);
                Connection late = begin(db, "insert into t values (1, '2024-01-01 10:00:00')")) {
            db.database.execute("insert into t values (2, '2024-01-01 11:00:00')");
            Poller poller = new Poller(db, column);
            assertThat(poller.ids()).containsExactly(2);
            assertThat(poller.ids()).containsExactly(2);
            assertThat(poller.notes()).contains("An open transaction holds");
            late.commit();
            assertThat(poller.ids()).containsExactlyInAnyOrder(1, 2);
            assertThat(poller.ids()).doesNotContain(1);
        }
    }

    @Test
    void postgresWaitsForATransactionThatHasOnlyBegunAndAdvancesThoughOneIsAlwaysOpen() throws SQLException {
        try (Fixture db = unprivileged(Server.POSTGRES, "create table t (id int primary key, at timestamptz)");
                Connection first = begin(db, "select now()")) {
            db.database.execute("insert into t values (2, now())");
            Poller poller = new Poller(db, "at");
            poller.lookBack = Duration.ZERO;
            for (int id = 3; id < 15; id++) {
                poller.ids();
                db.database.execute("insert into t values (%s, now())".formatted(id));
            }
            assertThat(poller.position.split("edge", -1)).hasSize(9);
            Poller.run(first, "insert into t values (1, now())");
            try (Connection second = begin(db, "select 1")) {
                first.commit();
                assertThat(poller.ids()).contains(1);
                assertThat(poller.ids()).containsExactlyInAnyOrder(13, 14);
                second.rollback();
            }
        }
    }

    @Test
    void postgresWaitsForAPreparedTransactionEvenAsAStandbyAndOncePromoted() throws SQLException {
        try (TestServer server = TestServer.newPostgres("--max_prepared_transactions=2");
                Fixture db = new Fixture(Server.POSTGRES, server.newDatabase("prepared"))) {
            db.database.execute("create table t (id int primary key)", "insert into t values (2)");
            db.logInWith("grant select on t to %s");
            Poller poller = new Poller(db, "id");
            try (Connection late = begin(db, "insert into t values (1)")) {
                poller.ids();
                Poller.run(late, "prepare transaction 'late'");
            }
            poller.ids();
            assertThat(poller.notes()).contains("prepared transaction");

            String signal = db.database.value("show data_directory") + "/standby.signal";
            db.database.execute("insert into t values (3)", "copy (select) to '" + signal + "'");
            db.close();
            server.stop();
            server.start();
            poller.ids();
            assertThat(poller.notes()).contains("is a standby", "the primary's transactions");
            db.database.execute("select pg_promote()");
            poller.ids();
            assertThat(poller.notes()).contains("prepared transaction");

            db.database.execute("commit prepared 'late'");
            assertThat(poller.ids()).contains(1);
            assertThat(poller.ids()).isEmpty();
        }
    }

    @Test
    void mysqlFindsTheUncommittedRowAmongMany() throws SQLException {
        try (Fixture db = unprivileged(
                        Server.CONNECTOR_J,
                        TABLE,
                        "insert into t select seq, '2020-01-01' + interval seq hour - interval 9 year from seq_1_to_60000");
                Connection late =
                        begin(db, "insert into t select 0, at from t where id = 59000", "delete from t where id = 5")) {
            Poller poller = new Poller(db, "at");
            poller.ids();
            late.commit();
            assertThat(poller.ids()).hasSize(1002).contains(0);
        }
    }

    @Test
    void mysqlKeepsAGapInTheIdsOpenUntilItsTimeHasPassed() {
        try (Fixture db = unprivileged(Server.MARIADB_DRIVER, TABLE, "insert into t (id) values (1), (3), (5)")) {
            Poller poller = new Poller(db, "id");
            poller.ids();
            db.database.execute("insert into t (id) values (2)");
            assertThat(poller.ids()).containsExactlyInAnyOrder(2, 3, 5);
            poller.position = poller.position.replaceAll("\"due\":\\d+", "\"due\":1");
            assertThat(poller.ids()).containsExactly(5);
            assertThat(poller.ids()).isEmpty();
        }
    }

    /** Each writer has rows of its own, so none waits on a lock, and the look-back can be far shorter than a commit is late. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "CONNECTOR_J"})
    void busyWritersLoseRowsToAPlainCursorButNoneToThisOne(Server server) throws Exception {
        boolean postgres = server == Server.POSTGRES;
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Fixture db = unprivileged(
                server,
                "create table t (id %s primary key, writer int, version int, at $instant)"
                        .formatted(postgres ? "serial" : "int auto_increment"))) {
            List<Future<Integer>> writers = IntStream.range(0, 4)
                    .mapToObj(writer -> threads.submit(() -> write(db, writer, postgres ? "now()" : "now(6)")))
                    .toList();
            Poller byTime = new Poller(db, "at");
            byTime.lookBack = Duration.ofMillis(postgres ? 0 : 250);
            Poller byId = new Poller(db, "id");
            Set<String> versions = new HashSet<>();
            Set<Integer> ids = new HashSet<>();
            Future<Set<String>> plain = threads.submit(() -> pollPlainly(db, writers));
            for (boolean last = false; !last; ) {
                last = writers.stream().allMatch(Future::isDone);
                byTime.rows().forEach(row -> versions.add(row.get(0) + "/" + row.get(2)));
                ids.addAll(byId.ids());
            }
            for (Future<Integer> writer : writers) {
                assertThat(writer.get()).isPositive();
            }
            List<String> expected = db.database.column("select concat(id, '/', version) from t");
            assertThat(versions).containsAll(expected);
            assertThat(ids).hasSameSizeAs(expected);
            assertThat(plain.get().containsAll(expected))
                    .as("a plain cursor saw every row")
                    .isFalse();
        } finally {
            threads.shutdownNow();
        }
    }

    private static Set<String> pollPlainly(Fixture db, List<Future<Integer>> writers) throws InterruptedException {
        Set<String> seen = new HashSet<>();
        String from = "2000-01-01";
        for (boolean last = false; !last; Thread.sleep(30)) {
            last = writers.stream().allMatch(Future::isDone);
            for (List<String> row :
                    db.database.rows("select concat(id, '/', version), concat(at) from t where at >= '%s' order by at"
                            .formatted(from))) {
                seen.add(row.get(0));
                from = row.get(1);
            }
        }
        return seen;
    }

    private static int write(Fixture db, int writer, String now) throws SQLException, InterruptedException {
        Random random = new Random(writer);
        List<String> own = new ArrayList<>();
        try (Connection connection = begin(db)) {
            for (int slept = 0; slept < 2500; ) {
                if (!own.isEmpty() && random.nextBoolean()) {
                    Poller.run(
                            connection,
                            "update t set version = version + 1, at = %s where id = %s"
                                    .formatted(now, own.get(random.nextInt(own.size()))));
                }
                Poller.run(connection, "insert into t (writer, version, at) values (%s, 0, %s)".formatted(writer, now));
                int pause = random.nextInt(random.nextInt(8) == 0 ? 900 : 40);
                Thread.sleep(pause);
                slept += pause;
                Poller.run(connection, random.nextInt(6) == 0 ? "rollback" : "commit");
                own = db.database.column("select id from t where writer = " + writer + " order by id");
            }
        }
        return own.size();
    }
}
