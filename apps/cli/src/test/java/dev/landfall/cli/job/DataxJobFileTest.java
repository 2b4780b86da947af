package dev.landfall.cli.job;

import static dev.landfall.cli.job.JobFiles.reader;
import static dev.landfall.cli.job.JobFiles.rows;
import static dev.landfall.cli.job.JobFiles.writer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DataxJobFileTest extends DataxFixture {
    @Test
    void transformersAndVariablesWorkAsInDataxAndInTheSavedJob() throws IOException {
        TestDatabase from = target(
                "postgresql",
                "create schema sales; create table sales.t_2026 (id int, name text)",
                "insert into sales.t_2026 values (1, 'O''Brien'), (2, 'abcdef'), (3, 'drop me')");
        TestDatabase target = target("mysql", "create table d (id varchar(9), name text)");
        String job = jobs.datax(
                "job.json",
                "`speed`: {`channel`: ${channels}}",
                reader(
                        from,
                        "`table`: [`Sales.T_$year`]",
                        "`column`: [`id`, `name`], `where`: `name <> '${who}' and id in ($ids)`"),
                """
                `transformer`: [{`name`: `dx_filter`, `parameter`: {`columnIndex`: 1, `paras`: [`like`, `drop.*$`]}},
                  {`name`: `dx_substr`, `parameter`: {`columnIndex`: 1, `paras`: [`1`, `3`]}},
                  {`name`: `dx_pad`, `parameter`: {`columnIndex`: 0, `paras`: [`l`, `3`, `'`]}}]""",
                writer(target, "d", "`column`: [`id`, `name`]"));
        String variables = "-Dchannels=2 -Dyear=2026 -Dwho=\"O'Brien\" -Dids=1,2,3";

        assertThat(Outcome.of("run", job, "-p", "-Dchannels=2 -Dyear=2026 -Dids=1")
                        .exits(2)
                        .err())
                .contains("parameter.where", "who is not set");
        assertThat(Outcome.of("run", job, "-p", variables, "--json")
                        .exits(0)
                        .table()
                        .get("filtered")
                        .asInt())
                .isEqualTo(1);
        Path saved = jobs.folder().resolve("saved.yaml");
        Outcome.of("run", job, "-p", variables, "--save-job", saved.toString()).exits(0);
        Outcome.of(
                        "run",
                        saved.toString(),
                        "--source-password-file",
                        jobs.write("one", from.password()),
                        "--target-password-file",
                        jobs.write("two", target.password()))
                .exits(0);

        assertThat(rows(target, "select * from d")).containsExactly("''2 bcd", "''2 bcd");
        assertThat(Files.readString(saved))
                .contains("${who}", "TARGET_PASSWORD")
                .doesNotContain(from.password(), target.password());
    }

    @Test
    void aPasswordWithADollarWorksAndIsShownNowhere() {
        String password = "a${b}$c&d%41 $${e}";
        TestDatabase target = target("postgresql", "create table d (id int primary key, name varchar(1), n int)");
        target.execute("create role %s superuser login password '%s'".formatted(target.name(), password));
        String writer = writer(target, "d", "`column`: [`*`]")
                .replace("`" + target.user() + "`", "`" + target.name() + "`")
                .replace(target.password(), password);

        Outcome outcome = jobs.run("", reader(source, "`table`: [`t`]", "`column`: [`*`]"), writer)
                .exits(3);

        assertThat(outcome.out()
                        + outcome.err()
                        + target.rows("select * from _landfall.runs r, _landfall.loads l, _landfall.tables t"))
                .contains("rerun")
                .doesNotContain("$c&d", source.password());
        assertThat(Outcome.of("run", jobs.write("bad.json", "{\"password\": s3cr3t}"))
                        .exits(2)
                        .err())
                .contains("line 1")
                .doesNotContain("s3cr3t");
    }

    @Test
    void whatIsNotSupportedIsRefusedByNameAndCheckSaysSoWithoutConnecting() {
        TestDatabase target = target("mysql", "create table d (id int)");
        String reader = reader(source, "`table`: [`t`]", "`column`: [`id`]");
        String writer = writer(target, "d", "`column`: [`id`]");
        Map<String, String> refused = Map.of(
                "hdfsreader", jobs.datax("a.json", "", JobFiles.plugin("reader", "hdfs", ""), writer),
                "dx_groovy",
                        jobs.datax(
                                "b.json",
                                "",
                                reader,
                                "`transformer`: [{`name`: `dx_groovy`, `parameter`: {`code`: `return $x`}}]",
                                writer),
                "insert delayed",
                        jobs.datax(
                                "c.json",
                                "",
                                reader,
                                writer(target, "d", "`column`: [`id`], `writeMode`: `insert delayed`")),
                "CREATE",
                        jobs.datax(
                                "d.json",
                                "",
                                reader,
                                writer(
                                        target,
                                        "d",
                                        "`column`: [`id`], `preSql`: [`truncate d`, `create table x (n int)`]")),
                "the reader has 2",
                        jobs.datax("e.json", "", reader(source, "`table`: [`t`]", "`column`: [`id`, `n`]"), writer));
        refused.forEach(
                (name, job) -> assertThat(Outcome.of("run", job).exits(2).err()).contains(name));
        assertThat(target.column("show tables")).containsExactly("d");
        assertThat(jobs.run("", reader, writer(target, "misspelt", "`column`: [`id`]"))
                        .exits(2)
                        .err())
                .contains("misspelt", "does not exist");

        jobs.datax(
                "sub/fine.json",
                "`errorLimit`: {`record`: 0}",
                reader(source, "`table`: [`t`]", "`column`: [`id`], `where`: `n = $n`"),
                writer);
        jobs.datax(
                "sub/slip.json",
                "`errorLimit`: {`record`: 0}",
                reader(source, "`table`: [`t`]", "`column`: [`id`], `wher`: `n = 1`"),
                writer);
        jobs.write("sub/own.yaml", "source: crm\nsource-password-env: NOT_HERE\ntable: t");
        source.execute("drop database " + source.name());
        JsonNode checks = Outcome.of("check", jobs.folder().toString(), "--json")
                .exits(5)
                .json()
                .get("jobs");

        assertThat(checks.valueStream().map(check -> check.get("status").asString()))
                .containsExactly(
                        "refused", "refused", "refused", "refused", "refused", "differs", "runs", "runs", "differs");
        assertThat(checks.get(6).get("variables").toString()).isEqualTo("[\"n\"]");
        assertThat(Outcome.of("check", jobs.folder().resolve("sub").toString())
                        .exits(0)
                        .out())
                .contains("Did you mean where?", "2 as they are");
    }
}
