package dev.landfall.cli.job;

import static dev.landfall.cli.job.JobFiles.login;
import static dev.landfall.cli.job.JobFiles.reader;
import static dev.landfall.cli.job.JobFiles.rows;
import static dev.landfall.cli.job.JobFiles.url;
import static dev.landfall.cli.job.JobFiles.writer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestDatabase;
import org.junit.jupiter.api.Test;

class DataxReadersTest extends DataxFixture {
    @Test
    void aStarLeavesOutInvisibleColumnsWhichCanStillSplitTheTable() {
        source.execute(
                "create table g (my_row_id bigint unsigned auto_increment invisible primary key, a int, `b \"c\"` text)",
                "insert into g values (5, 'x'), (5, 'x')");
        TestDatabase target = target("postgresql", "create table d (a int, b text, c text)");

        jobs.run(
                        "`speed`: {`channel`: 2}",
                        reader(source, "`table`: [`g`]", "`column`: [`*`], `splitPk`: `my_row_id`"),
                        writer(target, "d", "`column`: [`*`]"))
                .exits(0);

        assertThat(rows(target, "select * from d")).containsExactly("5 x null", "5 x null");
    }

    @Test
    void theFirstUrlThatConnectsIsReadAndEmptyTextIsNullInANumberColumn() {
        source.execute(
                "create table e (a varchar(3), b char(3), c varchar(3))",
                "insert into e values ('', '', ''), ('1', '2.5', 'x')");
        TestDatabase target = target("postgresql", "create table d (a int, b numeric, c text)");
        String reader = login(
                "reader",
                source,
                "`column`: [`*`], `connection`: [{`jdbcUrl`: [`%s`, `%s`], `table`: [`e`]}]"
                        .formatted(url(source) + "_gone", url(source)));

        jobs.run("", reader, writer(target, "d", "`column`: [`*`], `emptyAsNull`: false"))
                .exits(3);
        String job = jobs.datax("job.json", "", reader, writer(target, "d", "`column`: [`*`]"));
        assertThat(Outcome.of("run", job, "--once", "day").exits(2).err()).contains("_gone");
        Outcome.of("run", job).exits(0);

        assertThat(rows(target, "select * from d")).containsExactly("1 2.5 x", "null null ");
    }

    @Test
    void aDayInDigitsMayStandWithoutQuotesAndBecomeADate() {
        source.execute(
                "create table t_20260131 (dt int, at varchar(20), n varchar(9))",
                "insert into t_20260131 values (20260131, '2026-1-3 4:05:06', '1.0'), (20260130, null, null)");
        TestDatabase target = target("postgresql", "create table d (dt date, at timestamp, n int)");
        String job = jobs.datax(
                "job.json",
                "",
                reader(
                        source,
                        "`table`: [`t_${bizdate}`]",
                        "`column`: [`'$bizdate'`, `at`, `n`], `where`: `dt = $bizdate`"),
                writer(target, "d", "`column`: [`*`]"));

        assertThat(Outcome.of("check", job).exits(0).out()).contains("bizdate");
        Outcome.of("run", job, "-p", "-Dbizdate=20260131").exits(0);
        assertThat(rows(target, "select * from d")).containsExactly("2026-01-31 2026-01-03 04:05:06 1");

        source.execute("update t_20260131 set n = '1.5'");
        Outcome.of("run", job, "--backfill", "20260131..20260131", "--once", "again")
                .exits(3);
    }

    @Test
    void theTablesOfSeveralDatabasesAndSeveralQueriesAreUnited() {
        TestDatabase other = target(
                "mysql",
                "create table t_02 (id bigint, name text)",
                "insert into t_02 values (3000000000, 'far')",
                "create table t_00 select 0 as id, '' as name");
        source.execute(
                "create table t_00 select id, name from t where id = 1",
                "create table t_01 select id, name from t where id = 2");
        TestDatabase target =
                target("postgresql", "create table d (id bigint, name text, one int); create table e (like d)");
        String shards =
                "`column`: [`id`, `name`, `1`], `connection`: [{`jdbcUrl`: [`%s`], `table`: [`t_[00-01]`]}, {`jdbcUrl`: [`%s`], `table`: [`t_02`]}]";

        jobs.run(
                        "",
                        login("reader", source, shards.formatted(url(source), url(other))),
                        writer(target, "d", "`column`: [`*`]"))
                .exits(0);
        assertThat(rows(target, "select * from d")).containsExactly("1 one 1", "2 two 1", "3000000000 far 1");

        String queries = reader(
                source,
                "`querySql`: [`select a.id, concat(a.name, ''), b.id * 10 FROM t a join t b using (n) where a.id = 1`, `select n, 5, count(*) + 2 c from t where id = 3`]",
                "");
        jobs.run("", queries, writer(target, "d", "`column`: [`*`], `preSql`: [`delete from d`]"))
                .exits(0);
        assertThat(rows(target, "select * from d")).containsExactly("1 one 10", "30 5 3");

        jobs.run("", queries, writer(target, "d, e", "`column`: [`*`], `preSql`: [`delete from @table`]"))
                .exits(0);
        assertThat(rows(target, "select * from d")).containsExactly("1 one 10");
        assertThat(rows(target, "select * from e")).containsExactly("30 5 3");
    }
}
