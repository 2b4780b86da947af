package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Gate;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestServer;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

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
                gate.awaitArrival();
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
}
