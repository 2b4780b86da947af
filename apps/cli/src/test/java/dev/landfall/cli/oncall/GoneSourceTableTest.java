package dev.landfall.cli.oncall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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

    @ParameterizedTest
    @ValueSource(strings = {"drop table a_1", "alter table a_1 rename to a"})
    void aMergedTableIsNamedWhileItsPatternMatchesNothing(String change) {
        String part = "create table a_1 (id int primary key)";
        Pair pair = Pair.fromPostgres(part, "create table b_1 (id int primary key)");
        String[] job = {"--merge", "a_*", "--merge", "b_*"};
        pair.sync(job).exits(0);
        pair.sync("--merge", "misspelt_*").exits(2);
        assertThat(pair.causes()).isEmpty();

        pair.source().execute(change);
        assertThat(pair.sync(job).exits(2).err()).contains("--merge a_* matches no table");
        assertThat(pair.causes()).containsExactly("ods.s_a source-gone");

        pair.source().execute("drop table if exists a", part);
        pair.sync(job).exits(0);
        assertThat(pair.causes()).isEmpty();
    }

    @Test
    void aTableThatHasBecomeAViewOrAPartitionIsNamedUnlessAnotherJobSyncsIt() {
        Pair pair = Pair.fromPostgres(TABLES);
        pair.source().execute("create view v as select 1 as n");
        pair.sync().exits(0);
        pair.sync("--table", "v").exits(0);
        pair.source()
                .execute(
                        "alter table b rename to renamed",
                        "create view b as select * from renamed",
                        "create table parent (id int primary key) partition by range (id)",
                        "alter table parent attach partition c default");

        assertThat(Outcome.of(pair.arguments("sync")).exits(0).out())
                .contains("s.b is now a view or a partition", "s.c is now a view or a partition");
        assertThat(pair.causes()).containsExactly("ods.s_b source-gone", "ods.s_c source-gone");

        pair.sync("--table", "b").exits(0);
        pair.sync().exits(0);
        assertThat(pair.causes()).containsExactly("ods.s_c source-gone");
    }

    @Test
    void anExportNamesTheFileOfSuchATableUntilTheFileIsRemoved(@TempDir Path folder) throws IOException {
        TestDatabase source = Pair.fromPostgres(TABLES).source();
        String[] export = {"sync", source.url(), folder + "/{table}/rows.csv"};
        Outcome.of(export).exits(0);
        source.execute("alter table b rename to renamed", "drop table c");

        assertThat(Outcome.of(export[0], export[1], export[2], "--table", "a")
                        .exits(0)
                        .out())
                .doesNotContain("no longer");
        assertThat(Outcome.of(export).exits(0).out())
                .contains("b/rows.csv is no longer written", "c/rows.csv is no longer written", "remove the file")
                .doesNotContain("a/rows.csv is", "retire");

        Files.delete(folder.resolve("b/rows.csv"));
        assertThat(Outcome.of(export[0], export[1], export[2], "--json")
                        .exits(0)
                        .json()
                        .get("sourceGone")
                        .findValuesAsString("target"))
                .containsExactly(folder.resolve("c/rows.csv").toString());
    }
}
