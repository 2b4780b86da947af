package dev.landfall.cli.mysql;

import static dev.landfall.cli.mysql.Mariadb.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MariadbModesTest {
    private static final String MANY = "create table t as select g as id, 'old' as v from generate_series(1, 6000) g";
    private static final String KEYED = "alter table t add primary key (id)";

    @Test
    void aReplaceKeepsViewsIndexesAndTriggers() {
        Pair pair = Mariadb.fromPostgres(MANY, KEYED);
        pair.sync("--splits", "3").exits(0);
        pair.target().execute("create view seen as select v from s_t", "create index by_run on s_t (_run_id)");
        pair.source().execute("update t set v = 'new'");
        pair.sync("--splits", "3").exits(0);
        assertThat(pair.target().count("seen where v = 'new'")).isEqualTo(6000);
        assertThat(Mariadb.definition(pair.target(), "s_t")).contains("by_run");
        Outcome.of(pair.arguments("verify")).exits(0);

        pair.target().execute("create trigger loud before insert on s_t for each row set new.v = upper(new.v)");
        pair.sync().exits(0);
        assertThat(pair.target().count("seen where v = 'NEW'")).isEqualTo(6000);
        Outcome.of(pair.arguments("verify")).exits(5);
        assertThat(pair.onTarget("status").exits(0).out()).contains("s_t");
        assertThat(pair.onTarget("query", "select count(*) from s_t").exits(0).out())
                .contains("6000");
        Mariadb.assertNothingLeftBehind(pair);
    }

    @Test
    void anOldSnapshotKeepsSeeingTheOldRows() throws SQLException {
        Pair pair = Mariadb.fromPostgres(MANY, KEYED);
        pair.sync().exits(0);
        pair.source().execute("update t set v = 'new'");
        try (Connection reader = pair.target().connect();
                Statement statement = reader.createStatement()) {
            statement.execute("start transaction with consistent snapshot");
            pair.sync().exits(0);
            try (ResultSet row = statement.executeQuery("select count(*) from s_t where v = 'old'")) {
                row.next();
                assertThat(row.getInt(1)).isEqualTo(6000);
            }
        }
        assertThat(pair.target().count("s_t where v = 'new'")).isEqualTo(6000);
    }

    @Test
    void aSliceIsSwappedAndARowOutsideItIsRejected() {
        Pair pair = Mariadb.fromPostgres(
                "create table t (id int primary key, d int)", "insert into t values (1, 1), (2, 2)");
        pair.sync().exits(0);
        pair.source().execute("delete from t", "insert into t values (3, 2), (4, 9)");
        pair.sync("--replace-where", "d = 2", "--where", "true").exits(3);
        assertThat(lines(pair.target(), "select id from s_t order by 1")).containsExactly("1", "2");
        assertThat(pair.sync("--replace-where", "d = 2", "--where", "true", "--max-rejects", "1")
                        .exits(0)
                        .counts())
                .containsExactly(2L, 1L, 1L);
        assertThat(lines(pair.target(), "select id from s_t order by 1")).containsExactly("1", "3");
        assertThat(pair.rejects()).hasSize(1);
        Mariadb.assertNothingLeftBehind(pair);
    }

    @Test
    void anUpsertTouchesOnlyRowsThatDiffer() {
        Pair pair = Mariadb.fromPostgres(
                "create table t (id text primary key, v text)",
                "insert into t values ('a', 'x'), ('a ', 'x'), ('A', 'x')");
        pair.sync("--mode", "upsert").exits(0);
        pair.source().execute("update t set v = 'X' where id = 'A'", "insert into t values ('b', null)");
        pair.sync("--mode", "upsert").exits(0);
        assertThat(lines(pair.target(), "select id, v, _run_id from s_t order by 1"))
                .containsExactly("A X 2", "a x 1", "a  x 1", "b null 2");
    }

    @Test
    void anAppendByCursorAddsNoRowTwiceEvenAsAColumnIsAdded() {
        Pair pair = Mariadb.fromPostgres(
                "create table t (at int, v text)", "insert into t values (1, 'a'), (2, 'b'), (2, 'b'), (null, 'n')");
        String[] options = {"--mode", "append", "--cursor", "at"};
        pair.sync(options).exits(0);
        pair.source().execute("insert into t values (2, 'b'), (3, 'c')");
        pair.sync(options).exits(0);
        assertThat(pair.target().column("select v from s_t order by 1")).containsExactly("a", "b", "b", "b", "c", "n");
        pair.source()
                .execute(
                        "alter table t add w int default 7",
                        "delete from t where ctid = (select min(ctid) from t where at = 2)");
        pair.sync(options).exits(0);
        assertThat(lines(pair.target(), "select v, w from s_t order by 1, 2"))
                .containsExactly("a 7", "b null", "b 7", "b 7", "c 7", "n 7");
    }

    @Test
    void aChangeTableIsAppliedInOrder() {
        Pair pair = Mariadb.fromPostgres(
                "create table t (n serial primary key, op text, id int, v text)",
                "insert into t (op, id, v) values ('I', 1, 'a'), ('I', 2, 'b'), ('U', 1, 'c')");
        String[] options = {"--cursor", "n", "--operation-column", "op", "--key", "id"};
        pair.sync(options).exits(0);
        pair.source()
                .execute(
                        "insert into t (op, id, v) values ('D', 2, null), ('D', 1, null), ('I', 1, 'd'), ('I', 3, 'e')");
        pair.sync(options).exits(0);
        assertThat(lines(pair.target(), "select id, v from s_t order by 1")).containsExactly("1 d", "3 e");
    }

    @Test
    void aFailingStatementUndoesTheLoadAndTheTableThatItCreated() {
        Pair pair = Mariadb.fromPostgres("create table t (id int primary key)", "insert into t values (1)");
        pair.sync("--post-sql", "delete from absent").exits(2);
        assertThat(pair.target().column("show tables like 's_t'")).isEmpty();
        pair.sync("--post-sql", "insert into @table (id) values (9)").exits(0);
        pair.sync("--pre-sql", "delete from @table", "--post-sql", "delete from absent")
                .exits(2);
        assertThat(pair.target().column("select id from s_t order by 1")).containsExactly("1", "9");
        Mariadb.assertNothingLeftBehind(pair);
    }

    @Test
    void wideningKeepsWhatTheUserGaveAColumnAndIsLogged() {
        Pair pair = Mariadb.fromMariadb(
                "create table t (id int primary key, n tinyint, e enum('a'), v varchar(3))",
                "insert into t values (1, 1, 'a', 'x')");
        pair.sync("--mode", "upsert").exits(0);
        pair.target()
                .execute(
                        "alter table s_t modify v varchar(3) collate latin1_bin not null default 'it' comment 'it''s NOT NULL'");
        pair.source()
                .execute(
                        "alter table t modify n smallint comment 'wider', modify e enum('b', 'a'), modify v varchar(9), add w date",
                        "insert into t values (2, 999, 'b', 'longer', '2020-01-02')");
        pair.sync("--mode", "upsert").exits(0);
        pair.sync("--mode", "upsert", "--on-schema-change", "fail").exits(0);
        assertThat(lines(pair.target(), "select n, e, v, w from s_t order by id"))
                .containsExactly("1 a x null", "999 b longer 2020-01-02");
        assertThat(Mariadb.definition(pair.target(), "s_t"))
                .contains(
                        "varchar(9) CHARACTER SET latin1 COLLATE latin1_bin NOT NULL DEFAULT 'it' COMMENT 'it''s NOT NULL'",
                        "COMMENT 'wider'");
        assertThat(pair.target().count("_landfall_schema_changes where ddl like 'ALTER%'"))
                .isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"do 1", "create trigger same before insert on s_t for each row set new.id = new.id"})
    void aNewKeyThatTheOldRowsDoNotFitIsFollowed(String attachment) {
        Pair pair = Mariadb.fromPostgres(
                "create table t (id int primary key, code text)", "insert into t values (1, 'a'), (2, 'a')");
        pair.sync().exits(0);
        pair.target().execute(attachment);
        pair.source()
                .execute(
                        "alter table t drop constraint t_pkey, alter id drop not null",
                        "update t set id = null, code = 'b' where id = 2",
                        "alter table t add primary key (code)");
        pair.sync().exits(0);
        assertThat(lines(pair.target(), "select id, code from s_t order by 2")).containsExactly("1 a", "null b");
        assertThat(Mariadb.definition(pair.target(), "s_t")).contains("PRIMARY KEY (`code`");
    }

    @Test
    void aLoginWithRightsOnOneDatabaseReplacesWithoutCascadingIntoTablesThatItCannotSee() {
        Pair pair = Mariadb.fromPostgres(MANY, KEYED);
        TestDatabase target = pair.target();
        target.execute("grant all on %1$s.* to %1$s identified by 'secret'".formatted(target.name()));
        String url = "mysql://%1$s:secret@%2$s:%3$s/%1$s".formatted(target.name(), target.host(), target.port());
        Outcome.of("sync", pair.source().url(), url, "--name", "s").exits(0);
        TestDatabase hidden = TestServer.mariadb().newDatabase("hidden");
        hidden.execute(
                "create table notes (id int, foreign key (id) references " + target.name()
                        + ".s_t (id) on delete cascade)",
                "insert into notes values (1)");
        pair.source().execute("delete from t where id > 5500");
        Outcome.of("sync", pair.source().url(), url, "--name", "s").exits(0);
        assertThat(target.count("s_t")).isEqualTo(5500);
        assertThat(hidden.count("notes")).isEqualTo(1);
    }

    @Test
    void theLedgerHasTheColumnsThatItHasInPostgres() {
        Pair postgres = Pair.fromPostgres("create table t (id int)");
        Pair mariadb = Mariadb.fromPostgres("create table t (id int)");
        postgres.sync().exits(0);
        mariadb.sync().exits(0);
        String columns =
                "select replace(table_name, '_landfall_', ''), column_name from information_schema.columns where table_schema = ";
        // Only PostgreSQL's views follow a column that is renamed.
        assertThat(lines(mariadb.target(), columns + "database()"))
                .containsAll(lines(postgres.target(), columns + "'_landfall' and table_name <> 'view_bindings'"));
    }
}
