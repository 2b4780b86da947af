package dev.landfall.cli.mysql84;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror;
import dev.landfall.cli.support.Pair;
import org.junit.jupiter.api.Test;

/** The ledger's migration, and the statements behind {@code status --check}, with the documented grants. */
class StatusChecks {
    @Test
    void aLedgerOfFormat1IsMigratedWhereEveryTableNeedsAKeyAndThenFindsWhatIsWrong() {
        Logins logins = Logins.fromPostgres(
                        "create table t (id int primary key)",
                        "create table u (id int primary key)",
                        "insert into t values (1)")
                .withNewWarehouse();
        Pair pair = new Pair(logins.source(), logins.target());
        logins.sync().exits(0);
        logins.target()
                .execute(
                        "drop table _landfall_heartbeats, _landfall_marks, _landfall_row_counts",
                        "alter table _landfall_parked drop parked_at",
                        "delete from _landfall_format where version = 2");
        assertThat(pair.causes()).isEmpty();

        GlobalSetting.during("sql_require_primary_key", 1, () -> logins.sync().exits(0));
        logins.target().execute("delete from _landfall_format where version = 2");
        logins.source().execute("drop table u");
        assertThat(logins.sync().exits(0).out()).contains("s_u is no longer synced");
        logins.target().execute("truncate table s_t");

        String database = logins.target().name();
        assertThat(pair.causes()).containsExactly(database + ".s_t emptied", database + ".s_u source-gone");
    }

    @Test
    void aViewThatACapturedRenameBreaksIsNamed() {
        CaptureSource source = CaptureSource.of("create table t (id int primary key, a int)");
        Logins logins = Logins.fromPostgres("select 1");
        try (Mirror mirror = new Mirror(source.database(), logins.target(), "s_")) {
            mirror.startAs(source.url()).await("select count(*) from @t", "0");
            logins.target().execute("create view report as select a from s_t");

            source.database().execute("alter table t rename column a to b", "insert into t values (1, 1)");
            mirror.await("select b from @t", "1");

            assertThat(logins.onTarget("status", "--check").exits(5).out()).contains(".report. Rewrite");
        }
    }
}
