package dev.landfall.cli.job;

import static dev.landfall.cli.job.JobFiles.reader;
import static dev.landfall.cli.job.JobFiles.rows;
import static dev.landfall.cli.job.JobFiles.writer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataxWritersTest extends DataxFixture {
    @Test
    void aWritersStarLeavesOutInvisibleColumns() {
        TestDatabase target = target(
                "mysql",
                "create table d (my_row_id bigint unsigned auto_increment invisible primary key, a int, b varchar(9), c int)");

        jobs.run(
                        "",
                        reader(source, "`table`: [`t`]", "`column`: [`id`, `name`, `n`]"),
                        writer(target, "d", "`column`: [`*`]"))
                .exits(0);

        assertThat(rows(target, "select * from d")).containsExactly("1 one 10", "2 two 20", "3 null 30");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "postgresql"})
    void columnsGoByPositionAndASecondRunAppendsAgain(String product) {
        TestDatabase target = target(
                product, "create table Dest (a varchar(9), b int, c varchar(9), d int, e int, mine int default 7)");
        String[] job = {
            reader(
                    source,
                    "`table`: [`t`]",
                    "`column`: [`name, id`, `'x,y'`, `n * 2`, `null`], `where`: `id < 3;`, `splitPk`: `id`"),
            writer(target, "Dest", "`column`: [`A`, `b`, `c`, `d`, `e`]")
        };

        jobs.run("`speed`: {`channel`: `2`}", job).exits(0);
        jobs.run("", job).exits(0);

        assertThat(rows(target, "select * from Dest"))
                .containsExactly(
                        "one 1 x,y 20 null 7", "one 1 x,y 20 null 7", "two 2 x,y 40 null 7", "two 2 x,y 40 null 7");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "mysql|truncate table @table",
                "postgresql|truncate table d",
                "mysql|truncate table log; TRUNCATE d",
                "postgresql|truncate log; delete from d where id > 0"
            })
    void aJobThatFailsLeavesTheTableAsItWasThoughItsPreSqlClearsIt(String product, String preSql) {
        TestDatabase target = target(
                product,
                "create table d (id int primary key, name varchar(9), n int unique)",
                "insert into d values (9, 'old', 9)",
                "create table log (n int)",
                "insert into log values (1)");
        String[] job = {
            reader(source, "`table`: [`t`]", "`column`: [`*`]"),
            writer(target, "d", "`column`: [`*`], `preSql`: [`" + preSql + "`]")
        };
        source.execute("update t set n = 10 where id = 3");

        jobs.run("", job).exits(3);
        assertThat(rows(target, "select * from d")).containsExactly("9 old 9");
        assertThat(target.count("log")).isEqualTo(1);

        assertThat(jobs.run("`errorLimit`: {`percentage`: 0.5}", job).exits(0).counts())
                .containsExactly(3L, 2L, 1L);
        assertThat(target.count("d")).isEqualTo(2);
        assertThat(target.count("log")).isEqualTo(preSql.contains("log") ? 0 : 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"replace", "update"})
    void writeModeMatchesByTheTablesKeyAndAnyJobMayWriteToIt(String mode) {
        TestDatabase target = target(
                "mysql",
                "create table d (code int primary key, label text)",
                "insert into d values (10, 'old'), (99, 'kept')");
        String writer = writer(
                target,
                "d",
                "`column`: [`code`, `label`], `writeMode`: `" + mode
                        + "`, `postSql`: [`update @table set label = upper(label)`]");

        jobs.run("", reader(source, "`table`: [`t`]", "`column`: [`n`, `name`], `where`: `id = 1`"), writer)
                .exits(0);
        jobs.run("", reader(source, "`querySql`: [`select n, name from t where id = 2;`]", ""), writer)
                .exits(0);

        assertThat(rows(target, "select * from d")).containsExactly("10 ONE", "20 TWO", "99 KEPT");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "replace||3|1 10 two 7,3 30 null 7,92 99 kept 0",
                "update||3|1 10 two 0,3 30 null 7,92 99 kept 0",
                "insert ignore||1|3 30 null 7,91 10 old 0,92 99 kept 0",
                "replace|truncate d|3|1 10 two 7,3 30 null 7",
                "insert ignore into|truncate d|2|1 10 one 7,3 30 null 7"
            })
    void aRowWhoseUniqueKeyIsTakenEndsAsTheWriteModeSays(String mode, String preSql, long written, String expected) {
        TestDatabase target = target(
                "mysql",
                "create table d (id int primary key, code int not null unique, label text, mine int default 7)",
                "insert into d values (91, 10, 'old', 0), (92, 99, 'kept', 0)");
        source.execute("update t set n = 10 where id = 2", "insert into t values (4, 'bad', null)");

        Outcome outcome = jobs.run(
                        "`errorLimit`: {`record`: 1}",
                        reader(source, "`table`: [`t`]", "`column`: [`if(id = 2, 1, id)`, `n`, `name`]"),
                        writer(
                                target,
                                "d",
                                "`column`: [`id`, `code`, `label`], `writeMode`: `%s`, `preSql`: [`%s`]"
                                        .formatted(mode, preSql == null ? "" : preSql)))
                .exits(0);

        assertThat(rows(target, "select * from d")).containsExactly(expected.split(",", -1));
        assertThat(outcome.counts()).containsExactly(4L, written, 1L);
        assertThat(outcome.table().get("filtered").asLong()).isEqualTo(3 - written);
    }

    @Test
    void aTableThatAnotherJobKeepsIsLeftAloneUntilItIsTakenOver() {
        TestDatabase target = target("postgresql");
        String[] kept = {
            "sync", source.url(), target.url(), "--table", "t", "--target-table", "public.d", "--cursor", "n"
        };
        Outcome.of(kept).exits(0);
        String job = jobs.datax(
                "job.json",
                "",
                reader(source, "`table`: [`t`]", "`column`: [`id`], `where`: `id = 1`"),
                writer(target, "d", "`column`: [`id`], `preSql`: [`truncate d`]"));

        assertThat(Outcome.of("run", job).exits(2).err()).contains("belongs to another job", "--take-over");
        assertThat(target.count("d")).isEqualTo(3);
        Outcome.of(kept).exits(0);

        Outcome.of("run", job, "--take-over").exits(0);
        assertThat(target.count("d")).isEqualTo(1);
        Outcome.of(kept).exits(2);
    }

    @Test
    void aJobThatAppendsBesideAnotherDoesNotOpenItsTableToBeCleared() {
        TestDatabase target = target("postgresql", "create table d (id int, name text, n int)");
        Outcome.of("sync", source.url(), target.url(), "--target-table", "public.d", "--mode", "append")
                .exits(0);
        String reader = reader(source, "`table`: [`t`]", "`column`: [`id`]");

        jobs.run("", reader, writer(target, "d", "`column`: [`id`]")).exits(0);
        jobs.run("", reader, writer(target, "d", "`column`: [`id`], `preSql`: [`truncate d`]"))
                .exits(2);

        assertThat(target.count("d")).isEqualTo(6);
    }
}
