package dev.landfall.cli.mysql;

import static dev.landfall.cli.mysql.Mariadb.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Pair;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MariadbUsersTableTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            int     | tinyint unsigned     | 255        | 256, -1
            int     | year                 | 1999       | 70, 1900, 2156
            int     | int not null         | 0          | null
            float8  | float(5,2)           | 1.25       | 1.125, 1000, 'NaN'
            numeric | decimal(4,1)         | 1.5        | 1.55, 'NaN'
            text    | enum('a','b')        | 'a'        | '1', 'A', 'a ', ''
            text    | set('a','b')         | 'a,b'      | 'b,a', '3', 'a,a'
            text    | char(3)              | 'ab'       | 'a ', 'abcd'
            text    | text charset latin1  | 'é'        | '中'
            text    | tinytext             | 'x'        | repeat('中', 90), repeat(' ', 256)
            text    | json                 | '[1]'      | '['
            bytea   | binary(2)            | 'ab'       | 'a', 'abc'
            date    | date                 | '0001-01-01' | '10000-01-01', '0001-12-31 BC', 'infinity'
            timestamp | timestamp null     | '2020-01-02 03:04:05' | '1970-01-01', '2200-01-01', '2020-01-01 00:00:00.5'
            """)
    void aValueThatTheServerWouldChangeIsAReject(String from, String to, String good, String bad) {
        Pair pair = Mariadb.fromPostgres(
                "create table t (v " + from + ")",
                "insert into t select unnest(array[" + bad + ", " + good + "]::" + from + "[])");
        pair.target().execute("create table s_t (v " + to + ")");
        pair.sync("--mode", "append", "--max-rejects", "100%").exits(0);
        assertThat(pair.target().column("select concat(v) from s_t")).containsExactly(good.replace("'", ""));
        assertThat(pair.rejects()).hasSize((int) pair.source().count("t") - 1);
    }

    @Test
    void constraintsAndTriggersRejectRowsAtPublishing() {
        Pair pair = Mariadb.fromPostgres(
                "create table t (id int primary key, p int, n int)",
                "insert into t values (0, 1, 1), (2, 9, 1), (3, 1, -1), (4, 1, 13), (5, 1, 2)");
        pair.target()
                .execute(
                        "create table p (id int primary key)",
                        "insert into p values (1)",
                        "create table s_t (id int auto_increment primary key, p int references p (id), n int check (n > 0), twice int as (2 * n), d int default 7)",
                        "create trigger unlucky before insert on s_t for each row if new.n = 13 then signal sqlstate '45000' set message_text = 'Unlucky'; end if");
        pair.sync().exits(2);
        assertThat(pair.sync("--mode", "replace", "--max-rejects", "3").exits(0).counts())
                .containsExactly(5L, 2L, 3L);
        assertThat(lines(pair.target(), "select id, twice, d from s_t order by 1"))
                .containsExactly("0 2 7", "5 4 7");
        assertThat(pair.rejects().toString()).contains("Unlucky", "foreign key");
    }

    @Test
    void aReplaceDoesNotCascadeFromRowsThatComeBack() {
        Pair pair = Mariadb.fromPostgres(
                "create table t (id int primary key, boss int)", "insert into t values (1, 2), (2, 3), (3, null)");
        pair.target()
                .execute(
                        "create table s_t (id int primary key, boss int references s_t (id))",
                        "insert into s_t values (7, null), (8, 7), (1, 8)",
                        "create table child (id int references s_t (id) on delete cascade)",
                        "insert into child values (1), (8)");
        pair.sync("--mode", "replace").exits(0);
        assertThat(lines(pair.target(), "select * from s_t order by 1")).containsExactly("1 2", "2 3", "3 null");
        assertThat(pair.target().column("select id from child")).containsExactly("1");
    }

    @Test
    void aRejectedRowKeepsWhatRefersToIt() {
        Pair pair = Mariadb.fromPostgres("create table t (id int primary key, n int)", "insert into t values (1, 999)");
        pair.target()
                .execute(
                        "create table s_t (id int primary key, n tinyint)",
                        "insert into s_t values (1, 1), (2, 2)",
                        "create table child (id int references s_t (id) on delete cascade)",
                        "insert into child values (1)");
        pair.sync("--mode", "replace", "--max-rejects", "1").exits(0);
        assertThat(pair.target().column("select id from s_t")).containsExactly("1");
        assertThat(pair.target().count("child")).isOne();
    }

    @Test
    void keysThatOnlyTheTargetTakesForOneAreRejected() {
        Pair pair = Mariadb.fromPostgres(
                "create table t (k text primary key, v int)",
                "insert into t values ('A', 1), ('a', 2), ('b', 3), ('B', 4)");
        pair.target()
                .execute(
                        "create table s_t (k varchar(9) collate utf8mb4_general_ci primary key, v int)",
                        "insert into s_t values ('a', 0)");
        assertThat(pair.sync("--mode", "upsert", "--max-rejects", "2").exits(0).counts())
                .containsExactly(4L, 2L, 2L);
        assertThat(lines(pair.target(), "select * from s_t order by 1"))
                .hasSize(2)
                .contains("a 2")
                .containsAnyOf("b 3", "B 4");
    }

    @Test
    void aTableWithoutTransactionsAndAnImpossibleNameAreRefused() {
        Pair pair = Mariadb.fromPostgres("create table t (id int)", "create table u (\"a \" int)");
        pair.target().execute("create table s_t (id int) engine = MyISAM");
        assertThat(pair.sync("--table", "t", "--mode", "append").exits(2).out()).contains("ENGINE=InnoDB");
        assertThat(pair.sync("--table", "u").exits(2).out()).contains("--map-column");
    }

    @Test
    void rejectsAreReplayedOnceTheTableTakesThemAndThenPruned(@TempDir Path folder) throws IOException {
        Pair pair = Mariadb.fromPostgres(
                "create table t (id int primary key, p int, n int)",
                "insert into t values (1, 1, 1), (2, 9, 1), (3, 1, 999)");
        pair.target()
                .execute(
                        "create table p (id int primary key)",
                        "insert into p values (1)",
                        "create table s_t (id int primary key, p int references p (id), n tinyint)");
        pair.sync("--mode", "upsert", "--max-rejects", "2").exits(0);
        pair.sync("--mode", "upsert", "--max-rejects", "2").exits(0);
        Path file = Files.writeString(
                folder.resolve("rejects.jsonl"),
                pair.onTarget("rejects", "export").exits(0).out());
        pair.target().execute("insert into p values (9)", "alter table s_t modify n int");
        pair.onTarget("rejects", "replay", file.toString()).exits(0);
        assertThat(lines(pair.target(), "select * from s_t order by 1")).containsExactly("1 1 1", "2 9 1", "3 1 999");
        pair.onTarget("prune", "--older-than", "0").exits(0);
        assertThat(pair.target().count("_landfall_rejects")).isZero();
    }

    @Test
    void aNegativeZeroIsARejectSinceTheServerDropsItsSign() {
        Pair pair = Mariadb.fromPostgres(
                "create table t (f real, d float8)", "insert into t values ('-0', 0), (0, '-0'), (0, 0)");
        assertThat(pair.sync("--max-rejects", "2").exits(0).counts()).containsExactly(3L, 1L, 2L);
        pair.target()
                .execute("create table zeros (d double)", "insert into zeros values ('-0.0'), (-0e0), (-1e0 * 0e0)");
        assertThat(lines(pair.target(), "select d, atan2(d, -1) < 0 from zeros"))
                .containsOnly("0 0");
    }
}
