package dev.landfall.cli.job;

import static dev.landfall.cli.job.JobFiles.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.connector.option.Option;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class YamlJobsTest {
    private final Pair pair = Pair.fromPostgres(
            "create table t (id int primary key, day date, who text, secret text)",
            "insert into t values (1, '2026-01-01', 'O''Brien', 'a'), (2, '2026-01-02', 'x', 'b'), (3, '2026-01-03', '${who}', 'c')",
            "create table u (id int primary key, secret text); insert into u values (1, 'd'); create table v (id int, secret text); create table w (id int, secret text)");
    private final JobFiles jobs;

    YamlJobsTest(@TempDir Path folder) {
        this.jobs = new JobFiles(folder);
    }

    private List<String> ids() {
        return rows(pair.target(), "select id from ods.s_t");
    }

    @Test
    void eachTableHasItsOwnSettingsAndTheJobsRulesHoldForAll() {
        String job = jobs.yaml(pair, """
                exclude-column: secret
                tables:
                  t:
                    where: id > 1
                    exclude-column: who
                  u: {mode: append}
                  v:
                  top:
                    query: select max(id) as id, 1 as secret from t
                    target-table: ods.top
                """);

        JsonNode summary = Outcome.of("run", job, "--json").exits(0).json();

        assertThat(summary.get("tables")
                        .valueStream()
                        .map(table -> table.get("target").asString() + " "
                                + table.get("mode").asString()))
                .containsExactly("ods.s_v replace", "ods.s_t replace", "ods.s_u append", "ods.top replace");
        assertThat(ids()).containsExactly("2", "3");
        assertThat(
                        pair.target()
                                .count(
                                        "information_schema.columns where table_schema = 'ods' and column_name in ('secret', 'who')"))
                .isZero();
        assertThat(pair.target().count("_landfall.runs where ended_at is null")).isZero();
        assertThat(Outcome.of("run", job, "--table", "t", "--json").exits(0).counts())
                .containsExactly(2L, 2L, 0L);
        assertThat(Outcome.of("run", job, "--table", "w").exits(2).err()).contains("no table w");
    }

    @Test
    void aPatternAddsTheOtherTablesButNotThoseWithSettings() {
        Outcome.of("run", jobs.yaml(pair, "table: '*'\nexclude-table: w\ntables:\n  t: {where: id = 2}\n"))
                .exits(0);

        assertThat(rows(pair.target(), "select tablename from pg_tables where schemaname = 'ods'"))
                .containsExactly("s_t", "s_u", "s_v");
        assertThat(ids()).containsExactly("2");
    }

    @Test
    void aSlipIsToldWithItsLineBeforeAnythingIsWritten() {
        assertThat(Outcome.of("run", jobs.yaml(pair, "tables:\n  u:\n  t:\n    curser: day\n"))
                        .exits(2)
                        .err())
                .contains("line 7", "curser", "Did you mean cursor?");
        assertThat(Outcome.of("run", jobs.yaml(pair, "tables:\n  u:\n  t:\n    mode: merge\n"))
                        .exits(2)
                        .err())
                .contains("line 7", "one of: replace");
        assertThat(Outcome.of("run", jobs.yaml(pair, "where: id = ${least}\n"))
                        .exits(2)
                        .err())
                .contains("line 4", "least is not set");
        assertThat(Outcome.of("run", jobs.yaml(pair, "tables:\n  u:\n  t: {look-back: 1h}\n"))
                        .exits(2)
                        .err())
                .contains("needs --cursor");
        assertThat(pair.target().count("pg_namespace where nspname in ('ods', '_landfall')"))
                .isZero();
    }

    @Test
    void aValueStaysTextInSqlAndIsNotFilledInTwice() {
        for (Map.Entry<String, Long> who :
                Map.of("O'Brien", 1L, "x' or '1'='1", 0L, "${who}", 1L).entrySet()) {
            assertThat(pair.sync(
                                    "--table",
                                    "t",
                                    "--take-over",
                                    "--where",
                                    "who = '${who}'",
                                    "-p",
                                    "who=" + who.getKey())
                            .exits(0)
                            .counts()
                            .get(1))
                    .isEqualTo(who.getValue());
        }
        assertThat(pair.sync("--where", "id = ${id}", "-p", "id=1 or true")
                        .exits(2)
                        .err())
                .contains("Put quotes round it");
    }

    @Test
    void aNightlyUpsertIsOneJobFromDayToDayButNoOtherFilterIs() {
        for (String day : List.of("2026-01-01", "2026-01-03")) {
            pair.sync("--table", "t", "--mode", "upsert", "--where", "day = '${bizdate}'", "-p", "bizdate=" + day)
                    .exits(0);
        }

        assertThat(ids()).containsExactly("1", "3");
        assertThat(pair.sync("--table", "t", "--mode", "upsert", "--where", "day <> '${bizdate}'")
                        .exits(2)
                        .err())
                .contains("another job");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBackfillGoesOnFromTheDayThatFailedAndLoadsEachDayOnce(boolean intoPostgres) {
        TestDatabase target =
                intoPostgres ? pair.target() : TestServer.mariadb().newDatabase("warehouse");
        String table = intoPostgres ? "public.days" : "days";
        target.execute("create table days (id int, constraint two check (id <> 2))");
        String job = jobs.yaml(
                new Pair(pair.source(), target),
                "query: select id from t where day = '${bizdate}'\nmode: append\ntarget-table: " + table);
        String[] backfill = {"run", job, "--backfill", "2026-01-01..2026-01-03", "--json"};

        assertThat(Outcome.of(backfill).exits(3).err()).contains("ended at 2026-01-02");
        assertThat(rows(target, "select id from days")).containsExactly("1");
        target.execute("alter table days drop constraint two");
        Outcome.of(backfill).exits(0);
        Outcome.of(backfill).exits(0);
        assertThat(rows(target, "select id from days")).containsExactly("1", "2", "3");

        Outcome.of("run", job, "--backfill", "2026-01-03", "--once", "again").exits(0);
        assertThat(rows(target, "select id from days")).containsExactly("1", "2", "3", "3");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBackfillDoesNotAppendADayThatAnOrdinaryRunHasLoaded(boolean intoPostgres) {
        TestDatabase target =
                intoPostgres ? pair.target() : TestServer.mariadb().newDatabase("warehouse");
        String table = intoPostgres ? "public.days" : "days";
        String job = jobs.yaml(
                new Pair(pair.source(), target),
                "query: select id from t where day = '${bizdate}'\nmode: append\ntarget-table: " + table);
        String[] backfill = {"run", job, "--backfill", "2026-01-01..2026-01-04"};
        Outcome.of("run", job, "-p", "bizdate=2026-01-02").exits(0);
        // This day's rows are late, so its run loads none.
        Outcome.of("run", job, "-p", "bizdate=2026-01-04").exits(0);
        pair.source().execute("insert into t (id, day) values (4, '2026-01-04')");

        assertThat(Outcome.of(backfill).exits(0).out()).contains("Loaded before");
        assertThat(rows(target, "select id from days")).containsExactly("1", "2", "3", "4");

        target.execute("drop table days");
        Outcome.of("run", job, "-p", "bizdate=2026-01-03").exits(0);
        Outcome.of(backfill).exits(0);
        assertThat(rows(target, "select id from days")).containsExactly("1", "2", "3", "4");

        Outcome.of("run", job, "--backfill", "2026-01-03", "--once", "again").exits(0);
        assertThat(rows(target, "select id from days")).containsExactly("1", "2", "3", "3", "4");
    }

    @Test
    void aBackfillLoadsAnOrdinaryRunsDayAgainIfItsRowsAreGoneOrAreDeletedFirst() {
        String append = "table: t\nmode: append\nwhere: day = '${bizdate}'\n";
        String job = jobs.yaml(pair, append);
        Outcome.of("run", job, "-p", "bizdate=2026-01-02").exits(0);
        pair.target().execute("truncate ods.s_t");
        Outcome.of("run", job, "-p", "bizdate=2026-01-03").exits(0);

        Outcome.of("run", job, "--backfill", "2026-01-01..2026-01-02").exits(0);
        assertThat(ids()).containsExactly("1", "2", "3");

        pair.source().execute("update t set id = 4 where id = 3");
        job = jobs.yaml(pair, append + "pre-sql: delete from ods.s_t where day = '${bizdate}'");
        Outcome.of("run", job, "--backfill", "2026-01-03").exits(0);
        assertThat(ids()).containsExactly("1", "2", "4");
    }

    @Test
    void aBackfillStartsOverInATableThatWasDroppedAndNeedsTheDay() {
        String[] backfill = {
            "--table", "t", "--replace-where", "day = '${bizdate}'", "--backfill", "2026-01-01..2026-01-02"
        };
        pair.sync(backfill).exits(0);
        pair.target().execute("drop table ods.s_t");

        pair.sync(backfill).exits(0);

        assertThat(ids()).containsExactly("1", "2");
        assertThat(pair.sync("--backfill", "2026-01-01..2026-01-02").exits(2).err())
                .contains("Nothing in the job uses");
    }

    @Test
    void aSavedJobKeepsItsVariablesAndHasNoPassword() throws IOException {
        Path file = jobs.folder().resolve("saved.yaml");
        String where = "who = '${who}' and day < '${bizdate+1d}' -- \"#: \n";
        pair.sync(
                        "--table",
                        "t",
                        "--where",
                        where,
                        "-p",
                        "who=O'Brien",
                        "--webhook",
                        "http://127.0.0.1:9/s3cr3t",
                        "--save-job",
                        file.toString())
                .exits(0);

        assertThat(Files.readString(file))
                .contains("source-password-env: SOURCE_PASSWORD", "webhook-env: WEBHOOK_URL", "${bizdate+1d}")
                .doesNotContain(":" + pair.source().password() + "@", "s3cr3t");
        assertThat(pair.sync("--save-job", file.toString()).exits(2).err()).contains("exists");
        Files.writeString(file, Files.readString(file).replaceFirst("webhook-env.*\n", ""));
        String password = jobs.write("password", pair.source().password());
        Outcome.of("run", file.toString(), "--source-password-file", password, "--target-password-file", password)
                .exits(0);
        assertThat(ids()).containsExactly("1");
    }

    @Test
    void theSchemaHasEveryOptionForTheJobAndItsTables() {
        JsonNode schema = Outcome.of("job-schema").exits(0).json();

        assertThat(schema.get("properties").propertyNames())
                .containsAll(OptionCatalog.ALL.stream().map(Option::name).toList())
                .contains("tables", "variables", "zone");
        assertThat(schema.at("/definitions/table/properties/mode/anyOf/0/enum").toString())
                .isEqualTo("[\"replace\",\"append\",\"upsert\"]");
    }

    @Test
    void aMisspeltVariableDoesNotLeaveItsDefaultInForce() {
        String job = jobs.yaml(pair, "table: t\nvariables: {least: 1}\nwhere: id >= ${least} and day = '${bizdate}'\n");

        assertThat(Outcome.of("run", job, "-p", "bizdat=2026-01-02").exits(2).err())
                .contains("Did you mean bizdate?");
        assertThat(Outcome.of("run", job, "-p", "lest=2").exits(2).err()).contains("Did you mean least?");
        Outcome.of("run", job, "-p", "least=2", "-p", "lease=3", "-p", "region=eu", "--dry-run")
                .exits(0);
        Outcome.of("run", jobs.yaml(pair, "table: t\n"), "-p", "biz_date=2026-01-02", "--dry-run")
                .exits(0);
    }
}
