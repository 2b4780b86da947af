package dev.landfall.cli.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MariadbDdlTest {
    @Test
    void aLoadThatFailingDdlHasCommittedIsReportedAsPublished() {
        Pair pair = Mariadb.fromPostgres("create table t (v int)", "insert into t values (1)");
        String[] options = {"--mode", "append", "--post-sql", "create index ix on @table (v)"};
        pair.sync(options).exits(0);
        Outcome second = pair.sync(options);
        assertThat(second.exitCode()).isNotZero();
        assertThat(second.counts()).containsExactly(1L, 1L, 0L);
        assertThat(second.err()).contains("was published, but --post-sql failed");
        assertThat(second.json().has("rerun")).isFalse();
        assertThat(pair.target().count("s_t")).isEqualTo(2);
        Mariadb.assertNothingLeftBehind(pair);
    }

    @Test
    void aLoadWithANewKeyIsPublishedThoughItsStatementFails() {
        Pair pair = Mariadb.fromPostgres("create table t (a int primary key, b int)", "insert into t values (1, 1)");
        pair.sync().exits(0);
        pair.source()
                .execute("alter table t drop constraint t_pkey, add primary key (b)", "insert into t values (1, 2)");
        assertThat(pair.sync("--post-sql", "delete from absent").exits(2).counts())
                .containsExactly(2L, 2L, 0L);
        assertThat(pair.target().count("_landfall_loads where state = 'published'"))
                .isEqualTo(2);
        assertThat(pair.target().count("s_t")).isEqualTo(2);
    }

    @Test
    void truncateIsRefusedBeforeALoadAndOtherDdlIsToldOfWhenItFails() {
        Pair pair = Mariadb.fromPostgres("create table t (id int primary key)", "insert into t values (1)");
        pair.sync("--mode", "append").exits(0);
        assertThat(pair.sync("--mode", "append", "--pre-sql", "/* all */ TRUNCATE @table")
                        .exits(2)
                        .out())
                .contains("DELETE FROM");
        assertThat(pair.sync("--mode", "append", "--pre-sql", "create table marker (id int)")
                        .exits(3)
                        .out())
                .contains("DDL commits");
        assertThat(pair.sync("--mode", "append", "--pre-sql", "do 1").exits(3).out())
                .doesNotContain("DDL commits");
        assertThat(pair.target().count("s_t")).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        mariadb  | boolean      | true     | text        | true
        mariadb  | time         | 01:02:03 | varchar(20) | 01:02:03
        mariadb  | numeric      | 1.5      | text        | 1.5
        postgres | float8       | 1e20     | text        | 1.0E20
        postgres | interval     | 1 day    | text        | P1D
        """)
    void aKeyThatBecomesTextNeedsAWholeReplace(String target, String from, String value, String to, String text) {
        boolean postgres = target.equals("postgres");
        Pair pair = Pair.of(
                TestServer.postgres(),
                postgres ? TestServer.postgres() : TestServer.mariadb(),
                "create table t (id int, k " + from + ", primary key (id, k))",
                "insert into t values (1, '" + value + "')");
        pair.sync("--mode", "upsert").exits(0);
        pair.source().execute("alter table t alter k type " + to + " using '" + text + "'");
        assertThat(pair.sync("--mode", "upsert").exits(1).out()).contains("has become text", "--mode replace");
        pair.sync("--mode", "replace").exits(0);
        pair.sync("--mode", "upsert", "--on-schema-change", "fail").exits(0);
        assertThat(pair.target().column("select k from " + (postgres ? "ods.s_t" : "s_t")))
                .containsExactly(text);
    }

    @Test
    void aServerThatForcesPrimaryKeysTakesATableThatHasNoneAndThenGainsOne() {
        try (TestServer server = TestServer.newMariadb("--innodb-force-primary-key")) {
            Pair pair =
                    Pair.of(TestServer.postgres(), server, "create table t (a int)", "insert into t values (1), (1)");
            pair.sync().exits(0);
            assertThat(pair.target().column("select a from s_t")).containsExactly("1", "1");

            pair.source().execute("truncate t", "insert into t values (2)", "alter table t add primary key (a)");
            pair.sync("--post-sql", "delete from absent").exits(2);
            pair.sync().exits(0);

            assertThat(pair.target().column("select a from s_t")).containsExactly("2");
            assertThat(Mariadb.definition(pair.target(), "s_t"))
                    .contains("PRIMARY KEY (`a`)")
                    .doesNotContain("row_id");
        }
    }

    @Test
    void aKeyThatAFailedLoadTurnedIntoTextStillNeedsAWholeReplace() {
        Pair pair = Mariadb.fromPostgres("create table t (k boolean primary key)", "insert into t values (true)");
        pair.sync("--mode", "upsert").exits(0);
        pair.source().execute("alter table t alter k type text");
        pair.sync("--mode", "replace", "--post-sql", "delete from absent").exits(2);
        assertThat(pair.sync("--mode", "upsert").exits(1).out()).contains("has become text");
        assertThat(pair.target().count("s_t")).isOne();
    }
}
