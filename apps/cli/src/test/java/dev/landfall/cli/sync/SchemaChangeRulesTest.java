package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SchemaChangeRulesTest {
    private final Pair pair =
            Pair.fromPostgres("create table t (id int primary key, n int); insert into t values (1, 1)");

    @BeforeEach
    void loadAndThenChangeTheSource() {
        pair.sync().exits(0);
        pair.source()
                .execute(
                        "alter table t alter n type bigint, add c text; insert into t values (2, 3000000000, null), (3, 3, 'new')");
    }

    private Outcome sync(String rule, String... more) {
        return pair.sync(Stream.concat(Stream.of("--on-schema-change", rule), Stream.of(more))
                .toArray(String[]::new));
    }

    private List<JsonNode> changes(String status) {
        return pair.onTarget("changes", "list", "--json")
                .exits(0)
                .json()
                .get("changes")
                .valueStream()
                .filter(change -> change.get("status").asString().equals(status))
                .toList();
    }

    @Test
    void keepLeavesTheTableAloneAndRejectsWhatDoesNotFit() {
        Outcome outcome = sync("keep", "--max-rejects", "2").exits(0);

        assertThat(outcome.counts()).containsExactly(3L, 1L, 2L);
        assertThat(outcome.table().get("ddl")).isEmpty();
        assertThat(pair.rejects()
                        .valueStream()
                        .map(reject -> reject.get("column").asString()))
                .containsExactly("n", "c");
    }

    @Test
    void theListOfChangesSpellsOutATablesCreationOnlyIfTheTableIsNamed() {
        sync("evolve").exits(0);

        assertThat(pair.onTarget("changes", "list").exits(0).out())
                .contains("created  ods.s_t", "ADD COLUMN \"c\"")
                .doesNotContain("CREATE TABLE");
        assertThat(pair.onTarget("changes", "list", "--table", "s_t").exits(0).out())
                .contains("CREATE TABLE", "ADD COLUMN \"c\"");
    }

    @Test
    void failStopsAndNamesEachChange() {
        assertThat(sync("fail").exits(1).err()).contains("n needs int64", "c is new");
        assertThat(pair.target().count("ods.s_t")).isEqualTo(1);

        sync("evolve").exits(0);
        sync("fail").exits(0);
        pair.source().execute("alter table t drop c");
        assertThat(sync("fail").exits(1).err()).contains("c is gone");
    }

    @Test
    void approveHoldsOneTableUntilItsChangesAreApproved() {
        pair.source().execute("create table u as select 1 as id");

        sync("approve").exits(1);
        Outcome again = sync("approve").exits(1);

        assertThat(again.json()
                        .get("tables")
                        .valueStream()
                        .map(table -> table.get("status").asString()))
                .containsExactly("held", "done");
        assertThat(pair.onTarget("status").out()).containsPattern("ods.s_t .* held");
        assertThat(changes("pending")).hasSize(2);
        assertThat(pair.target().count("ods.s_t")).isEqualTo(1);

        pair.onTarget("changes", "approve", "--table", "t").exits(0);
        sync("approve").exits(0);

        pair.assertEqual("t", "id, n, c");
        assertThat(changes("approved")).isEmpty();
        assertThat(changes("applied"))
                .anyMatch(change -> change.get("ddl").asString().contains("ADD COLUMN \"c\""));
    }

    @Test
    void aSkippedColumnIsLeftOutForAsLongAsItIsNotApproved() {
        sync("approve").exits(1);
        String widen = changes("pending").get(0).get("id").asString();
        String add = changes("pending").get(1).get("id").asString();
        pair.onTarget("changes", "skip", add).exits(0);
        sync("approve").exits(1);
        pair.onTarget("changes", "approve", widen).exits(0);

        sync("approve").exits(0);
        assertThat(sync("approve").exits(0).table().get("ddl")).isEmpty();
        pair.assertEqual("t", "id, n");

        pair.onTarget("changes", "approve", add).exits(0);
        sync("approve").exits(0);
        pair.assertEqual("t", "id, n, c");
        pair.onTarget("changes", "skip", add).exits(2);
    }
}
