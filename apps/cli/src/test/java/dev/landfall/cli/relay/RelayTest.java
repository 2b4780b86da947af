package dev.landfall.cli.relay;

import static dev.landfall.cli.relay.Script.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** A change source joined to each kind of target, with no broker. */
class RelayTest {
    static Stream<TestDatabase> targets() {
        return Stream.of(TestServer.postgres(), TestServer.mariadb()).map(server -> server.newDatabase("relay"));
    }

    private static Relayed relay(TestDatabase target, ChangeSource script, String... options) {
        String[] all = Stream.concat(Stream.of("target-table=" + table(target, "{table}")), Stream.of(options))
                .toArray(String[]::new);
        return new Relayed(Relayed.options(target.url(), all), new ChangeSourceJob("script", script));
    }

    private static String table(TestDatabase target, String name) {
        return (target.url().startsWith("postgresql") ? "ods" : target.name()) + "." + name;
    }

    private static List<String> ids(TestDatabase target, String name) {
        return target.column("select id from " + table(target, name) + " order by id");
    }

    private static long ledger(TestDatabase target, String name) {
        return target.count((target.url().startsWith("postgresql") ? "_landfall." : "_landfall_") + name);
    }

    @ParameterizedTest
    @MethodSource("targets")
    void commitsOfOneTableOrSeveralLandOnceAcrossARestartAndLeaveTheLedgerAsSmall(TestDatabase target) {
        Script script = new Script()
                .add(rows("a", 1))
                .add(rows("a", 2), rows("b", 1), rows("a", 3))
                .add();
        SyncReport first = relay(target, script).stop();
        assertThat(first.exitCode()).isZero();
        assertThat(first.total().written()).isEqualTo(4);

        Script later = script.again().add(rows("b", 2)).add(rows("b", 3)).add(rows("b", 4));
        assertThat(relay(target, later).stop().total().written()).isEqualTo(3);

        assertThat(ids(target, "a")).containsExactly("1", "2", "3");
        assertThat(ids(target, "b")).containsExactly("1", "2", "3", "4");
        assertThat(Stream.of("tables", "loads", "offsets", "checkpoints", "parked")
                        .map(name -> ledger(target, name)))
                .containsExactly(2L, 2L, 2L, 1L, 0L);
    }

    @ParameterizedTest
    @MethodSource("targets")
    void aSecondCopyOfAJobIsRefusedAndTheFirstGoesOn(TestDatabase target) {
        Script script = new Script().add(rows("a", 1));
        try (Relayed first = relay(target, script)) {
            first.await("a row has landed", script::isCommitted);

            SyncReport second = relay(target, script.again().add(rows("a", 9))).awaitEnd();

            assertThat(second.exitCode()).isEqualTo(4);
            assertThat(second.headline()).contains("is running already");
            script.add(rows("a", 2));
            assertThat(first.stop().exitCode()).isZero();
        }
        assertThat(ids(target, "a")).containsExactly("1", "2");
    }

    @Test
    void aCopyThatWasCutOffAndReplacedWritesNothingWhenItWakes() {
        TestDatabase target = TestServer.postgres().newDatabase("relay");
        Script script = new Script().add(rows("a", 1));
        try (TcpProxy proxy = new TcpProxy(TestServer.postgres());
                Relayed first = relay(target.through(proxy), script)) {
            first.await("a row has landed", script::isCommitted);
            proxy.pauseAfter(0);
            proxy.cutConnections();
            Await.until(
                    "its lock has gone",
                    () -> target.count(
                                    "pg_locks l join pg_database d on d.oid = l.database where locktype = 'advisory' and datname = current_database()")
                            == 0);
            assertThat(relay(target, script.again().add(rows("a", 2))).stop().exitCode())
                    .isZero();

            script.add(rows("a", 8)).add(rows("a", 9));
            proxy.resume();

            assertThat(first.awaitEnd().exitCode()).isEqualTo(4);
        }
        assertThat(ids(target, "a")).containsExactly("1", "2");
    }

