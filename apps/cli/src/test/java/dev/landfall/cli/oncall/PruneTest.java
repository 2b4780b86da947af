package dev.landfall.cli.oncall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Gate;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class PruneTest {
    private static final String[] UPSERT = {"--cursor", "id", "--type-map", "n=int", "--max-rejects", "9"};

    private final Pair pair = Pair.fromPostgres(
            "create table t (id int primary key, n text)", "insert into t values (1, '1'), (2, 'bad')");

    /** The runs, loads, rejects and staging tables removed; a dry run must foretell them. */
    private List<Integer> prune(String... options) {
        List<String> words = new ArrayList<>(List.of("prune", "--json"));
        words.addAll(List.of(options));
        ObjectNode foretold = (ObjectNode) pair.onTarget(
                        Stream.concat(words.stream(), Stream.of("--dry-run")).toArray(String[]::new))
                .exits(0)
                .json();
        JsonNode done = pair.onTarget(words.toArray(String[]::new)).exits(0).json();
        assertThat(done).isEqualTo(foretold.put("dryRun", false));
        return Stream.of("runs", "loads", "rejects", "stagingTables")
                .map(count -> done.get(count).asInt())
                .toList();
    }

    @Test
    void historyGoesAndThePresentStateStays() {
        assertThat(prune("--older-than", "0")).containsExactly(0, 0, 0, 0);
        pair.sync(UPSERT).exits(0);
        for (int id = 3; id < 8; id++) {
            pair.source().execute("insert into t values (" + id + ", '1')");
            pair.sync(UPSERT).exits(0);
        }
        pair.source().execute("insert into t values (8, 'bad')");
        pair.sync("--cursor", "id", "--type-map", "n=int").exits(3);
        String status = pair.onTarget("status").out();

        assertThat(prune("--older-than", "1h")).containsExactly(0, 0, 0, 0);
        assertThat(prune("--older-than", "0").get(1)).isEqualTo(4);
        assertThat(pair.onTarget("status").out()).isEqualTo(status);
        assertThat(pair.rejects()).hasSize(2);

        assertThat(prune("--older-than", "0", "--rejects").subList(1, 3)).containsExactly(1, 2);
        assertThat(pair.target().column("select id from _landfall.runs order by 1"))
                .as("the model's, the published and the latest")
                .containsExactly("1", "6", "7");
        assertThat(pair.sync(UPSERT).exits(0).counts().get(0))
                .as("the rows read by the cursor")
                .isLessThan(4);
    }

    @Test
    void settledRejectsGoInManyBatches() {
        pair.source().execute("insert into t select generate_series(3, 2501), 'bad'");
        pair.sync("--type-map", "n=int", "--max-rejects", "100%").exits(0);
        pair.source().execute("delete from t where id > 2");
        pair.sync("--type-map", "n=int", "--max-rejects", "100%").exits(0);

        assertThat(prune("--older-than", "0")).containsExactly(0, 1, 2500, 0);
        assertThat(pair.target().count("_landfall.rejects")).isOne();
    }

    @Test
    void aStagingTableGoesOnlyOnceItsRunIsDead() throws Exception {
        pair.sync(UPSERT).exits(0);
        try (Gate gate = Gate.atPublishing(pair.target(), "s_t")) {
            FutureTask<Outcome> sync = new FutureTask<>(
                    () -> pair.sync("--cursor", "id", "--type-map", "n=int", "--max-rejects", "9", "--retries", "0"));
            new Thread(sync).start();
            gate.awaitChangeBatch();
            assertThat(prune("--older-than", "0")).containsExactly(0, 0, 0, 0);
            pair.onTarget("status", "--check").exits(0);
            pair.target()
                    .execute(
                            "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and wait_event = 'advisory'");
            sync.get().exits(1);
        }
        assertThat(pair.onTarget("status", "--check").exits(5).out()).contains("ods.s_t was interrupted");

        assertThat(prune("--older-than", "1h").get(3)).isZero();
        assertThat(pair.stagingTables()).isOne();
        assertThat(prune("--older-than", "0").get(3)).isOne();

        assertThat(pair.stagingTables()).isZero();
        assertThat(pair.onTarget("status", "--check").exits(5).out()).contains("was interrupted");
        pair.sync(UPSERT).exits(0);
        pair.onTarget("status", "--check").exits(0);
    }

    @Test
    void aSharedTableStillKnowsEveryJobThatWroteIt() {
        for (String slice : List.of("id = 1", "id = 1", "id = 2")) {
            pair.sync("--replace-where", slice).exits(0);
        }

        assertThat(prune("--older-than", "0").get(1)).isOne();
        assertThat(pair.target().column("select replaced from _landfall.loads order by id"))
                .containsExactly("id = 1", "id = 2");
    }

    @Test
    void aTableThatASlipNamedIsForgotten() {
        pair.sync().exits(0);
        pair.sync("--target-table", "ods.slip", "--where", "nope").exits(2);
        prune("--older-than", "1h");
        assertThat(pair.onTarget("status", "--check").exits(5).out()).contains("ods.slip", "landfall prune");

        prune("--older-than", "0");

        pair.onTarget("status", "--check").exits(0);
        pair.sync("--target-table", "ods.slip").exits(0);
    }
}
