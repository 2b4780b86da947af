package dev.landfall.cli.mysql84;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that give every table a primary key, or refuse a table without one. */
class PrimaryKeyChecks {
    private static final String GENERATE = "sql_generate_invisible_primary_key";
    private static final String REQUIRE = "sql_require_primary_key";
    private static final String GENERATED_KEY =
            "my_row_id bigint unsigned not null auto_increment invisible primary key";

    private static List<String> keyOfLanded(Logins logins) {
        return logins.landed("select column_name from information_schema.statistics"
                + " where table_schema = database() and table_name = 's_t' and index_name = 'PRIMARY'");
    }

    @ParameterizedTest
    @ValueSource(strings = {GENERATE, REQUIRE})
    void aTableWithoutAKeyLoadsAndGainsChangesAndLosesOne(String setting) {
        Logins logins = Logins.fromPostgres("create table t (a int, b text)", "insert into t values (1, 'x'), (1, 'x')")
                .withNewWarehouse();
        GlobalSetting.during(setting, 1, () -> {
            logins.sync().exits(0);
            logins.sync("--on-schema-change=fail").exits(0);
            assertThat(logins.landed("select a, b from s_t")).containsExactly("1 x", "1 x");
            assertThat(logins.target().rows("select * from s_t").get(0)).hasSize(4);
            logins.verify().exits(0);

            logins.source()
                    .execute(
                            "delete from t",
                            "insert into t values (1, 'x'), (2, 'x')",
                            "alter table t add primary key (a)");
            logins.sync().exits(0);
            assertThat(keyOfLanded(logins)).containsExactly("a");

            logins.source()
                    .execute(
                            "alter table t drop constraint t_pkey",
                            "update t set a = 1, b = 'y' where a = 2",
                            "alter table t add primary key (b)");
            logins.sync("--post-sql=select 1").exits(0);
            assertThat(keyOfLanded(logins)).containsExactly("b");

            logins.source().execute("alter table t drop constraint t_pkey", "insert into t values (1, 'y')");
            logins.sync().exits(0);
            assertThat(logins.landed("select a, b from s_t order by 2")).containsExactly("1 x", "1 y", "1 y");
        });
    }

    @Test
    void aTableFromBeforeTheRequirementCanStillBeAltered() {
        Logins logins = Logins.fromPostgres("create table t (a int)", "insert into t values (1)");
        logins.sync().exits(0);
        logins.source().execute("alter table t add b int default 2");

        GlobalSetting.during(REQUIRE, 1, () -> logins.sync().exits(0));

        assertThat(logins.landed("select a, b from s_t")).containsExactly("1 2");
    }

    @Test
    void aKeyThatTheTargetGeneratedGivesWayToTheSourcesOwn() {
        Logins logins = Logins.withinMysql("create table t (a int)", "insert into t values (5), (5), (6)");
        logins.sync().exits(0);
        logins.target().execute("alter table s_t add " + GENERATED_KEY + " first");
        logins.source().execute("alter table t add " + GENERATED_KEY + " first", "delete from t where my_row_id = 1");

        GlobalSetting.during(GENERATE, 1, () -> {
            logins.sync().exits(0);
            assertThat(logins.landed("select my_row_id, a from s_t order by 1")).containsExactly("2 5", "3 6");

            logins.source().execute("alter table t drop primary key, drop my_row_id, add primary key (a)");
            logins.sync().exits(0);
            assertThat(keyOfLanded(logins)).containsExactly("a");
        });
    }

    @Test
    void aSourcesGeneratedKeyIsItsKeyEvenWhereTheServerHidesIt() {
        Logins logins = Logins.withinMysql(
                "set " + GENERATE + " = 1", "create table t (a int)", "insert into t values (5), (5)");
        GlobalSetting.during("show_gipk_in_create_table_and_information_schema", 0, () -> {
            logins.sync("--mode=upsert").exits(0);
            logins.source().execute("update t set a = 6 where my_row_id = 2");
            logins.sync("--mode=upsert").exits(0);
            logins.verify().exits(0);
        });
        assertThat(logins.landed("select my_row_id, a from s_t order by 1")).containsExactly("1 5", "2 6");
    }
}
