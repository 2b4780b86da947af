package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Following;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestPgBouncer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources and targets behind PgBouncer. */
class PoolerTest {
    /** PgBouncer itself sets these three for each client, as the client asked at its login. */
    private static final String LEFT_BEHIND = """
            select name from pg_settings where source = 'session' and name not in ('TimeZone', 'application_name', 'DateStyle')
            union all select 'name' from pg_stat_activity where datname = current_database() and application_name = 'landfall'
            union all select 'statement ' || statement from pg_prepared_statements
            union all select 'cursor ' || name from pg_cursors where name <> ''
            union all select 'lock ' || objid from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()
            union all select 'temporary ' || relname from pg_class where relnamespace = pg_my_temp_schema()
            """;

    private final Pair direct = Pair.fromPostgres(
            "create table t (id int primary key, amount int, span interval[], at timestamptz)",
            "insert into t select g, 10, array[interval '1 day 2 hours'], '2026-01-01 20:00Z' from generate_series(1, 200) g",
            "create table u as select id, amount, 'I' as op from t");

    @Test
    void aSourceIsReadInEveryWayAndItsSessionsStayAsTheyWere(@TempDir Path folder) throws Exception {
        direct.source().execute("alter database " + direct.source().name() + " set intervalstyle = iso_8601");
        try (TestPgBouncer pooler = new TestPgBouncer(direct.source(), "default_pool_size = 2")) {
            Pair pair = new Pair(pooler.database(), direct.target());
            TestDatabase source = pooler.database();

            pair.sync("--channels", "4", "--splits", "6").exits(0);
            Outcome.of(pair.arguments("verify")).exits(0);
            pair.sync("--query", "select at::date as day, span::text from t limit 1", "--target-table", "q")
                    .exits(0);
            Outcome.of("sync", source.url(), folder.resolve("t.csv").toString(), "--table", "t")
                    .exits(0);
            Outcome.of(
                            "sync",
                            "jdbc:postgresql://%s:%s/%s?user=%s&password=%s"
                                    .formatted(
                                            source.host(),
                                            source.port(),
                                            source.name(),
                                            source.user(),
                                            source.password()),
                            direct.target().url(),
                            "--name",
                            "j",
                            "--table",
                            "t")
                    .exits(0);
            assertThat(Outcome.of("connection", "test", source.url()).exits(0).out())
                    .contains("As a source", "pooler in transaction mode");
            try (Following following = new Following(pair, Map.of("table", "t", "cursor", "id"))) {
                for (int id = 201; id <= 207; id++) {
                    direct.source().execute("insert into t (id) values (" + id + ")");
                    following.poll();
                }
            }

            pair.sync(
                            "--table",
                            "u",
                            "--target-table",
                            "changes",
                            "--cursor",
                            "id",
                            "--operation-column",
                            "op",
                            "--key",
                            "id",
                            "--purge-changes")
                    .exits(0);

            assertThat(direct.source().count("u")).isZero();
            assertThat(direct.target().count("ods.s_t")).isEqualTo(207);
            assertThat(direct.target().count("ods.j_t")).isEqualTo(200);
            assertThat(direct.target().rows("select day, span from ods.q"))
                    .containsExactly(List.of("2026-01-01", "{\"1 day 02:00:00\"}"));
            assertThat(Files.readAllLines(folder.resolve("t.csv"))).hasSize(201);
            assertThat(leftBehind(source, 2)).isEmpty();
        }
    }

