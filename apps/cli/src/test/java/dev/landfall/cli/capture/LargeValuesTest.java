package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import dev.landfall.cli.support.Landed;
import org.junit.jupiter.api.Test;

/** PostgreSQL's log leaves out a large value that an update did not change. */
class LargeValuesTest {
    private static final String[] TABLE = {
        "create table t (id int primary key, n int, body text)",
        "alter table t alter body set storage external",
        "insert into t select g, 0, repeat('a', 9000) from generate_series(1, 4) g"
    };
    private static final String ROWS = "select id, n, left(body, 1) from @t order by id";

    @Test
    void oneThatCameWithARejectedChangeLandsWithTheNext() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE)) {
            mirror.start("deletes=soft").await("select count(*) from @t where _deleted_at is null", "4");
            mirror.target.execute(
                    "alter table ods.s_t add check (n >= 0)", "update ods.s_t set body = 'kept' where id = 4");

            // While nothing has been rejected, the source is not asked.
            mirror.source.execute("update t set n = 4 where id = 4");
            mirror.await("select n, body from @t where id = 4", "4|kept");

            mirror.source.execute(
                    "update t set n = -1, body = repeat('b', 9000) where id = 1; update t set n = 1 where id = 1");
            mirror.await(ROWS, "1|1|b", "2|0|a", "3|0|a", "4|4|k");

            mirror.source.execute("update t set n = -1, body = repeat('c', 9000) where id = 2");
            mirror.eventually(
                    () -> assertThat(new Landed(mirror.target).rejects()).anyMatch(row -> row.contains("ccc")));
            mirror.source.execute(
                    "update t set n = 2 where id = 2; update t set n = 3 where id = 3; delete from t where id = 3");
            mirror.await(ROWS, "1|1|b", "2|2|c", "3|3|a", "4|4|k");
            assertThat(mirror.running().notices()).doesNotContain("copied again");
        }
    }

    @Test
    void aRejectedOneIsStillReadAfterOtherBatchesARenameAndARestart() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE)) {
            mirror.start().awaitEqual("t");
            mirror.target.execute("alter table ods.s_t add check (n >= 0)");
            mirror.source.execute("update t set n = -1, body = repeat('b', 9000) where id = 1");
            mirror.await("select count(*) from _landfall.rejects", "1");
            mirror.source.execute("alter table t rename to u", "delete from u where id > 2");
            mirror.await("select count(*) from @u", "2");
            mirror.running().stop();

            mirror.start();
            mirror.source.execute("delete from u where id = 2");
            mirror.await("select count(*) from @u", "1");
            mirror.source.execute("update u set n = 1");

            mirror.await("select n, left(body, 1) from @u", "1|b");
        }
    }

    @Test
    void aColumnThatTheLastChangeLeftOutIsStillMissedWhenItIsDroppedInTheTarget() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE)) {
            mirror.start().awaitEqual("t");
            mirror.source.execute("update t set n = 1 where id = 1");
            mirror.await("select sum(n) from @t", "1");
            mirror.stop();

            mirror.target.execute("alter table ods.s_t drop column body");
            assertThat(mirror.onTarget("status", "--check").exits(5).out()).contains("column body");
            mirror.source.execute("update t set n = 2 where id = 2");

            mirror.start().await(ROWS, "1|1|a", "2|2|a", "3|0|a", "4|0|a");
        }
    }

    @Test
    void rowsWithOneComeAndGoWithAFilterAndANewColumnCostsNoCopy() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE)) {
            mirror.source.execute("update t set n = 1 where id < 3");
            mirror.start("transform=filter(n > 0)").await(ROWS, "1|1|a", "2|1|a");

            mirror.source.execute(
                    "update t set n = 3 where id = 3; update t set n = 0 where id = 1; alter table t add m int");

            mirror.await(ROWS, "2|1|a", "3|3|a");
            assertThat(mirror.target.count("_landfall.rejects")).isZero();
            assertThat(mirror.running().notices()).doesNotContain("copied again");
        }
    }
}
