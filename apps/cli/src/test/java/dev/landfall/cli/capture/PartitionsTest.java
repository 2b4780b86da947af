package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class PartitionsTest {
    @Test
    void newPartitionsAreCopiedByThemselves() {
        String rows = "select id, n, length(body) from @t order by id";
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                "create table t (id int primary key, n int, body text) partition by range (id)",
                "alter table t alter body set storage external",
                "create table old partition of t for values from (0) to (10)",
                "insert into t values (1, 0, ''), (2, 0, '')",
                "create table loaded (body text, n int, id int not null)",
                "alter table loaded alter body set storage external",
                "insert into loaded select repeat('b', 9000), 0, g from generate_series(11, 13) g",
                "create table quiet (like t)",
                "insert into quiet values (31, 0, '')")) {
            mirror.start("table=t").awaitEqual("t");
            // A copy of the whole table would undo this.
            mirror.target.execute("update ods.s_t set n = 99 where id = 1");
            mirror.stop();
            mirror.source.execute(
                    "alter table t attach partition loaded for values from (10) to (20)",
                    "update t set n = 1 where id in (2, 11); delete from t where id = 12",
                    "create table today partition of t for values from (20) to (30)",
                    "insert into t values (21, 0, '')");

            mirror.start("table=t").await(rows, "1|99|0", "2|1|0", "11|1|9000", "13|0|9000", "21|0|0");

            mirror.source.execute(
                    "alter table t attach partition quiet for values from (30) to (40)",
                    "create table tomorrow partition of t for values from (40) to (50)");
            mirror.await(rows, "1|99|0", "2|1|0", "11|1|9000", "13|0|9000", "21|0|0", "31|0|0");
            assertThat(mirror.running().notices()).doesNotContain("copied again");
            assertThat(mirror.target.count("_landfall.rejects")).isZero();
        }
    }

    @Test
    void aNewPartitionsCopyIsResumed() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                "create table t (id int primary key, n int) partition by range (id)",
                "create table old partition of t for values from (-10) to (1)",
                "insert into t values (0, 0)",
                "create table loaded (like t)",
                "insert into loaded select g, 0 from generate_series(1, 2000) g")) {
            mirror.start("table=t", "splits=100", "max-rows-per-second=400").await("select id from @t", "0");
            // A copy of the whole table would undo this.
            mirror.target.execute("update ods.s_t set n = 1");
            mirror.source.execute("alter table t attach partition loaded for values from (1) to (3000)");
            mirror.await("select count(*) > 0 from _landfall.parked where piece = 'MIDDLE'", "t");
            mirror.stop();
            mirror.source.execute("update t set n = 10 where id in (1, 2000); delete from t where id in (2, 1999)");

            mirror.start("table=t").await("select count(*), sum(n) from @t", "1999|21");
            assertThat(mirror.running().notices()).contains("goes on where it was broken off");
        }
    }

    @Test
    void theRowsThatANewPartitionHasLostUnseenAreDeleted() throws SQLException {
        List<String> tables = List.of("emptied", "thinned", "born", "older", "dropped");
        try (Mirror mirror = new Mirror(
                        Kind.POSTGRES,
                        tables.stream()
                                .map("create table %s (id int primary key) partition by range (id)"::formatted)
                                .toArray(String[]::new));
                Connection open = mirror.source.connect();
                Statement older = open.createStatement()) {
            mirror.start().awaitEqual(tables.toArray(String[]::new));
            mirror.stop();
            mirror.source.execute(
                    "create table e partition of emptied default",
                    "create table t partition of thinned default",
                    "create table o partition of older default",
                    "create table d partition of dropped default");
            open.setAutoCommit(false);
            older.execute("select txid_current()");
            mirror.source.execute(
                    "insert into emptied values (1); insert into thinned values (1), (2); insert into older values (1), (2); insert into dropped values (1)",
                    "truncate e; insert into emptied values (2); drop table d",
                    "alter table thinned detach partition t; delete from t where id = 1",
                    "alter table thinned attach partition t default",
                    "create table b partition of born default; insert into born values (1); truncate b; insert into born values (2)");
            older.execute(
                    "alter table older detach partition o; delete from o where id = 1; alter table older attach partition o default");
            open.commit();
            mirror.start()
                    .await(
                            "select e.id, t.id, b.id, o.id, d.id from @emptied e, @thinned t, @born b, @older o left join @dropped d on true",
                            "2|2|2|2|null");
            assertThat(mirror.running().notices()).doesNotContain("copied again");
        }
    }
}