    @Test
    void aQueryCannotWriteToTheSource() throws Exception {
        direct.source().execute("create sequence counter");
        try (TestPgBouncer pooler = new TestPgBouncer(direct.source())) {
            Outcome outcome = new Pair(pooler.database(), direct.target())
                    .sync("--query", "select nextval('counter') as n", "--target-table", "q");

            assertThat(outcome.exits(2).err()).contains("read-only");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"default_pool_size = 2", "default_pool_size = 3\nserver_round_robin = 1"})
    void splitsAndTablesShareOneSnapshot(String settings) throws Exception {
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> transfers = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                direct.source()
                        .execute(
                                "update t set amount = amount - 2 where id = 1; update t set amount = amount + 1 where id = 200; update u set amount = amount + 1 where id = 1");
            }
        });
        try (TestPgBouncer pooler = new TestPgBouncer(direct.source(), settings)) {
            new Pair(pooler.database(), direct.target())
                    .sync("--channels", "4", "--splits", "8")
                    .exits(0);

            assertThat(direct.target().value("select (select sum(amount) from ods.s_t) + sum(amount) from ods.s_u"))
                    .isEqualTo("4000");
            assertThat(leftBehind(pooler.database(), 2)).isEmpty();
        } finally {
            done.set(true);
            transfers.join();
        }
    }

    @Test
    void aPoolOfOneConnectionServesTablesThatOutlastItsPatience() throws Exception {
        direct.source().execute("create view slow as select id, pg_sleep(0.015)::text as pause from t");
        try (TestPgBouncer pooler =
                new TestPgBouncer(direct.source(), "default_pool_size = 1", "query_wait_timeout = 2")) {
            direct.source().execute("create view slower as select * from slow");

            Outcome outcome = new Pair(pooler.database(), direct.target())
                    .sync(
                            "--table",
                            "t",
                            "--table",
                            "slow",
                            "--table",
                            "slower",
                            "--channels",
                            "3",
                            "--splits",
                            "4",
                            "--retries",
                            "0");

            assertThat(outcome.exits(0).out()).contains("only one connection free");
            direct.assertEqual("t", "id, amount");
            assertThat(direct.target().count("ods.s_slow, ods.s_slower")).isEqualTo(200 * 200);
            assertThat(leftBehind(pooler.database(), 1)).isEmpty();
        }
    }

    @Test
    void aTargetIsRefusedBeforeAnythingIsSet() throws Exception {
        direct.sync().exits(0);
        try (TestPgBouncer pooler = new TestPgBouncer(direct.target(), "default_pool_size = 2")) {
            Pair pair = new Pair(direct.source(), pooler.database());

            assertThat(List.of(
                            pair.sync(),
                            Outcome.of(pair.arguments("verify")),
                            pair.onTarget("status"),
                            pair.onTarget("rejects", "list"),
                            pair.onTarget("query", "select 1"),
                            Outcome.of("connection", "test", pooler.database().url(), "--as", "target")))
                    .allSatisfy(outcome -> assertThat(outcome.exits(2).err() + outcome.out())
                            .contains("pooler in transaction mode", "pool_mode = session"));
            assertThat(leftBehind(pooler.database(), 2)).isEmpty();
        }
    }

    /** PgBouncer passes no replication connection on before its version 1.23. */
    @ParameterizedTest
    @ValueSource(strings = {"default_pool_size = 1", "pool_mode = session"})
    void aCaptureIsRefused(String settings) throws Exception {
        try (TestPgBouncer pooler = new TestPgBouncer(direct.source(), settings)) {
            Outcome outcome = new Pair(pooler.database(), direct.target()).sync("--follow");

            assertThat(outcome.exits(2).err()).contains("behind a pooler", "PostgreSQL itself");
            assertThat(leftBehind(pooler.database(), 1)).isEmpty();
        }
    }

    @Test
    void poolingBySessionServesATarget() throws Exception {
        try (TestPgBouncer pooler = new TestPgBouncer(direct.target(), "pool_mode = session")) {
            new Pair(direct.source(), pooler.database()).sync().exits(0);
        }
        direct.assertEqual("t", "id, amount");
        try (TestPgBouncer full = new TestPgBouncer(direct.target(), "pool_mode = session", "default_pool_size = 1")) {
            new Pair(direct.source(), full.database())
                    .onTarget("query", "select 1")
                    .exits(0);
        }
    }

    /** Holds that many of the pool's sessions at once, and lists what each has that a new session would not. */
    private static List<String> leftBehind(TestDatabase pooled, int sessions) throws SQLException {
        List<String> found = new ArrayList<>();
        if (sessions > 0) {
            try (Connection connection = DriverManager.getConnection(
                    "jdbc:postgresql://%s:%s/%s?prepareThreshold=0&assumeMinServerVersion=12&ApplicationName="
                            .formatted(pooled.host(), pooled.port(), pooled.name()),
                    pooled.user(),
                    pooled.password())) {
                connection.setAutoCommit(false);
                ResultSet rows = connection.createStatement().executeQuery(LEFT_BEHIND);
                while (rows.next()) {
                    found.add(rows.getString(1));
                }
                found.addAll(leftBehind(pooled, sessions - 1));
            }
        }
        return found;
    }
}
