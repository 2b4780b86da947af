package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.capture.Mirror.Kind;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to a binary log, and to a target whose keys have a collation. */
class BinlogTest {
    @Test
    void statementsAreTakenAsTheirSessionsMeantThem() throws SQLException {
        try (Mirror mirror = new Mirror(
                Kind.MARIADB,
                "create table swapped (id int primary key, a int, b int, twice int as (id * 2) virtual, unseen int invisible default 7)",
                "create table labelled (id int primary key, e enum('a')) charset utf8mb4",
                "create table shadowed (id int primary key)",
                "insert into swapped (id, a, b) values (1, 10, 20), (2, 10, 20)",
                "insert into shadowed values (1)")) {
            mirror.start("drops=apply").awaitEqual("swapped", "labelled", "shadowed");

            String twoPhases = "set binlog_alter_two_phase = on, sql_mode = 'ANSI_QUOTES'";
            assertThatThrownBy(() -> mirror.source.execute(twoPhases, "alter table swapped drop b, add unique (a)"))
                    .hasMessageContaining("Duplicate");
            mirror.source.execute(
                    twoPhases,
                    "alter table \"swapped\" change a b int, change \"b\" a int, algorithm = copy",
                    "update swapped set id = 3, a = 21 where id = 2");
            mirror.await("select id, a, b, twice, unseen from @swapped order by id", "1|20|10|2|7", "3|21|10|6|7");
            assertThat(mirror.running().notices()).doesNotContain("copied again");

            // In latin1 this label has the bytes that UTF-8 has for one letter.
            try (Connection latin1 = DriverManager.getConnection(
                            "jdbc:mysql://%s:%s/%s?characterEncoding=ISO-8859-1"
                                    .formatted(mirror.source.host(), mirror.source.port(), mirror.source.name()),
                            mirror.source.user(),
                            mirror.source.password());
                    Statement statement = latin1.createStatement()) {
                statement.execute("alter table labelled modify e enum('a', 'Ã©')");
            }
            mirror.source.execute(
                    "insert into labelled values (1, 2)",
                    "set binlog_format = MIXED",
                    "create temporary table shadowed (id int)",
                    "truncate shadowed");
            mirror.source.execute("insert into shadowed values (2)");
            mirror.await("select e from @labelled", "Ã©");
            mirror.await("select id from @shadowed order by id", "1", "2");
        }
    }

    @Test
    void aLogThatWasBegunAnewIsNotTakenForTheOldOne() {
        try (Mirror mirror = new Mirror(Kind.MARIADB, "reset master", "create table t (id int primary key)")) {
            mirror.start().awaitEqual("t");
            mirror.stop();
            // The first insert gets the GTID at which the job stands, in a file of the same name.
            mirror.source.execute(
                    "do sleep(1)", "reset master", "insert into t values (5)", "insert into t values (6)");

            assertThat(mirror.start().failure()).contains("begun anew", "--recopy '*'");
            assertThat(mirror.rows("select id from @t")).isEmpty();
            mirror.start("recopy=*").await("select id from @t order by id", "5", "6");
        }
    }

    @Test
    void aCascadeByAColumnThatIsLeftOutReachesTheTarget() {
        try (Mirror mirror = new Mirror(
                Kind.MARIADB,
                "create table parent (id int primary key)",
                "create table child (id int primary key, p int, foreign key (p) references parent (id) on delete cascade)",
                "insert into parent values (1), (2)",
                "insert into child values (10, 1), (20, 2)")) {
            mirror.start("exclude-column=child.p").await("select count(*) from @child", "2");
            mirror.source.execute("delete from parent where id = 1");
            mirror.await("select id from @child", "20");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hard", "soft"})
    void aKeyThatChangesOnlyItsCaseLandsInATableThatIgnoresCase(String deletes) {
        try (Mirror mirror = new Mirror(
                Kind.MARIADB,
                Kind.MARIADB,
                "create table t (k varchar(9) collate utf8mb4_bin primary key, v int)",
                "insert into t values ('a', 1), ('b', 2), ('c', 3), ('d', 4)")) {
            mirror.target.execute(
                    "create table s_t (k varchar(9) collate utf8mb4_general_ci primary key, v int)",
                    "insert into s_t values ('C', 0)");
            String live = "select k, v from @t " + (deletes.equals("soft") ? "where _deleted_at is null" : "")
                    + " order by k";
            mirror.start("mode=replace", "deletes=" + deletes).await(live, "a|1", "b|2", "c|3", "d|4");

            mirror.source.execute(
                    "begin",
                    "update t set k = 'A' where k = 'a'",
                    "update t set k = 'B' where k = 'b'",
                    "update t set k = 'b', v = 20 where k = 'B'",
                    "insert into t values ('D', 40)",
                    "commit");

            mirror.await(live, "A|1", "b|20", "c|3", "d|4");
            assertThat(mirror.target.count("_landfall_rejects")).isEqualTo(1);
        }
    }
}
