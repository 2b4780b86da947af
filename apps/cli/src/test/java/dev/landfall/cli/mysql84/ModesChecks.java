package dev.landfall.cli.mysql84;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each way of writing into MySQL, as the source's model changes. */
class ModesChecks {
    @Test
    void aReplaceFollowsNewColumnsAndKeysAndKeepsViews() {
        Logins logins = Logins.withinMysql(
                "create table t (id int primary key, code varchar(3) not null)",
                "insert into t values (1, 'a'), (2, 'A')");
        logins.sync().exits(0);
        logins.target().execute("create view seen as select code from s_t");
        logins.source()
                .execute(
                        "update t set code = 'b' where id = 2",
                        "alter table t drop primary key, modify id int null, modify code varchar(9), add primary key (code), add n int",
                        "insert into t values (null, 'longer', 7)");

        logins.sync().exits(0);

        assertThat(logins.landed("select id, code, n from s_t order by 2"))
                .containsExactly("1 a null", "2 b null", "null longer 7");
        assertThat(logins.target().count("seen")).isEqualTo(3);
        logins.source().execute("update t set n = 8");
        logins.sync("--replace-where=code = 'a'", "--where=code = 'a'").exits(0);
        assertThat(logins.landed("select n from s_t order by code")).containsExactly("8", "null", "7");
    }

    @Test
    void withTriggerAndProcessATableIsSwappedAlsoForOneWithANewKey() {
        Logins logins = Logins.fromPostgres(
                        "create table t as select g as id, 'old' as v from generate_series(1, 5100) g",
                        "alter table t add primary key (id)")
                .withNewWarehouse();
        TestDatabase target = logins.target();
        target.execute(
                "grant trigger on %1$s.* to %1$s".formatted(target.name()), "grant process on *.* to " + target.name());
        logins.sync("--splits=2").exits(0);
        String identity =
                "select table_id from information_schema.innodb_tables where name = '%s/s_t'".formatted(target.name());
        String before = target.value(identity);
        logins.source().execute("update t set v = 'new'");

        logins.sync("--splits=2").exits(0);

        assertThat(target.count("s_t where v = 'new'")).isEqualTo(5100);
        assertThat(target.value(identity)).isNotEqualTo(before);

        logins.source()
                .execute(
                        "delete from t where id > 2", "alter table t drop constraint t_pkey, add n smallint default 1");
        logins.source().execute("alter table t add code serial primary key");
        logins.sync().exits(0);
        logins.source().execute("alter table t drop constraint t_pkey, alter n type int using id, add primary key (n)");
        logins.sync().exits(0);
        assertThat(logins.landed("select n from s_t order by 1")).containsExactly("1", "2");
        assertThat(target.rows("show create table s_t").toString()).contains("PRIMARY KEY (`n`)");
    }

    @Test
    void anUpsertByCursorIsVerifiedAndItsRejectIsReplayed(@TempDir Path folder) throws IOException {
        Logins logins = Logins.withinMysql(
                "create table t (k varchar(9) collate utf8mb4_0900_bin primary key, version int not null, n tinyint)",
                "insert into t values ('a', 1, 1), ('A', 2, 2), ('a ', 3, 3)");
        String[] upsert = {"--cursor=version", "--max-rejects=1"};
        logins.sync(upsert).exits(0);
        logins.target().execute("alter table s_t add check (n > 0)");
        logins.source()
                .execute(
                        "alter table t modify n int comment 'wider', add w date",
                        "update t set version = 4, n = 999, w = '2020-01-02' where k = 'A'",
                        "insert into t values ('b', 5, -1, null)");

        logins.sync(upsert).exits(0);

        assertThat(logins.landed("select k, n, w from s_t order by 1"))
                .containsExactly("A 999 2020-01-02", "a 1 null", "a  3 null");
        assertThat(logins.rejects().toString()).contains("Check constraint");
        Path rejects = Files.writeString(
                folder.resolve("rejects.jsonl"),
                logins.onTarget("rejects", "export").exits(0).out());
        logins.target().execute("alter table s_t drop check s_t_chk_1");
        logins.onTarget("rejects", "replay", rejects.toString()).exits(0);
        logins.verify().exits(0);

        logins.source().execute("delete from t where k = 'a'");
        logins.target().execute("update s_t set n = 0 where k = 'b'");
        logins.verify().exits(5);
        logins.verify("--repair").exits(0);
        assertThat(logins.landed("select k, n from s_t order by 1")).containsExactly("A 999", "a  3", "b -1");
    }

