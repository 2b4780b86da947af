package dev.landfall.cli.oncall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Following;
import dev.landfall.cli.support.Gate;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code status --check} says of a sync that follows by a cursor, and of one that ends. */
class FollowCheckTest {
    private final Pair pair =
            Pair.fromPostgres("create table t (id int primary key, n text)", "insert into t values (1, '1'), (2, '2')");

    @Test
    void aFollowThatHasStoppedIsNamedUntilASyncThatEndsTakesItsPlace() throws InterruptedException {
        try (Following following = new Following(pair, Map.of("cursor", "id"))) {
            following.poll();
            assertThat(pair.causes()).isEmpty();
        }
        assertThat(pair.causes()).containsExactly("ods.s_t stopped");

        pair.sync("--cursor", "id").exits(0);
        assertThat(pair.causes()).isEmpty();
    }

    @Test
    void aSourceThatRefusesTheFollowIsNamedWithItsError() throws InterruptedException {
        String user = "follower_" + Long.toHexString(System.nanoTime());
        pair.source().execute("create role " + user + " login password 'follows'", "grant select on t to " + user);
        try (Following following = new Following(
                pair, Map.of("cursor", "id", "source", pair.source().url("postgresql", user, "follows")))) {
            following.poll();
            pair.source()
                    .execute(
                            "alter role " + user + " nologin",
                            "select pg_terminate_backend(pid) from pg_stat_activity where usename = '" + user + "'");
            following.poll();
            following.poll();

            assertThat(pair.causes()).containsExactly("ods.s_t trouble");
            assertThat(pair.onTarget("status").out()).contains("not permitted to log in");

            pair.source().execute("alter role " + user + " login");
            following.poll();
            assertThat(pair.causes()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void rejectsFailTheCheckUnlessALimitAllowedThem(boolean limited) throws InterruptedException {
        Map<String, String> options = new HashMap<>(Map.of("cursor", "id", "type-map", "n=int"));
        options.putAll(limited ? Map.of("max-rejects", "5") : Map.of());
        pair.source().execute("insert into t values (3, 'bad'), (4, '4')");
        try (Following following = new Following(pair, options)) {
            following.poll();

            assertThat(pair.causes()).isEqualTo(limited ? List.of() : List.of("ods.s_t rejects"));
            assertThat(pair.causes("--max-rejects", "1")).isEmpty();
            assertThat(pair.onTarget("status").out())
                    .contains("1 row is missing as a reject", "id=3, column `n`, value `bad`");
        }
    }

    @Test
    void aTableThatSomeoneHasEmptiedIsNamedButNotOneWhoseSourceIsEmpty() {
        pair.sync().exits(0);
        pair.target().execute("truncate ods.s_t");
        assertThat(pair.causes()).containsExactly("ods.s_t emptied");

        pair.source().execute("truncate t");
        pair.sync().exits(0);
        assertThat(pair.causes()).isEmpty();
    }

    @Test
    void aTableThatIsEmptiedWhileItsNewRowsAreReadIsFilledAgain() throws Exception {
        pair.sync("--cursor", "id", "--look-back", "0").exits(0);
        pair.source().execute("insert into t values (3, '3')");

        CompletableFuture<Outcome> sync;
        try (Gate gate = Gate.atSplit(pair.target(), 1)) {
            sync = CompletableFuture.supplyAsync(() -> pair.sync("--cursor", "id", "--look-back", "0"));
            gate.awaitChangeBatch();
            pair.target().execute("truncate ods.s_t");
        }

        assertThat(sync.get().exits(0).err()).contains("was emptied while");
        pair.assertEqual("t", "id, n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"upsert", "append"})
    void aCursorFillsAColumnThatWasDroppedInTheTarget(String mode) throws InterruptedException {
        try (Following following = new Following(pair, Map.of("cursor", "id", "mode", mode))) {
            following.poll();
            following.poll();
            pair.target().execute("alter table ods.s_t drop column n");
            assertThat(pair.causes()).containsExactly("ods.s_t column-dropped");
            following.poll();
            pair.assertEqual("t", "id, n");
        }
        pair.target().execute("alter table ods.s_t drop column n");
        pair.sync("--cursor", "id", "--mode", mode).exits(0);
        pair.assertEqual("t", "id, n");
        assertThat(pair.causes()).isEmpty();
    }

    @Test
    void aColumnThatTheJobWasToldNotToAddIsNotTakenForDropped() {
        pair.sync().exits(0);
        pair.source().execute("alter table t add more int");
        pair.sync("--on-schema-change", "keep").exits(0);
        assertThat(pair.causes()).isEmpty();
    }

    @Test
    void aChangeTableCannotRefillAnEmptiedTableButItsDeletesMayEmptyIt() {
        Pair changes = Pair.fromPostgres(
                "create table c (seq int primary key, op text, id int)",
                "insert into c values (1, 'I', 1), (2, 'D', 1)");
        String[] job = {"--cursor", "seq", "--operation-column", "op", "--key", "id"};
        changes.sync(job).exits(0);
        assertThat(changes.causes()).isEmpty();
        changes.source().execute("insert into c values (3, 'I', 2)");
        changes.sync(job).exits(0);
        changes.target().execute("truncate ods.s_c");
        changes.source().execute("insert into c values (4, 'I', 3)");

        assertThat(changes.sync(job).exits(1).err()).contains("has been emptied", "--start-from");
        assertThat(changes.causes()).contains("ods.s_c emptied");

        changes.sync(Stream.concat(Stream.of(job), Stream.of("--start-from", "1"))
                        .toArray(String[]::new))
                .exits(0);
        assertThat(changes.target().column("select id from ods.s_c order by id"))
                .containsExactly("2", "3");
        assertThat(changes.causes()).isEmpty();
    }
}
