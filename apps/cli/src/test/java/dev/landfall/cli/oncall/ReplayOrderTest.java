package dev.landfall.cli.oncall;

import static dev.landfall.cli.support.Exported.counts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Exported;
import dev.landfall.cli.support.Following;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** A replay undoes nothing that is newer than its reject. */
class ReplayOrderTest {
    @TempDir
    Path folder;

    private final Pair pair = Pair.fromPostgres(
            "create table t (id int primary key, n text, v int)", "insert into t values (1, '1', 1), (2, '2', 2)");

    private void sync(String... options) {
        pair.sync(Stream.concat(Stream.of("--type-map", "n=int", "--max-rejects", "9"), Stream.of(options))
                        .toArray(String[]::new))
                .exits(0);
    }

    private Exported mended() throws IOException {
        return Exported.of(pair, folder).mend(row -> row.put("n", "7"));
    }

    private List<@Nullable String> landed() {
        return pair.target().column("select id || '=' || n from ods.s_t order by id");
    }

    @Test
    void aLaterReplaceMakesARejectObsolete() throws IOException {
        pair.source().execute("insert into t values (3, 'bad', 3)");
        sync();
        Exported rejects = mended();
        pair.source().execute("delete from t where id = 3");
        sync();

        assertThat(counts(rejects.replay().exits(0))).containsExactly(0, 0, 1, 0);
        assertThat(landed()).containsExactly("1=1", "2=2");
    }

    @Test
    void amongThePollsOfOneRunOnlyAnOlderRowIsOverwritten() throws Exception {
        Exported rejects;
        try (Following following = new Following(pair, Map.of("cursor", "v", "type-map", "n=int"))) {
            following.poll();
            pair.source().execute("update t set n = 'bad', v = v + 10");
            following.poll();
            rejects = mended();
            rejects.replay().exits(4);
            assertThat(pair.target().column("select succeeded from _landfall.runs where source = 'rejects replay'"))
                    .containsExactly("f");
            // The value that the table still has, so only the cursor tells this version from the first.
            pair.source().execute("update t set n = '2', v = 20 where id = 2");
            following.poll();
            pair.source().execute("insert into t values (3, '3', 30)");
            following.poll();
        }

        assertThat(counts(rejects.replay().exits(0))).containsExactly(1, 0, 1, 0);
        assertThat(landed()).containsExactly("1=7", "2=2", "3=3");
    }

    @Test
    void aRowThatALaterLoadFoundEqualIsNotOverwritten() throws IOException {
        sync("--mode", "upsert");
        pair.source().execute("update t set n = 'bad'");
        sync("--mode", "upsert");
        Exported rejects = mended();
        pair.source().execute("update t set n = '2' where id = 2");
        sync("--mode", "upsert");

        assertThat(counts(rejects.replay().exits(0))).containsExactly(1, 0, 1, 0);
        assertThat(landed()).containsExactly("1=7", "2=2");
    }

    @Test
    void aUsersTableIsOverwrittenOnlyIfNothingWasLoadedSince() throws IOException {
        pair.target()
                .execute(
                        "create schema ods",
                        "create table ods.s_t (id int primary key, n int, v int)",
                        "insert into ods.s_t values (1, 0, 0), (2, 0, 0)");
        pair.source().execute("update t set n = 'bad'", "insert into t values (3, 'bad', 3)");
        sync("--mode", "upsert");
        Exported rejects = mended();
        assertThat(counts(rejects.replayText(rejects.lines().get(0).toString()).exits(0)))
                .containsExactly(1, 0, 0, 0);
        pair.source().execute("delete from t where id <> 2", "update t set n = '2'");
        sync("--mode", "upsert");
        pair.source().execute("delete from t");
        sync("--mode", "upsert");
        pair.onTarget("prune", "--older-than", "0").exits(0);

        Outcome outcome = rejects.replayText(
                        rejects.lines().get(1) + "\n" + rejects.lines().get(2))
                .exits(0);

        assertThat(counts(outcome)).containsExactly(1, 0, 1, 0);
        assertThat(landed()).containsExactly("1=7", "2=2", "3=7");
    }

    @Test
    void aKeylessRowThatOverlappingReadsRejectAgainLandsOnce() throws IOException {
        pair.source()
                .execute(
                        "alter table t drop constraint t_pkey",
                        "insert into t values (3, 'bad', null), (3, 'bad', null)");
        sync("--cursor", "v", "--mode", "append");
        Exported rejects = mended();
        sync("--cursor", "v", "--mode", "append");

        assertThat(counts(rejects.replayText(rejects.lines().get(0).toString()).exits(0)))
                .containsExactly(1, 0, 0, 0);
        pair.onTarget("prune", "--older-than", "0").exits(0);
        sync("--cursor", "v", "--mode", "append");

        assertThat(pair.rejects()).hasSize(1);
        assertThat(counts(rejects.replay().exits(0))).containsExactly(1, 1, 0, 0);
        assertThat(landed()).containsExactly("1=1", "2=2", "3=7", "3=7");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKeylessRowThatWasReplayedIsOpenAgainOnceItsTableHasLostIt(boolean dropped) throws IOException {
        pair.source().execute("alter table t drop constraint t_pkey", "insert into t values (3, 'bad', null)");
        sync("--cursor", "v", "--mode", "append");
        mended().replay().exits(0);

        if (dropped) {
            pair.target().execute("drop table ods.s_t");
        }
        sync("--cursor", "v", "--mode", dropped ? "append" : "replace");
        sync("--cursor", "v", "--mode", "append");

        assertThat(counts(mended().replay().exits(0))).containsExactly(1, 0, 0, 0);
        assertThat(landed()).containsExactly("1=1", "2=2", "3=7");
    }

    @Test
    void aRowStaysInItsSliceAndOutOfOnesReplacedSince() throws IOException {
        pair.source().execute("insert into t values (3, 'bad', 3), (4, 'bad', 4), (5, 'bad', 5)");
        sync("--replace-where", "v < 10");
        Exported rejects = mended();
        ((ObjectNode) rejects.lines().get(1).get("row")).put("v", 10);
        pair.source().execute("delete from t where id = 5");
        sync("--replace-where", "v = 5");

        assertThat(counts(rejects.replay().exits(3))).containsExactly(1, 0, 0, 2);
        assertThat(landed()).containsExactly("1=1", "2=2", "3=7");
    }

    @Test
    void aChangeThatOthersFollowedIsAppliedOnlyOnTheUsersWord() throws IOException {
        pair.source()
                .execute(
                        "drop table t",
                        "create table t (seq serial primary key, op text, id int, n text)",
                        "insert into t (op, id, n) values ('I', 1, '1'), ('I', 2, '2'), ('U', 1, 'bad'), ('?', 2, null), ('I', 3, 'bad')");
        sync("--cursor", "seq", "--operation-column", "op", "--key", "id");
        Exported rejects = mended().mend(row -> {
            if (row.has("op")) {
                row.put("op", "D");
            }
        });

        assertThat(counts(rejects.replay().exits(3))).containsExactly(1, 0, 0, 2);
        assertThat(landed()).containsExactly("1=1", "2=2", "3=7");
        assertThat(counts(rejects.replay("--assume-latest").exits(0))).containsExactly(2, 1, 0, 0);
        assertThat(landed()).containsExactly("1=7", "3=7");
    }
}