    @Test
    void anAppendByCursorAddsNoRowTwiceThoughALoadFailsAfterAddingAColumn() {
        Logins logins = Logins.withinMysql(
                "create table t (at int, v text)", "insert into t values (1, 'a'), (2, 'b'), (2, 'b'), (null, 'n')");
        logins.sync("--mode=append", "--cursor=at").exits(0);
        logins.source().execute("insert into t values (2, 'b'), (3, 'c')", "alter table t add w int default 7");
        logins.sync("--mode=append", "--cursor=at", "--post-sql=delete from absent")
                .exits(2);
        assertThat(logins.target().count("s_t where w is null")).isEqualTo(4);

        logins.sync("--mode=append", "--cursor=at").exits(0);

        assertThat(logins.landed("select v, w from s_t order by 1"))
                .containsExactly("a 7", "b 7", "b 7", "b 7", "c 7", "n 7");
    }

    @Test
    void aChangeTableIsAppliedInOrder() {
        Logins logins = Logins.withinMysql(
                "create table t (n int auto_increment primary key, op text, id int, v text)",
                "insert into t (op, id, v) values ('I', 1, 'a'), ('I', 2, 'b'), ('U', 1, 'c')");
        String[] options = {"--cursor=n", "--operation-column=op", "--key=id"};
        logins.sync(options).exits(0);
        logins.source()
                .execute(
                        "insert into t (op, id, v) values ('D', 2, null), ('D', 1, null), ('I', 1, 'd'), ('I', 3, 'e')");

        logins.sync(options).exits(0);

        assertThat(logins.landed("select id, v from s_t order by 1")).containsExactly("1 d", "3 e");
    }

    @Test
    void aRowWhoseKeyIsTakenIsRejectedSkippedUpdatedOrReplaced() {
        Logins logins =
                Logins.fromPostgres("create table t (id int, v text)", "insert into t values (1, 'new'), (2, 'new')");
        logins.target().execute("create table s_t (id int primary key, v text, own int default 0)");
        for (String[] rule : new String[][] {
            {"reject", "1 old 7"}, {"skip", "1 old 7"}, {"update", "1 new 7"}, {"replace", "1 new 0"}
        }) {
            logins.target().execute("delete from s_t", "insert into s_t values (1, 'old', 7)");

            logins.sync("--mode=append", "--max-rejects=1", "--on-duplicate=" + rule[0])
                    .exits(0);

            assertThat(logins.landed("select * from s_t order by 1"))
                    .as(rule[0])
                    .containsExactly(rule[1], "2 new 0");
        }
    }

    @Test
    void aTableThatRefersToItselfIsReplacedWithAndWithoutRejects() {
        Logins logins = Logins.fromPostgres(
                "create table t (id int primary key, parent int, n int)",
                "insert into t values (1, 2, 0), (2, 3, 0), (3, null, 0), (4, null, 0), (5, 4, 0)");
        logins.target()
                .execute(
                        "create table s_t (id int primary key, parent int, n tinyint, foreign key (parent) references s_t (id))");
        logins.sync("--mode=replace").exits(0);
        logins.source().execute("delete from t where id > 3");
        logins.sync("--mode=replace").exits(0);
        logins.source().execute("update t set n = 999 where id = 3", "delete from t where id = 1");

        logins.sync("--mode=replace", "--max-rejects=1").exits(0);

        assertThat(logins.landed("select id, parent from s_t order by 1")).containsExactly("2 3", "3 null");
    }

    @Test
    void aReplaceObeysForeignKeysWhetherOrNotTheLoginSeesThem() {
        Logins logins = Logins.fromPostgres("create table t (id int primary key)", "insert into t values (1), (2), (3)")
                .withNewWarehouse();
        logins.sync().exits(0);
        String parent = "foreign key (id) references " + logins.target().name() + ".s_t (id)";
        TestDatabase hidden = TestServer.mysql().newDatabase("hidden");
        hidden.execute(
                "create table notes (id int, " + parent + " on delete cascade)",
                "create table bills (id int, " + parent + ")",
                "insert into notes values (1), (2), (3)",
                "insert into bills values (2)");
        logins.source().execute("delete from t where id = 3");
        logins.sync().exits(0);
        assertThat(hidden.column("select id from notes order by 1")).containsExactly("1", "2");

        logins.source().execute("delete from t where id = 2");
        assertThat(logins.sync().exits(1).out()).contains("still refers to them");
        assertThat(logins.target().count("s_t")).isEqualTo(2);

        hidden.execute("drop table bills");
        logins.target()
                .execute(
                        "create table seen (id int, " + parent + " on delete set null)",
                        "insert into seen values (1), (2)");
        logins.sync().exits(0);
        assertThat(logins.landed("select id from seen order by 1")).containsExactly("null", "1");
        assertThat(hidden.column("select id from notes")).containsExactly("1");
    }
}
