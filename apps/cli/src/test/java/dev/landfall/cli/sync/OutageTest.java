package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Following;
import dev.landfall.cli.support.Gate;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TableReport;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutageTest {
    private static final String[] SOURCE = {
        "create table t (id int primary key, v text)", "insert into t select seq, repeat('x', 100) from seq_1_to_20000"
    };

    @Test
    void aCutSourceConnectionIsTriedAgainAndMakesNoReject() throws Exception {
        Pair pair = Pair.fromMariadb(SOURCE);
        try (TcpProxy proxy = new TcpProxy(TestServer.mariadb())) {
            proxy.pauseAfter(1_300_000);
            CompletableFuture<Outcome> sync = CompletableFuture.supplyAsync(() ->
                    new Pair(pair.source().through(proxy), pair.target()).sync("--splits", "4", "--channels", "1"));
            proxy.awaitPaused();
            proxy.cutConnections();
            proxy.resume();

            assertThat(sync.get().exits(0).counts()).containsExactly(20_000L, 20_000L, 0L);
            assertThat(sync.get().err()).contains("Trying again in 1 s");
            assertThat(sync.get().out()).contains("Resumed");
        }
        pair.assertEqual("t", "id, v");
    }

    @Test
    void aRestartOfTheTargetIsOutlasted() throws Exception {
        try (TestServer server = TestServer.newPostgres()) {
            Pair pair = Pair.of(TestServer.mariadb(), server, SOURCE);
            pair.sync().exits(0);
            pair.source().execute("update t set v = 'new'");
            CompletableFuture<Outcome> sync;
            try (Gate gate = Gate.atSplit(pair.target(), 3)) {
                sync = CompletableFuture.supplyAsync(() -> pair.sync("--splits", "4", "--channels", "1"));
                gate.awaitChangeBatch();
                server.stop();
            }
            server.start();

            assertThat(sync.get().exits(0).counts()).containsExactly(20_000L, 20_000L, 0L);
            pair.assertEqual("t", "id, v");
        }
    }

    @Test
    void withNoRetriesLeftTheRunFailsAndTheNextResumes() throws Exception {
        Pair pair = Pair.fromMariadb(SOURCE);
        try (TcpProxy proxy = new TcpProxy(TestServer.mariadb())) {
            proxy.pauseAfter(1_300_000);
            CompletableFuture<Outcome> sync =
                    CompletableFuture.supplyAsync(() -> new Pair(pair.source().through(proxy), pair.target())
                            .sync("--splits", "4", "--channels", "1", "--retries", "0"));
            proxy.awaitPaused();
            proxy.cutConnections();
            proxy.resume();
            sync.get().exits(1);
        }

        assertThat(pair.onTarget("status", "--json").table().get("status").asString())
                .isEqualTo("interrupted");
        assertThat(pair.sync().exits(0).out()).contains("Resumed");
        pair.assertEqual("t", "id, v");
    }

    @Test
    void aConnectionThatIsCutBeforeTheTablesArePlannedIsTriedAgain() throws Exception {
        Pair pair = Pair.fromMariadb(SOURCE);
        pair.sync().exits(0);

        Outcome sync = cutWhileTakingTables(pair, pair::sync);

        assertThat(sync.exits(0).counts()).containsExactly(20_000L, 20_000L, 0L);
        assertThat(sync.err()).contains("Trying again in 1 s");
    }

    @Test
    void aFollowerWhoseFirstPollIsCutThereGoesOn() throws Exception {
        Pair pair = Pair.fromMariadb(SOURCE);
        pair.sync().exits(0);
        pair.source().execute("insert into t values (20001, 'new')");

        try (Following following = new Following(pair, Map.of("cursor", "id"))) {
            cutWhileTakingTables(pair, () -> {
                following.poll();
                return null;
            });
            following.poll();
        }
        pair.assertEqual("t", "id, v");
    }

    private static <T> T cutWhileTakingTables(Pair pair, Callable<T> run) throws Exception {
        FutureTask<T> running = new FutureTask<>(run);
        try (Connection holder = pair.target().connect();
                Statement statement = holder.createStatement()) {
            statement.execute("begin; lock _landfall.tables in share mode");
            new Thread(running).start();
            Await.until(
                    "the run is cut",
                    () -> !pair.target()
                            .column(
                                    "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and wait_event = 'relation'")
                            .isEmpty());
        }
        return running.get();
    }

    /** The server gives these errors on request here. The fault campaign fills a real disk. */
    @ParameterizedTest
    @CsvSource({
        "1114, The table is full, true",
        "1005, Cannot create table (errno: 135), true",
        "1030, Got error 28 from storage engine, true",
        "1005, Cannot create table (errno: 150), false"
    })
    void aFullDiskInMariadbIsTriedAgain(int code, String message, boolean again) {
        Pair pair = Pair.of(TestServer.mariadb(), TestServer.mariadb(), "create table t (id int primary key)");

        Outcome sync = pair.sync(
                "--retries",
                "1",
                "--pre-sql",
                "signal sqlstate 'HY000' set mysql_errno = %s, message_text = '%s'".formatted(code, message));

        assertThat(sync.exits(1).err().contains(message + ". Trying again in 1 s"))
                .as(sync.err())
                .isEqualTo(again);
    }

    @Test
    void aRunThatFailsAfterLosingItsTableLeavesTheStagedRowsToItsSuccessor() throws Exception {
        Pair pair =
                Pair.fromPostgres("create table t as select id, repeat('x', 100) v from generate_series(1, 20000) id");
        String failsAtTheLastRow = "case when current_query() ~ 'to[ ]stdout' then 1 / (20000 - id) >= 0 else true end";
        try (TcpProxy proxy = new TcpProxy(TestServer.postgres())) {
            proxy.pauseAfter(1_300_000);
            CompletableFuture<Outcome> sync =
                    CompletableFuture.supplyAsync(() -> new Pair(pair.source().through(proxy), pair.target())
                            .sync("--splits", "1", "--where", failsAtTheLastRow));
            proxy.awaitPaused();
            pair.target().execute("update _landfall.tables set epoch = epoch + 1");
            proxy.resume();

            assertThat(sync.get().exits(4).out()).contains("was taken over");
        }
        assertThat(pair.stagingTables()).isOne();
    }

    @Test
    void postgresRefusingALoginForItsFullDiskIsAnOutage() {
        assertThat(PostgresDialect.INSTANCE.classify(new SQLException("FATAL: could not write init file", "XX000")))
                .isEqualTo(LandfallException.Kind.TRANSIENT);
        assertThat(PostgresDialect.INSTANCE.classify(new SQLException("ERROR: cache lookup failed", "XX000")))
                .isEqualTo(LandfallException.Kind.FAILED);
    }

    @ParameterizedTest
    @CsvSource({"TRANSIENT, 4", "FAILED, 1"})
    void aRunThatWasTakenOverExits4ThoughItsOtherTableWasOnlyCutOff(LandfallException.Kind other, int exitCode) {
        TablePath path = new TablePath("ods", "t");
        List<TableReport> tables = Stream.of(LandfallException.Kind.ALREADY_RUNNING, other)
                .map(kind -> new TableReport(
                        new SourceName("s", path),
                        path,
                        "",
                        RowCounts.NONE,
                        0,
                        List.of(),
                        List.of(),
                        new LandfallException(kind, "", null)))
                .toList();

        assertThat(new SyncReport(1L, tables, null, Duration.ZERO).exitCode()).isEqualTo(exitCode);
    }
}
