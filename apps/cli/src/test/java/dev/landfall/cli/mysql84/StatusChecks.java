package dev.landfall.cli.mysql84;

import static org.assertj.core.api.Assertions.assertThat;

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
}
