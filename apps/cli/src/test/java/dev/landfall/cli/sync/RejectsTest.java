package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.connector.row.RowLimit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class RejectsTest {
    private static Pair withNul() {
        return Pair.fromMariadb(
                "create table t (id int primary key, v text)",
                "insert into t values (1, 'x'), (2, concat('a', char(0), 'b')), (3, 'y'), (4, 'z')");
    }

    @Test
    void aDirtyRowIsStoredWholeAndTheOthersLand() {
        Pair pair = withNul();

        assertThat(pair.sync("--max-rejects", "1").exits(0).counts()).containsExactly(4L, 3L, 1L);

        assertThat(pair.target().column("select id from ods.s_t order by 1")).containsExactly("1", "3", "4");
        JsonNode reject = pair.rejects().get(0);
        assertThat(reject.get("row").get("v").asString()).isEqualTo("a\0b");
        assertThat(reject.get("position").asString()).isEqualTo("id=2 (split 1, row 2)");
        assertThat(reject.get("column").asString()).isEqualTo("v");
        assertThat(pair.onTarget("rejects", "list", "--table", "t").exits(0).out())
                .contains("v: The text has a NUL character", "\"v\":\"a\\u0000b\"");
    }

    @Test
    void aPercentageIsOfTheRowsRead() {
        withNul().sync("--max-rejects", "25%").exits(0);
        withNul().sync("--max-rejects", "24.9%").exits(3);
    }

    @Test
    void pastTheLimitOneTableKeepsItsOldRowsWhileTheOthersGoOn() {
        Pair pair = Pair.fromMariadb(
                "create table bad (id int primary key, v text)",
                "create table good (id int primary key)",
                "insert into bad values (0, 'old')");
        pair.sync().exits(0);
        pair.source()
                .execute(
                        "insert into bad select seq, if(seq % 10 = 0, char(0), 'fine') from seq_1_to_1000",
                        "insert into good values (1)");

        Outcome outcome = Outcome.of(pair.arguments("sync", "--splits", "4")).exits(3);

        assertThat(pair.target().column("select v from ods.s_bad")).containsExactly("old");
        pair.assertEqual("good", "id");
        assertThat(pair.rejects()).hasSize(100);
        assertThat(pair.stagingTables()).isZero();
        assertThat(outcome.out())
                .contains(" --table bad --name s --splits 4")
                .doesNotContain(pair.source().password());
        assertThat(pair.onTarget("status").exits(0).out()).containsPattern("ods.s_bad .* failed");
        assertThat(Outcome.of(pair.arguments("sync", "--table", "bad")).exits(3).out())
                .as("with no other table, the command to run again is the same")
                .doesNotContain("landfall sync");

        pair.source().execute("update bad set v = 'mended' where id % 10 = 0");
        pair.sync("--table", "bad").exits(0);
        pair.assertEqual("bad", "id, v");
        assertThat(pair.rejects()).isEmpty();
    }

    @Test
    void aTableOfNothingButDirtyRowsIsNotReadToItsEnd() {
        Pair pair = Pair.fromMariadb(
                "set sql_mode = ''",
                "create table t (id int primary key, d date)",
                "insert into t select seq, '2020-00-01' from seq_1_to_60000");

        List<Long> counts = pair.sync("--splits", "3").exits(3).counts();

        assertThat(counts.get(2)).isBetween((long) RowLimit.GATHERED, 20_000L);
        assertThat(pair.target().count("_landfall.rejects")).isEqualTo(counts.get(2));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void whicheverRowsAreDirtyEachIsEitherWrittenOrRejectedOnce(int seed) {
        String dirty = "crc32(concat(" + seed + ", seq div " + seed + ")) % 300 = 0 or seq in (1, 30000)";
        Pair pair = Pair.fromMariadb(
                "create table t (id int primary key, v text)",
                "insert into t select seq, concat(repeat('x', 200), if(" + dirty
                        + ", char(0), '')) from seq_1_to_30000");

        pair.sync("--max-rejects", "5%", "--splits", Integer.toString(seed)).exits(0);

        assertThat(pair.target().column("select id from ods.s_t order by 1"))
                .isEqualTo(pair.source().column("select id from t where length(v) = 200 order by 1"));
        assertThat(pair.rejects()
                        .valueStream()
                        .map(reject -> reject.get("row").get("id").asString()))
                .containsExactlyElementsOf(pair.source().column("select id from t where length(v) > 200 order by 1"));
    }

    @Test
    void aUsersCheckRejectsJustTheRowsThatBreakIt() {
        Pair pair = Pair.fromPostgres("create table t (id int primary key)");
        pair.sync().exits(0);
        pair.target().execute("alter table ods.s_t add constraint picky check (id not in (2, 5))");
        pair.source().execute("insert into t select generate_series(1, 6)");

        assertThat(pair.sync("--max-rejects", "2").exits(0).counts()).containsExactly(6L, 4L, 2L);

        assertThat(pair.target().column("select id from ods.s_t order by 1")).containsExactly("1", "3", "4", "6");
        assertThat(pair.rejects())
                .allMatch(reject -> reject.get("reason").asString().contains("picky"));
    }

    @Test
    void aChosenKeyThatIsRepeatedOrMissingMakesRejects() {
        Pair pair = Pair.fromPostgres(
                "create table t (k int, v text); insert into t values (1, 'a'), (1, 'b'), (null, 'c'), (2, 'd')");

        pair.sync("--key", "k", "--max-rejects", "1").exits(3);
        assertThat(pair.target().count("pg_tables where schemaname = 'ods'")).isZero();
        assertThat(pair.sync("--key", "k", "--max-rejects", "2").exits(0).counts())
                .containsExactly(4L, 2L, 2L);

        assertThat(pair.target().column("select v from ods.s_t order by 1")).containsExactly("a", "d");
        assertThat(pair.rejects()
                        .valueStream()
                        .map(reject -> reject.get("column").asString()))
                .containsExactly("k", "k");
    }
}
