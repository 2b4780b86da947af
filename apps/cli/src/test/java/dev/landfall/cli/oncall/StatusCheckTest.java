package dev.landfall.cli.oncall;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Following;
import dev.landfall.cli.support.Pair;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Run;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatusCheckTest {
    private final Pair pair = Pair.fromPostgres(
            "create table a (id int primary key, n text)",
            "create table b (id int primary key, n text)",
            "insert into a values (1, '1')");

    @Test
    void anEmptyLedgerFailsTheCheck() {
        assertThat(pair.causes()).containsExactly(" empty");
        assertThat(pair.causes("--table", "a")).containsExactly(" empty");
    }

    @Test
    void aTableIsStaleOnlyPastTheGivenAge() {
        pair.sync().exits(0);
        pair.target()
                .execute("update _landfall.tables set synced_at = now() - interval '27 h' where target_table = 's_b'");

        assertThat(pair.causes()).isEmpty();
        assertThat(pair.causes("--max-age", "28h")).isEmpty();
        assertThat(pair.causes("--max-age", "26h", "--table", "a")).isEmpty();
        assertThat(pair.onTarget("status", "--check", "--max-age", "26h")
                        .exits(5)
                        .out()
                        .lines())
                .containsExactly("ods.s_b is stale: last synced 27 h 0 min ago.");
        pair.onTarget("status", "--max-age", "26h").exits(2);
    }

    @Test
    void failedAndHeldTablesAreEachNamed() {
        pair.sync("--type-map", "n=int").exits(0);
        pair.source().execute("insert into a values (2, 'bad')", "alter table b add more int");
        pair.sync("--type-map", "n=int", "--on-schema-change", "approve").exits(1);

        assertThat(pair.causes()).containsExactly("ods.s_a failed", "ods.s_b held");
    }

    @Test
    void aFollowedTableThatOnlyRejectsIsNamedUntilARowLands() throws InterruptedException {
        try (Following following = new Following(pair, Map.of("table", "b", "cursor", "id", "type-map", "n=int"))) {
            following.poll();
            assertThat(pair.causes()).isEmpty();
            pair.source().execute("insert into b values (1, 'bad'), (2, 'bad')");
            following.poll();
            assertThat(pair.causes()).containsExactly("ods.s_b only-rejects");
            assertThat(pair.onTarget("status").out()).containsPattern("upsert by id +published +1 +0 +2 +2 ");

            pair.source().execute("insert into b values (3, '3')");
            following.poll();
            assertThat(pair.causes()).containsExactly("ods.s_b rejects");
        }
    }

    @Test
    void aTableThatIsFoundUpToDateAfterAFailureIsHealthy() {
        pair.sync("--table", "b").exits(0);
        pair.sync("--table", "b", "--post-sql", "select 1 / 0").exits(1);
        assertThat(pair.causes()).containsExactly("ods.s_b failed");

        try (ManagedTarget target = ManagedTarget.open(
                        Options.restore(Map.of("target", List.of(pair.target().url()))), 1);
                Run run = target.ledger().startRun("s")) {
            TablePath table = new TablePath("ods", "s_b");
            run.claim(List.of(table), Map.of());
            run.confirm(
                    table,
                    requireNonNull(target.ledger().table(table).published()).owner(),
                    null);
        }

        assertThat(pair.causes()).isEmpty();
    }

    @Test
    void aDroppedTableFailsTheCheckUntilItIsLeftOut() {
        Pair two = Pair.fromPostgres("create table a (id int); create table b (id int)");
        two.sync().exits(0);
        two.target().execute("drop table ods.s_b");

        assertThat(two.onTarget("status", "--check").exits(5).out()).contains("ods.s_b is no longer in the target");
        two.onTarget("status", "--check", "--exclude-table", "b").exits(0);
    }
}