    @Test
    void lostConnectionsDoubleNoRow() {
        TestDatabase target = TestServer.postgres().newDatabase("relay");
        Script script = new Script();
        IntStream.range(0, 12)
                .forEach(id -> script.add(
                        id % 3 == 0
                                ? new ChangeBatch[] {rows("a", id), rows("b", id)}
                                : new ChangeBatch[] {rows("a", id)}));
        try (TcpProxy proxy = new TcpProxy(TestServer.postgres());
                Relayed relay = relay(target.through(proxy), script)) {
            for (int bytes : new int[] {40_000, 25_000}) {
                // The server has done what it was asked, and its answer never comes.
                proxy.pauseAfter(bytes);
                proxy.awaitPaused();
                proxy.cutConnections();
            }
            proxy.resume();
            relay.await("all is committed", () -> script.isCommitted() && ledger(target, "parked") == 0);
            assertThat(relay.stop().exitCode()).isZero();
        }
        assertThat(ids(target, "a"))
                .isEqualTo(IntStream.range(0, 12).mapToObj(Integer::toString).toList());
        assertThat(ids(target, "b")).containsExactly("0", "3", "6", "9");
    }

    @ParameterizedTest
    @MethodSource("targets")
    void aUsersTableEndsTheCommandBeforeAnythingIsCommitted(TestDatabase target) {
        target.execute(
                "create schema if not exists " + table(target, "").replace(".", ""),
                "create table " + table(target, "a") + " (id int)");
        Script script = new Script().add(rows("b", 1), rows("a", 1));

        SyncReport refused = relay(target, script).awaitEnd();

        assertThat(refused.exitCode()).isEqualTo(2);
        assertThat(refused.headline()).contains("Landfall did not create it");
        assertThat(ledger(target, "parked") + ledger(target, "checkpoints")).isZero();
        assertThat(relay(target, script.again(), "mode=append").stop().exitCode())
                .isZero();
        assertThat(ids(target, "a")).containsExactly("1");
    }

    @ParameterizedTest
    @MethodSource("targets")
    void theRejectLimitCountsAllBatchesAndTheBatchThatPassesItComesAgain(TestDatabase target) {
        Script script = new Script().add(rows("a", 1, -1)).add(rows("a", 2, -2));

        assertThat(relay(target, script, "max-rejects=1").awaitEnd().exitCode()).isEqualTo(3);
        assertThat(ids(target, "a")).containsExactly("1");
        assertThat(ledger(target, "rejects where state = 'open'")).isEqualTo(2);

        assertThat(relay(target, script.again()).stop().exitCode()).isZero();
        assertThat(ids(target, "a")).containsExactly("1", "2");
        assertThat(ledger(target, "rejects where state = 'open'")).isEqualTo(2);
    }

    @ParameterizedTest
    @MethodSource("targets")
    void statusShowsTheRateAndTheLagWhileTheFeedRuns(TestDatabase target) {
        Supplier<JsonNode> status =
                () -> Outcome.of("status", "--json", "--target", target.url()).table();
        Script script = new Script().add(rows("a", 1, 2, -3));
        try (Relayed relay = relay(target, script)) {
            relay.await(
                    "the feed has given word",
                    () -> script.isCommitted() && ledger(target, "flows where rows_per_second > 0") > 0);

            JsonNode table = status.get();
            assertThat(table.get("rowsPerSecond").asDouble()).isBetween(0.0, 1.0);
            assertThat(table.get("lagSeconds").isNumber()).isTrue();
            assertThat(table.get("lagMessages").asLong()).isEqualTo(7);
            assertThat(table.get("openRejects").asLong()).isEqualTo(1);
            assertThat(Outcome.of("status", "--target", target.url()).out()).contains("ROWS/S", " s, 7 messages");
        }
        assertThat(status.get().has("rowsPerSecond")).isFalse();

        String before = status.get().get("syncedAt").asString();
        ChangeSource unreachable = (collector, listener) -> listener.problem("The source is down.");
        relay(target, unreachable).awaitEnd();
        assertThat(status.get().get("syncedAt").asString())
                .as("after a feed that never reached its source")
                .isEqualTo(before);
        try (Relayed idle = relay(target, script.again())) {
            idle.await(
                    "an idle feed counts as up to date",
                    () -> !status.get().get("syncedAt").asString().equals(before));
        }
    }

    @Test
    void aCommitTooLargeForMemoryLandsWhole() {
        TestDatabase target = TestServer.postgres().newDatabase("relay");
        // Each arrival counts for its overhead, so few rows are enough.
        ChangeBatch[] many = Collections.nCopies(130_000, rows("a", 1)).toArray(ChangeBatch[]::new);
        Script script = new Script().add(many).add(many);
        try (Relayed relay = relay(target, script)) {
            relay.await("both are committed", script::isCommitted);
        }
        assertThat(target.count("ods.a")).isEqualTo(260_000);
    }
}
