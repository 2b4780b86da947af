package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import dev.landfall.cli.support.Landed;
import org.junit.jupiter.api.Test;

/** Tables whose rows PostgreSQL's log identifies by something other than the table's primary key. */
class PostgresKeysTest {
    private static final String[] PARTITIONED = {
        "create table t (id int not null, day int not null, n int) partition by range (day)",
        "create table low partition of t (primary key (id)) for values from (0) to (10)",
        "create table high (n int, day int not null, id int primary key)",
        "alter table t attach partition high for values from (10) to (20)",
        "insert into t values (1, 1, 0), (2, 2, 0), (3, 11, 0), (4, 12, 0)"
    };
    private static final String ROWS = "select id, day, n from @t order by id, day";

    @Test
    void aReplicaIdentityIndexIdentifiesRowsBesideAPrimaryKey() {
        String rows = "select id, code, length(body) from @t order by id";
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                "create table t (id int primary key, code text not null, body text)",
                "alter table t alter body set storage external",
                "create unique index by_code on t (code) include (id)",
                "alter table t replica identity using index by_code",
                "insert into t values (1, 'a', repeat('x', 9000)), (2, 'b', ''), (3, 'c', '')")) {
            mirror.start().await(rows, "1|a|9000", "2|b|0", "3|c|0");

            mirror.source.execute(
                    "update t set code = 'z' where id = 1; update t set id = 20 where id = 2; delete from t where id = 3",
                    "insert into t values (2, 'a', '')");

            mirror.await(rows, "1|z|9000", "2|a|0", "20|b|0");
            mirror.awaitEqual("t");
            assertThat(mirror.running().notices()).doesNotContain("copied again");

            mirror.source.execute("alter table t replica identity default", "delete from t where id = 2");
            mirror.await(rows, "1|z|9000", "20|b|0");
        }
    }

    @Test
    void theKeyOfAllPartitionsServesAParentThatHasNone() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, PARTITIONED)) {
            mirror.start().await(ROWS, "1|1|0", "2|2|0", "3|11|0", "4|12|0");

            mirror.source.execute(
                    "update t set day = 5, n = 1 where id = 1; update t set day = 15 where id = 2",
                    "update t set id = 30 where id = 3; delete from t where id = 4; insert into t values (5, 3, 0)",
                    // For a moment two partitions have the same key.
                    "insert into t values (1, 19, 9); update t set n = 8 where day = 19; delete from t where day = 19");

            mirror.await(ROWS, "1|5|1", "2|15|0", "5|3|0", "30|11|0");
            mirror.awaitEqual("t");
            assertThat(mirror.running().notices()).doesNotContain("copied again");
        }
    }

    @Test
    void aKeyThatTwoPartitionsShareHoldsTheTableUntilTheLogHasWholeRows() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, PARTITIONED)) {
            mirror.start().await("select count(*) from @t", "4");

            mirror.source.execute("insert into t values (1, 19, 9)");
            mirror.awaitNotice("REPLICA IDENTITY FULL");
            mirror.running().stop();
            assertThat(mirror.rows(ROWS)).containsExactly("1|1|0", "2|2|0", "3|11|0", "4|12|0");

            mirror.source.execute(
                    "alter table t replica identity full",
                    "alter table low replica identity full",
                    "alter table high replica identity full");
            mirror.start().await("select count(*) from @t", "5");
            mirror.source.execute("delete from low where id = 1; update t set day = 18 where id = 1");
            mirror.await(ROWS, "1|18|9", "2|2|0", "3|11|0", "4|12|0");
            assertThat(new Landed(mirror.target).rejects()).isEmpty();
        }
    }
}
