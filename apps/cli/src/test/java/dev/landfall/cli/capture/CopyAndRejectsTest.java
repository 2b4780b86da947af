package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import dev.landfall.cli.support.Gate;
import dev.landfall.cli.support.Landed;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CopyAndRejectsTest {

    @Test
    void otherTablesFlowWhileALargeCopyLandsAndACutDoublesNothing() throws SQLException {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, "create table t (id int primary key)")) {
            mirror.start().await("select count(*) from @t", "0");
            try (Gate gate = Gate.atPublishing(mirror.target, "s_bag")) {
                mirror.source.execute(
                        "create table bag (id int, v text); alter table bag replica identity full; insert into bag select g, repeat('v', 1000) from generate_series(1, 5000) g");
                gate.awaitChangeBatch();
                mirror.source.execute("insert into bag values (1, 'twice'); insert into t values (1)");
                mirror.await("select id, to_regclass('@bag') from @t", "1|null");
                mirror.target.execute(
                        "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and application_name like 'landfall%'");
            }
            mirror.await("select count(*), count(distinct id) from @bag", "5001|5000");
        }
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void aRejectIsObsoleteOnceALaterChangeOfItsRowHasLanded(Kind to) {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                to,
                "create table t (day date, id int, n int, primary key (id, day))",
                "insert into t select '2030-01-02', g, 0 from generate_series(1, 4) g")) {
            mirror.start().await("select count(*) from @t", "4");
            mirror.target.execute("alter table " + (to == Kind.POSTGRES ? "ods." : "") + "s_t add check (n >= 0)");
            mirror.source.execute("update t set n = -id");
            mirror.eventually(
                    () -> assertThat(new Landed(mirror.target).rejects()).hasSize(4));
            mirror.stop();

            mirror.source.execute(
                    "update t set n = 1 where id = 1; delete from t where id = 2; update t set n = -30 where id = 3");
            mirror.start().await("select id, n from @t order by id", "1|1", "3|0", "4|0");

            mirror.eventually(() -> assertThat(new Landed(mirror.target).rejects())
                    .hasSize(2)
                    .anyMatch(row -> row.contains("\"-30\""))
                    .anyMatch(row -> row.contains("\"-4\"")));
        }
    }

    @Test
    void withinABatchOnlyALaterChangeSettlesAReject() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, "create table t (id int primary key, v text)")) {
            mirror.start("type-map=t.v=varchar(3)").await("select count(*) from @t", "0");

            mirror.source.execute(
                    "insert into t values (1, 'mended'), (2, 'ok'); update t set v = case id when 1 then 'ok' else 'spoilt' end");

            mirror.await("select id, v from @t order by id", "1|ok", "2|ok");
            mirror.eventually(() -> assertThat(new Landed(mirror.target).rejects())
                    .singleElement()
                    .asString()
                    .contains("spoilt"));
        }
    }
}
