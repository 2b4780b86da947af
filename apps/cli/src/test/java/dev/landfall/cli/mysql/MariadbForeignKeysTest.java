package dev.landfall.cli.mysql;

import static dev.landfall.cli.mysql.Mariadb.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MariadbForeignKeysTest {
    private static Pair chain(String onDelete) {
        Pair pair = Mariadb.fromPostgres(
                "create table t (id int primary key, parent int, n int)",
                "insert into t values (1, null, 0), (2, 1, 0), (3, 2, 0), (4, null, 0)");
        pair.target()
                .execute("create table s_t (id int primary key, parent int references s_t (id) on delete " + onDelete
                        + ", n tinyint)");
        pair.sync("--mode", "replace").exits(0);
        return pair;
    }

    @ParameterizedTest
    @ValueSource(strings = {"cascade", "set null", "restrict"})
    void rowsWhoseParentLeavesAreRejects(String onDelete) {
        Pair pair = chain(onDelete);
        pair.source().execute("delete from t where id = 1");
        pair.sync("--mode", "replace").exits(3);
        assertThat(lines(pair.target(), "select id, parent from s_t order by 1"))
                .containsExactly("1 null", "2 1", "3 2", "4 null");
        assertThat(pair.sync("--mode", "replace", "--max-rejects", "2").exits(0).counts())
                .containsExactly(3L, 1L, 2L);
        assertThat(pair.target().column("select id from s_t")).containsExactly("4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cascade", "set null"})
    void aRejectedParentStaysForItsChildren(String onDelete) {
        Pair pair = chain(onDelete);
        pair.source().execute("update t set n = 999 where id < 3", "delete from t where id = 4");
        assertThat(pair.sync("--mode", "replace", "--max-rejects", "2").exits(0).counts())
                .containsExactly(3L, 1L, 2L);
        assertThat(lines(pair.target(), "select id, parent from s_t order by 1"))
                .containsExactly("1 null", "2 1", "3 2");
    }

    @Test
    void aCascadeThatComesRoundByRowsOutsideTheSliceFailsTheLoad() {
        Pair pair = chain("cascade");
        pair.source().execute("delete from t where id = 1");
        assertThat(pair.sync("--replace-where", "id <> 2", "--where", "id <> 2")
                        .exits(1)
                        .out())
                .contains("would cascade");
        assertThat(pair.target().count("s_t")).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRejectDoesNotCascadeIntoAHiddenTable(boolean hasProcess) {
        Pair pair = chain("restrict");
        TestDatabase target = pair.target();
        target.execute("grant all on %1$s.* to %1$s identified by 'secret'".formatted(target.name()));
        if (hasProcess) {
            target.execute("grant process on *.* to " + target.name());
        }
        TestDatabase hidden = TestServer.mariadb().newDatabase("hidden");
        hidden.execute(
                "create table notes (id int, foreign key (id) references " + target.name()
                        + ".s_t (id) on delete cascade)",
                "insert into notes values (4)");
        pair.source().execute("update t set n = 999 where id = 4");
        String url = "mariadb://%1$s:secret@%2$s:%3$s/%1$s".formatted(target.name(), target.host(), target.port());
        Outcome outcome = Outcome.of(
                        "sync", pair.source().url(), url, "--name", "s", "--mode", "replace", "--max-rejects", "1")
                .exits(hasProcess ? 1 : 0);
        assertThat(outcome.err().contains("cannot see")).isEqualTo(hasProcess);
        assertThat(hidden.count("notes")).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"primary key", "unique"})
    void aReplaceLeavesNoRowOfAHiddenTableWithoutItsParent(String index) {
        Pair pair =
                Mariadb.fromPostgres("create table t (id int, n int)", "insert into t values (1, 0), (2, 0), (3, 0)");
        TestDatabase target = pair.target();
        target.execute(
                "create table s_t (id int " + index + ", n tinyint)",
                "insert into s_t values (1, 0), (2, 0), (3, 0)",
                "grant all on %1$s.* to %1$s identified by 'secret'".formatted(target.name()));
        TestDatabase hidden = TestServer.mariadb().newDatabase("hidden");
        String parent = "id int references " + target.name() + ".s_t (id)";
        hidden.execute(
                "create table notes (" + parent + " on delete cascade)",
                "create table bills (" + parent + ")",
                "insert into notes values (1), (3)",
                "insert into bills values (2)");
        String[] replace = {
            "sync",
            pair.source().url(),
            target.url("mariadb", target.name(), "secret"),
            "--name=s",
            "--mode=replace",
            "--max-rejects=1"
        };
        pair.source().execute("delete from t where id = 3");
        Outcome.of(replace).exits(0);
        assertThat(hidden.column("select id from notes")).containsExactly("1");

        pair.source().execute("update t set n = 999 where id = 2");
        assertThat(Outcome.of(replace).exits(1).err()).contains("cannot see");
        pair.source().execute("delete from t where id = 2");
        assertThat(Outcome.of(replace).exits(1).err()).contains("still refers");
        assertThat(target.column("select id from s_t order by 1")).containsExactly("1", "2");
    }

    @Test
    void aForeignKeyToPartOfTheKeyRejectsNothingAndNamesTheRemediesWhenItBlocks() {
        Pair pair = Mariadb.fromPostgres(
                "create table t (a int, b int, primary key (a, b))", "insert into t values (1, 1), (1, 2), (2, 1)");
        pair.sync().exits(0);
        pair.target()
                .execute(
                        "create table child (a int, constraint part foreign key (a) references s_t (a))",
                        "insert into child values (2)");
        assertThat(pair.sync().exits(0).counts()).containsExactly(3L, 3L, 0L);
        pair.source().execute("delete from t where a = 2");
        assertThat(pair.sync().exits(1).out())
                .contains("child still refers", "make part ON DELETE CASCADE", "--mode upsert");
        assertThat(pair.target().count("s_t")).isEqualTo(3);
    }
}
