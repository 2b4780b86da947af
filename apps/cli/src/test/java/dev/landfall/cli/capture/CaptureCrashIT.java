package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import dev.landfall.cli.support.Gate;
import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.Churn;
import dev.landfall.testkit.TestServer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The system properties {@code churn.rounds} and {@code churn.seed} make the random tests longer, or others. */
class CaptureCrashIT {
    private static final Map<Kind, TestServer> SERVERS = Map.of(
            Kind.POSTGRES,
            TestServer.newPostgres(Mirror.POSTGRES_LOG),
            Kind.MARIADB,
            TestServer.newMariadb(Mirror.MARIADB_LOG));

    @AfterAll
    static void stopServers() {
        SERVERS.values().forEach(TestServer::close);
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void randomChangesKillsAndRestartsLeaveTheTablesEqual(Kind kind) throws Exception {
        TestServer from = SERVERS.get(kind);
        TestServer to = SERVERS.get(kind == Kind.POSTGRES ? Kind.MARIADB : Kind.POSTGRES);
        Pair pair = Pair.of(from, to);
        Churn churn = new Churn(pair.source());
        Random random = new Random(Churn.SEED);
        String[] follow = pair.arguments("sync", "--follow", "--drops", random.nextBoolean() ? "keep" : "apply");
        for (int round = 0; round < Churn.ROUNDS; round++) {
            try (LandfallProcess capture = new LandfallProcess(follow)) {
                churn.round();
                awaitEqual(pair, churn.tables(), capture);
                churn.round();
                TestServer restarted = round % 2 == 0 ? from : to;
                restarted.stop();
                restarted.start();
                churn.round();
                for (int writes = random.nextInt(30); writes > 0; writes--) {
                    churn.write();
                }
                capture.kill();
            }
        }
        try (LandfallProcess capture = new LandfallProcess(follow)) {
            awaitEqual(pair, churn.tables(), capture);
        }
        assertThat(pair.rejects()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void aFirstCopyUnderWritesIsResumedAndHandsOverWithNoGapOrDouble(Kind kind) throws Exception {
        String series = kind == Kind.POSTGRES ? "generate_series(1, 50000) seq" : "seq_1_to_50000";
        Pair pair = Pair.of(
                SERVERS.get(kind),
                SERVERS.get(Kind.POSTGRES),
                "create table t (id int primary key, n int)",
                "create table bag (id int)" + (kind == Kind.POSTGRES ? "; alter table bag replica identity full" : ""),
                "insert into t select seq, 0 from " + series,
                "insert into bag select seq % 1000 from " + series);
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            Random random = new Random(1);
            for (int id = 50_001; writing.get(); id++) {
                pair.source()
                        .execute(
                                "insert into t values (" + id + ", 0)",
                                "insert into bag values (" + id + ")",
                                "update t set n = n + 1 where id = " + random.nextInt(id),
                                "update t set id = -id where id = " + random.nextInt(id),
                                "delete from t where id = " + random.nextInt(id),
                                "insert into bag values (" + id + ")");
            }
        });
        String[] follow = pair.arguments("sync", "--follow", "--splits", "300");
        try {
            try (LandfallProcess capture = new LandfallProcess(follow)) {
                Await.until(
                        "some splits are committed",
                        () -> count(pair, "_landfall.parked where target_table = 's_t' and piece = 'MIDDLE'") > 4);
                capture.kill();
            }
            try (LandfallProcess capture = new LandfallProcess(follow)) {
                Await.until(
                        "both copies have landed", () -> count(pair, "ods.s_t") > 0 && count(pair, "ods.s_bag") > 0);
                assertThat(capture.err()).containsPattern("copy of (public.)?t goes on");
                capture.kill();
            }
        } finally {
            writing.set(false);
        }
        writer.join();
        try (LandfallProcess capture = new LandfallProcess(follow)) {
            awaitEqual(pair, List.of("t", "bag"), capture);
        }
        assertThat(pair.rejects()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void aLargeCopyThatIsKilledAsItLandsInTheBackgroundLandsOnce(Kind to) throws Exception {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, to, "create table t (id int primary key)")) {
            mirror.start().await("select count(*) from @t", "0");
            mirror.stop();
            mirror.source.execute(
                    "create table bag (id int, v text); alter table bag replica identity full; insert into bag select g, repeat('v', 1000) from generate_series(1, 5000) g");

            try (Gate gate = to == Kind.POSTGRES
                            ? Gate.atPublishing(mirror.target, "s_bag")
                            : Gate.afterMariadbsDdl(mirror.target);
                    LandfallProcess capture =
                            new LandfallProcess(new Pair(mirror.source, mirror.target).arguments("sync", "--follow"))) {
                gate.awaitChangeBatch();
                mirror.source.execute("insert into bag values (1, 'twice'); insert into t values (1)");
                Await.until("the other table flows", () -> mirror.target.count(mirror.table("t")) == 1);
                capture.kill();
            }

            mirror.start().await("select count(*), count(distinct id) from @bag", "5001|5000");
        }
    }

    private static long count(Pair pair, String from) {
        try {
            return pair.target().count(from);
        } catch (IllegalStateException notYet) {
            return 0;
        }
    }

    private static void awaitEqual(Pair pair, List<String> tables, LandfallProcess capture) throws Exception {
        Instant end = Instant.now().plusSeconds(Mirror.PATIENCE);
        Outcome verdict;
        do {
            Thread.sleep(500);
            verdict = Outcome.of(pair.arguments("verify", "--table", String.join(",", tables)));
        } while (verdict.exitCode() != 0 && Instant.now().isBefore(end));
        assertThat(verdict.exitCode())
                .as("%s%s%nThe capture said:%n%s", verdict.out(), verdict.err(), capture.err())
                .isZero();
    }
}
