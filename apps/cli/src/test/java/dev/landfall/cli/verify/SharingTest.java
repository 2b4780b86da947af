package dev.landfall.cli.verify;

import static dev.landfall.cli.verify.Checks.counts;
import static dev.landfall.cli.verify.Checks.examples;
import static dev.landfall.cli.verify.Checks.numbered;
import static dev.landfall.cli.verify.Checks.verify;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.FileDatabase;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables that hold more than one job's rows, and sources that are more than one table. */
class SharingTest {
    @Test
    void theLastSliceIsComparedAndNoSliceIsRepaired() {
        Pair pair = numbered(6);
        pair.sync("--replace-where", "n <= 3").exits(0);
        pair.sync("--replace-where", "n > 3").exits(0);
        pair.source().execute("delete from t where id = 1");
        assertThat(verify(pair).exits(0).out()).contains("Only the slice", "n > 3");

        pair.source().execute("delete from t where id = 5");

        Outcome outcome = verify(pair, "--repair").exits(5);
        assertThat(examples(outcome)).containsExactly("extra id=5");
        assertThat(outcome.out()).contains("Sync the slice again");
        assertThat(pair.target().count("ods.s_t")).isEqualTo(6);
    }

    @ParameterizedTest
    @CsvSource({"upsert, v2", "append, other"})
    void aRepairLeavesAUsersOwnRowsAlone(String mode, String second) {
        Pair pair = numbered(3);
        pair.target()
                .execute(
                        "create table mine (id int primary key, v text, n int)",
                        "insert into mine values (9, 'mine', 9)");
        pair.sync("--target-table", "public.mine", "--mode", mode).exits(0);
        assertThat(counts(verify(pair).exits(0))).isEqualTo("unclaimed 1");
        pair.target().execute("delete from mine where id = 1", "update mine set v = 'other' where id = 2");

        verify(pair, "--repair").exits(mode.equals("upsert") ? 0 : 5);

        assertThat(pair.target().column("select v from mine order by id")).containsExactly("v1", second, "v3", "mine");
    }

    @Test
    void anotherJobsRowsAreNotDeletedUntilTheTableHasBeenReplaced() {
        Pair pair = numbered(6);
        String[] owner = {"--mode", "upsert", "--where", "id <= 3"};
        pair.sync(owner).exits(0);
        pair.sync("--mode", "append", "--where", "id = 6").exits(0);
        pair.sync(owner).exits(0);

        assertThat(counts(verify(pair, "--repair").exits(0))).isEqualTo("unclaimed 1");
        assertThat(pair.target().count("ods.s_t")).isEqualTo(4);

        pair.sync("--mode", "replace", "--where", "id <= 3").exits(0);
        pair.sync(owner).exits(0);
        pair.source().execute("delete from t where id = 1");
        assertThat(examples(verify(pair).exits(5))).containsExactly("extra id=1");
    }

    @Test
    void aChangeTableIsNotComparedAndThatIsNoSuccess() {
        Pair pair = Pair.fromPostgres(
                "create table t (seq int primary key, op text, id int)", "insert into t values (1, 'I', 1)");
        pair.sync("--cursor", "seq", "--operation-column", "op", "--key", "id").exits(0);

        assertThat(verify(pair, "--repair").exits(2).out()).contains("change table");
    }

    @Test
    void aQueryIsReadAgainEvenWhereATableHasItsName() {
        Pair pair = numbered(4);
        pair.sync("--query", "select id * 10 as id, v from t where n > 1", "--target-table", "ods.t", "--key", "id")
                .exits(0);
        verify(pair).exits(0);
        pair.source().execute("delete from t where id = 2");

        assertThat(examples(verify(pair, "--target-table", "ods.t").exits(5))).containsExactly("extra id=20");
        verify(pair, "--repair").exits(0);
        assertThat(pair.target().column("select id from ods.t order by 1")).containsExactly("30", "40");
    }

    @Test
    void shardsAreMergedAsTheyWereAndOnlyAllOfThemAreTheSource() {
        Pair pair = Pair.fromMariadb(
                "create table o_1 (id int primary key)",
                "create table o_2 like o_1",
                "create table o_old like o_1",
                "insert into o_1 values (1)",
                "insert into o_2 values (1), (2)",
                "insert into o_old values (7)");
        TestDatabase shard = TestServer.mariadb().newDatabase("shard");
        shard.execute("create table o_3 (id int primary key)", "insert into o_3 values (3)");
        pair.sync("--merge", "o=o_*", "--exclude-table", "o_old", "--shard", shard.url())
                .exits(0);
        verify(pair, "--repair").exits(2);
        assertThat(verify(pair, "--shard", shard.url())
                        .exits(0)
                        .table()
                        .get("sourceRows")
                        .asInt())
                .isEqualTo(4);
        shard.execute("update o_3 set id = 4");

        assertThat(counts(verify(pair, "--shard", shard.url()).exits(5))).isEqualTo("missing 1, extra 1");
        verify(pair, "--shard", shard.url(), "--repair").exits(0);
        assertThat(pair.target().column("select id from ods.s_o order by 1")).containsExactly("1", "1", "2", "4");
    }

    @Test
    void aSourceWithItsOwnDriverIsCompared(@TempDir Path folder) {
        FileDatabase source = FileDatabase.sqlite(
                folder.resolve("s.db"),
                "create table t (id integer primary key, v text, r real)",
                "insert into t values (1, 'a', 0.1), (2, 'b', null)");
        TestDatabase target = TestServer.postgres().newDatabase("warehouse");
        source.sync(target).exits(0);
        source.execute("update t set v = 'c' where id = 2");

        assertThat(examples(Outcome.of("verify", source.url(), target.url(), "--driver", source.jar(), "--json")
                        .exits(5)))
                .containsExactly("different id=2 [v]");
    }
}
