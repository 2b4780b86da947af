package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DDL that a session keeps out of the binary log. */
class UnloggedDdlTest {
    private static final String UNLOGGED = "set sql_log_bin = 0";

    @Test
    void itIsFoundInTheCatalogThoughNoRowFollows() {
        try (Mirror mirror = new Mirror(Kind.MARIADB)) {
            for (String table : new String[] {"filled", "renamed", "dropped", "replaced", "logged"}) {
                mirror.source.execute(
                        "create table " + table + " (id int primary key, a int)",
                        "insert into " + table + " values (1, 10)");
            }
            mirror.start("drops=apply")
                    .await("select count(*) from @filled, @renamed, @dropped, @replaced, @logged", "1");
            // The catalog has the time of a table's creation in whole seconds.
            mirror.source.execute("do sleep(1)", "alter table logged force", "optimize table logged");
            mirror.source.execute(
                    UNLOGGED,
                    "alter table filled add c int default 4",
                    "alter table renamed rename column a to z",
                    "drop table dropped",
                    "create or replace table replaced (id int primary key, a int) select 2 as id, 20 as a");

            mirror.await("select c, r.a, to_regclass('@dropped') from @filled, @replaced r", "4|20|null");
            mirror.awaitNotice("renamed is held. It has lost the columns (a) and gained (z)");
            assertThat(mirror.running().notices()).doesNotContain("logged is copied again");
        }
    }

    @Test
    void aColumnThatIsLeftOutDoesNotLandUnderAnotherColumnsName() {
        try (Mirror mirror =
                new Mirror(Kind.MARIADB, "create table t (id int primary key, note varchar(20), phone varchar(20))")) {
            mirror.start("exclude-column=t.phone").await("select count(*) from @t", "0");
            recordWrites(mirror, "t");
            mirror.stop();
            mirror.source.execute(UNLOGGED, "alter table t modify phone varchar(20) after id");
            mirror.source.execute("insert into t (id, note, phone) values (1, 'hello', '555-0100')");

            mirror.start("exclude-column=t.phone").await("select note from @t", "hello");
            assertThat(mirror.rows("select * from written")).noneMatch(row -> row.contains("555"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rename table customers to t, shops to customers, t to shops",
                "drop table shops; rename table customers to shops"
            })
    void aMaskedTableDoesNotLandUnderAnotherTablesName(String rename) {
        try (Mirror mirror = new Mirror(
                Kind.MARIADB,
                "create table customers (id int primary key, phone varchar(20))",
                "create table shops like customers",
                "create table other (id int primary key)",
                "insert into shops values (1, 'public')")) {
            String rule = "exclude-column=customers.phone";
            mirror.start(rule).await("select (select count(*) from @customers, @other), phone from @shops", "0|public");
            recordWrites(mirror, "shops");
            mirror.source.execute(
                    "do sleep(1)", UNLOGGED, rename, "set sql_log_bin = 1", "insert into shops values (2, '555-0100')");

            mirror.awaitNotice("shops is held. It may be customers under a new name");
            mirror.running().stop();
            mirror.source.execute("insert into shops values (3, '555-0101')", "insert into other values (1)");
            mirror.start(rule).await("select id from @other", "1");
            assertThat(mirror.rows("select * from written")).isEmpty();

            mirror.running().stop();
            mirror.start(rule, "recopy=shops").await("select id from @shops order by id", "2", "3");
        }
    }

    /** Keeps every version of a row that lands, however soon it is replaced. */
    private static void recordWrites(Mirror mirror, String table) {
        mirror.target.execute(
                "create table written (row_text text)",
                "create function record() returns trigger language plpgsql as 'begin insert into public.written values (new::text); return new; end'",
                "create trigger record after insert or update on " + mirror.table(table)
                        + " for each row execute function record()");
    }

    @Test
    void aStatementThatWroteThroughATriggerCountsThoughTheTriggerIsGoneByThen() {
        try (Mirror mirror = new Mirror(Kind.MARIADB, "create table t (id int primary key)")) {
            String other = mirror.source.name() + "_other";
            mirror.source.execute(
                    "create database " + other,
                    "create table " + other + ".near (id int)",
                    "create trigger %s.onward after insert on %1$s.near for each row insert into %s.t values (new.id)"
                            .formatted(other, mirror.source.name()));
            mirror.start().await("select count(*) from @t", "0");
            mirror.stop();
            mirror.source.execute("use " + other, "set binlog_format = STATEMENT", "insert into near values (5)");
            mirror.source.execute("drop trigger " + other + ".onward");

            mirror.start().await("select id from @t", "5");
        }
    }
}
