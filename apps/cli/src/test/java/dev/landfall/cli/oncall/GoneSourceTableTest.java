package dev.landfall.cli.oncall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GoneSourceTableTest {
    private static final String[] TABLES = {
        "create table a (id int primary key)",
        "create table b (id int primary key)",
        "create table c (id int primary key)"
    };

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRenamedOrDroppedTableIsNamedUntilItIsRetiredOrComesBack(boolean postgres) {
        TestServer server = postgres ? TestServer.postgres() : TestServer.mariadb();
        Pair pair = Pair.of(server, server, TABLES);
        pair.sync().exits(0);
        pair.source().execute("alter table b rename to renamed", "drop table c");

        assertThat(Outcome.of(pair.arguments("sync")).exits(0).out())
                .contains("s_b is no longer synced", "s_c is no longer synced")
                .doesNotContain("s_a is");
        assertThat(pair.sync().exits(0).json().get("sourceGone").findValuesAsString("source"))
                .containsExactly("s.b", "s.c");
        assertThat(pair.onTarget("status").exits(0).out()).contains("s_b is no longer synced", "renamed or dropped");
        assertThat(pair.onTarget("status", "--check", "--json").exits(5).json().findValuesAsString("cause"))
                .containsExactly("source-gone", "source-gone");

        pair.onTarget("retire", "--table", "b").exits(0);
        pair.source().execute(TABLES[2]);
        assertThat(Outcome.of(pair.arguments("sync")).exits(0).out()).doesNotContain("no longer");
        pair.onTarget("status", "--check").exits(0);
    }

    @Test
    void aTableThatIsOnlyLeftOutOrIsAnotherSourcesIsNotNamed() {
        Pair pair = Pair.fromPostgres(TABLES);
        pair.sync().exits(0);
        pair.sync("--query", "select 1 as n", "--target-table", "ods.queried").exits(0);
        Pair other = new Pair(Pair.fromPostgres("create table d (id int)").source(), pair.target());
        other.sync().exits(0);

        for (Outcome outcome :
                List.of(pair.sync("--table", "a"), pair.sync("--exclude-table", "b"), pair.sync(), other.sync())) {
            assertThat(outcome.exits(0).out()).doesNotContain("no longer");
        }
        pair.onTarget("status", "--check").exits(0);
    }

    @Test
    void aRunThatIsRefusedForTheMissingNameStillLeavesWordOfIt() {
        Pair pair = Pair.fromPostgres(TABLES);
        pair.sync("--table", "a,b").exits(0);
        pair.source().execute("drop table b");

        pair.sync("--table", "a,b").exits(2);

        assertThat(pair.onTarget("status", "--check").exits(5).out()).contains("ods.s_b is no longer synced");
    }
}
