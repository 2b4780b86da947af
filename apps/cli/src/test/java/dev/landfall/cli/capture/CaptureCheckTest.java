package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.Await;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code status --check} says of a capture. */
class CaptureCheckTest {
    private static final String TABLE = "create table t (id int primary key, n text)";
    private static final String ROWS = "insert into t select n, n from generate_series(1, 1000) n";

    private static void await(Mirror mirror, String... causes) {
        mirror.eventually(() -> assertThat(causes(mirror)).containsExactly(causes));
    }

    private static void awaitCopied(Mirror mirror) {
        mirror.await(
                "select count(*), (select count(*) from "
                        + (mirror.table("").contains(".") ? "_landfall." : "_landfall_") + "parked) from @t",
                "1000|0");
        await(mirror);
    }

    private static List<String> causes(Mirror mirror) {
        return new Pair(mirror.source, mirror.target).causes();
    }

    @Test
    void aCaptureThatHasStoppedOrDiedIsNamedUntilItsTablesAreRetired() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE, ROWS)) {
            awaitCopied(mirror.start());
            mirror.stop();
            assertThat(mirror.onTarget("status", "--check").exits(5).out())
                    .contains("ods.s_t is not kept current", "has stopped", "landfall retire --table ods.s_t");

            // A killed process leaves its run without an end.
            mirror.target.execute("update _landfall.runs set ended_at = null");
            assertThat(mirror.onTarget("status", "--check").exits(5).out()).contains("its process has died");

            mirror.onTarget("retire", "--table", "s.*").exits(0);
            assertThat(causes(mirror)).isEmpty();
            assertThat(mirror.onTarget("status").out()).contains("retired");

            mirror.start()
                    .eventually(
                            () -> assertThat(mirror.onTarget("status").out()).doesNotContain("retired"));
            mirror.stop();
            assertThat(causes(mirror)).containsExactly("ods.s_t stopped");
        }
    }

    @Test
    void aSourceThatRefusesTheLoginIsNamedWithItsError() {
        String user = "capturer_" + Long.toHexString(System.nanoTime());
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES, TABLE, ROWS, "create role " + user + " login superuser password 'captures'")) {
            awaitCopied(mirror.startAs(mirror.source.url("postgresql", user, "captures")));

            mirror.source.execute(
                    "alter role " + user + " nologin",
                    "select pg_terminate_backend(pid) from pg_stat_activity where usename = '" + user + "'");
            mirror.eventually(() -> assertThat(
                            mirror.onTarget("status", "--check").exits(5).out())
                    .contains("is in trouble", "not permitted to log in"));

            mirror.source.execute("alter role " + user + " login");
            await(mirror);
        }
    }

    @Test
    void aTableThatASyncHadLoadedIsHeldIfTheCaptureCannotTakeItOn() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, "create table bag (a int)", "insert into bag values (1)")) {
            new Pair(mirror.source, mirror.target).sync().exits(0);

            await(mirror.start(), "ods.s_bag held");
        }
    }

    @Test
    void aTableIsHeldAllTheWhileThatItsChangesWaitBehindALock() throws SQLException {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE, ROWS)) {
            awaitCopied(mirror.start());
            try (Connection reader = mirror.target.connect();
                    Statement statement = reader.createStatement()) {
                reader.setAutoCommit(false);
                statement.execute("select count(*) from ods.s_t");
                mirror.source.execute("alter table t rename n to note", "insert into t values (0, 'new')");

                await(mirror, "ods.s_t held");
                Await.until(
                        "the change is tried again",
                        () -> mirror.target.count("pg_locks where not granted and relation = 'ods.s_t'::regclass") > 0);
                assertThat(causes(mirror)).containsExactly("ods.s_t held");
            }
            await(mirror);
        }
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void anEmptiedTableIsFilledAgainEvenIfChangesHaveLandedInItSince(Kind target) {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                target,
                TABLE,
                ROWS,
                "create table idle as select * from t",
                "alter table idle add primary key (id)")) {
            awaitCopied(mirror.start());
            mirror.awaitEqual("t", "idle");

            // What a load leaves behind that has raced with the TRUNCATE.
            mirror.target.execute(
                    "delete from " + mirror.table("t") + " where id > 2", "truncate table " + mirror.table("idle"));
            mirror.source.execute("insert into t values (0, 'new')");

            mirror.await("select (select count(*) from @t), (select count(*) from @idle)", "1001|1000");
            await(mirror);
            assertThat(mirror.running().notices())
                    .contains("t is copied again, since its table in the target has been emptied");
        }
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void aColumnThatIsDroppedInTheTargetIsFilledAgainAndANewOneCausesNoCopy(Kind target) {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                target,
                TABLE,
                ROWS,
                "create table idle as select * from t",
                "alter table idle add primary key (id)",
                "create table grown (id int primary key)")) {
            awaitCopied(mirror.start());
            mirror.awaitEqual("t", "idle", "grown");
            mirror.stop();
            mirror.target.execute("alter table " + mirror.table("t") + " drop column n");
            assertThat(causes(mirror)).anyMatch(cause -> cause.endsWith("s_t column-dropped"));

            mirror.source.execute(
                    "insert into t values (0, 'new')",
                    "alter table grown add n text",
                    "insert into grown values (1, 'new')");
            mirror.start().await("select (select count(n) from @t), (select count(n) from @grown)", "1001|1");
            mirror.target.execute("alter table " + mirror.table("idle") + " drop column n");
            mirror.await("select count(n) from @idle", "1000");

            await(mirror);
            assertThat(mirror.running().notices())
                    .contains("idle is copied again")
                    .doesNotContain("grown is copied again");
        }
    }

    @Test
    void theSourcesOwnDeletesAndTruncateApplyAndCauseNoCopy() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES, TABLE, ROWS, "create table u (id int primary key)", "insert into u select id from t")) {
            mirror.start().awaitEqual("t", "u");

            mirror.source.execute("delete from t where id > 2", "truncate u");
            mirror.await("select (select count(*) from @t), (select count(*) from @u)", "2|0");
            mirror.source.execute("delete from t");
            mirror.await("select count(*) from @t", "0");

            assertThat(causes(mirror)).isEmpty();
            mirror.stop();
            assertThat(causes(mirror)).containsExactly("ods.s_t stopped", "ods.s_u stopped");
        }
    }

    @Test
    void aFirstCopyOfNothingDoesNotEmptyWhatASyncHadLoaded() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE, ROWS)) {
            new Pair(mirror.source, mirror.target).sync().exits(0);
            mirror.source.execute("truncate t");

            mirror.start()
                    .eventually(() -> assertThat(mirror.onTarget("status", "--check")
                                    .exits(5)
                                    .out())
                            .contains("--allow-empty"));
            assertThat(mirror.rows("select count(*) from @t")).containsExactly("1000");

            mirror.running().stop();
            mirror.start("allow-empty=true").await("select count(*) from @t", "0");
        }
    }

    @Test
    void aTableThatIsDroppedOrRenamedAwayIsNamedAndOneThatIsLeftOutIsRetired() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                TABLE,
                "create table ta (id int primary key)",
                "create table tb (id int primary key)",
                "create table tc (id int primary key)")) {
            mirror.start("table=t*").awaitEqual("t", "ta", "tb", "tc");
            mirror.stop();
            mirror.start("table=t*", "exclude-table=tc");

            mirror.source.execute("drop table ta", "alter table tb rename to other");

            await(mirror, "ods.s_ta source-gone", "ods.s_tb source-gone");
            assertThat(mirror.onTarget("status").out()).containsPattern("s_tc .* retired");
        }
    }
}
