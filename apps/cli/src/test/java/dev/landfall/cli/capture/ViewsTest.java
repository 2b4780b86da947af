package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import dev.landfall.cli.support.Pair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A user's view in the target reads the live column or table of the name that it was written with. */
class ViewsTest {
    private static final String[] TABLE = {
        "create table t (id int primary key, a int, b int)", "insert into t values (1, 10, 20)"
    };
    private static final String HAS_COLUMN =
            "select count(*) from pg_attribute where attrelid = '@t'::regclass and attname = '%s'";

    @ParameterizedTest
    @CsvSource({"POSTGRES, POSTGRES, keep", "MARIADB, POSTGRES, apply", "POSTGRES, MARIADB, keep"})
    void aColumnGetsATypeThatDoesNotHoldTheOld(Kind from, Kind to, String drops) {
        try (Mirror mirror = new Mirror(
                from, to, "create table t (id int primary key, paid int)", "insert into t values (1, 20300101)")) {
            mirror.start("drops=" + drops).awaitEqual("t");
            mirror.target.execute(
                    "create view paid as select id, paid from " + mirror.table("t") + " where paid is not null",
                    "create view latest as select count(*) as orders, max(paid) as paid from paid");

            mirror.source.execute(
                    from == Kind.POSTGRES
                            ? "alter table t alter paid type date using paid::text::date"
                            : "alter table t modify paid date",
                    "insert into t values (2, '2030-01-02'), (3, '2030-01-03')");

            mirror.await("select orders, paid from latest", "3|2030-01-03");
        }
    }

    @Test
    void aViewKeepsItsOwnerGrantsOptionsAndComments() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                "create table t (id int primary key, at timestamp)",
                "insert into t values (1, '2030-01-01')")) {
            String owner = "analyst_" + mirror.target.name();
            String described = """
                    select relowner::regrole, relacl, reloptions, obj_description(oid, 'pg_class') from pg_class
                    where relname in ('v', 'above') order by relname""";
            mirror.start().awaitEqual("t");
            mirror.target.execute(
                    "create role " + owner,
                    "grant select (id, at) on ods.s_t to " + owner,
                    "create view v with (security_barrier) as select id, at from ods.s_t where at is not null",
                    "create view above as select id, at from v join (select 1 as id union select 2) ids using (id)",
                    "alter view v owner to " + owner,
                    "grant select on v, above to public; comment on view v is 'Paid'");
            String[] before = mirror.rows(described).toArray(String[]::new);

            mirror.source.execute("alter table t alter at type timestamptz", "insert into t values (2, now())");

            mirror.await("select count(at), pg_typeof(max(at)) from above", "2|timestamp with time zone");
            assertThat(mirror.rows(described)).containsExactly(before);
        }
    }

    @Test
    void aColumnIsReplacedStepByStep() {
        try (Mirror mirror = new Mirror(Kind.MARIADB, TABLE)) {
            mirror.start().awaitEqual("t");
            mirror.target.execute("create view v as select id, a, b from ods.s_t");

            mirror.source.execute("alter table t add a_new int, add b_new int", "update t set a_new = 11, b_new = 21");
            mirror.await("select a_new from @t", "11");
            mirror.target.execute("create view either as select id, a as old, a_new as new from ods.s_t");
            mirror.source.execute(
                    "alter table t drop a",
                    "alter table t rename column a_new to a",
                    "alter table t rename column b to b_old",
                    "update t set b_old = 22");
            // Until the name is taken again, a view follows the renamed column.
            mirror.await("select a, b from v", "11|22");
            mirror.await("select old, new from either", "11|11");

            mirror.stop();
            mirror.target.execute("create view meant as select b_old from ods.s_t");
            mirror.source.execute("alter table t modify id bigint", "alter table t rename column b_new to b");
            mirror.start().await("select a, b from v", "11|21");
            assertThat(mirror.rows("select b_old from meant")).containsExactly("22");

            mirror.source.execute(
                    "alter table t drop a", "alter table t add a int", "insert into t values (2, 0, 5, 6)");
            mirror.await("select id, a, b from v order by id", "1|null|21", "2|6|5");
        }
    }

    @Test
    void aViewThatItsUserHasRewrittenSinceARenameStaysAsWritten() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE)) {
            mirror.start().awaitEqual("t");
            mirror.target.execute("create view v as select a from ods.s_t; create view kept as select a from ods.s_t");
            mirror.source.execute("alter table t rename a to net");
            mirror.await(HAS_COLUMN.formatted("net"), "1");
            mirror.target.execute("create or replace view v as select net as a from ods.s_t");

            mirror.source.execute("alter table t add a int", "update t set a = 12");

            mirror.await("select a from kept", "12");
            assertThat(mirror.rows("select a from v")).containsExactly("10");
        }
    }

    @Test
    void columnsSwapTheirNamesAtOnceAndStepByStep() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE)) {
            mirror.start().awaitEqual("t");
            mirror.target.execute(
                    "create view v as select a, b from ods.s_t; create view one as select a from ods.s_t");

            mirror.source.execute(
                    "alter table t rename a to c; alter table t rename b to a; alter table t rename c to b");
            mirror.await("select v.a, v.b, one.a from v, one", "20|10|20");

            mirror.source.execute("alter table t rename a to c; alter table t rename b to a");
            mirror.await("select a from one", "10");
            mirror.source.execute("alter table t rename c to b");
            mirror.await("select v.a, v.b, one.a from v, one", "10|20|10");
        }
    }

    @Test
    void aRenamedColumnIsReplacedUnderItsNewNameAndThenUnderItsOld() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE)) {
            mirror.start().awaitEqual("t");
            mirror.target.execute("create view v as select a from ods.s_t");
            mirror.source.execute("alter table t rename a to paid");
            mirror.await(HAS_COLUMN.formatted("paid"), "1");

            mirror.source.execute("alter table t alter paid type date using '2030-01-01'");
            mirror.await("select a from v", "2030-01-01");

            mirror.source.execute("alter table t add a text default 'back'");
            mirror.await("select a from v", "back");
        }
    }

    @Test
    void largeValuesThatTheLastChangeLeftOutSwapTheirNames() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                "create table t (id int primary key, n int, a text, b text)",
                "alter table t alter a set storage external, alter b set storage external",
                "insert into t values (1, 0, repeat('a', 9000), repeat('b', 9000))")) {
            mirror.start().awaitEqual("t");
            mirror.target.execute("create view v as select n, left(a, 1) || left(b, 1) as initials from ods.s_t");
            mirror.source.execute("update t set n = 1");
            mirror.await("select * from v", "1|ab");

            mirror.source.execute(
                    "alter table t rename a to c; alter table t rename b to a; alter table t rename c to b");

            mirror.await("select * from v", "1|ba");
        }
    }

    @Test
    void aPlainSyncThatAdvisesARenameNamesTheViewsThatWouldFollowIt() {
        Pair pair = Pair.fromPostgres(TABLE);
        pair.sync().exits(0);
        pair.target().execute("create view v as select a from ods.s_t");
        pair.source().execute("alter table t alter a type date using '2030-01-01'");

        assertThat(pair.sync().exits(1).out()).contains("go on reading the old column: public.v");
    }

    @Test
    void aViewThatCannotBeRebuiltHoldsTheTableAndIsNamed() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE)) {
            mirror.start().awaitEqual("t");
            mirror.target.execute(
                    "create materialized view snapshot as select a from ods.s_t",
                    "create view total as select sum(a) from ods.s_t",
                    "create view by_place as select y from ods.s_t as t (x, y)");

            mirror.source.execute(
                    "alter table t alter a type date using '2030-01-01'", "insert into t (id) values (2)");

            for (String view : new String[] {"snapshot", "total", "by_place"}) {
                mirror.eventually(
                        () -> assertThat(mirror.onTarget("status").out()).contains("the view public." + view));
                assertThat(mirror.rows("select id from @t")).containsExactly("1");
                assertThat(mirror.rows("select * from by_place")).containsExactly("10");
                mirror.target.execute((view.equals("snapshot") ? "drop materialized view " : "drop view ") + view);
            }
            mirror.await("select a from @t order by id", "2030-01-01", "null");
        }
    }

    @Test
    void aTableIsReplacedStepByStep() {
        try (Mirror mirror = new Mirror(
                Kind.MARIADB,
                "create table t (id int primary key)",
                "create table next (id int primary key)",
                "insert into t values (1)",
                "insert into next values (2)")) {
            String owner = "analyst_" + mirror.target.name();
            mirror.start("drops=apply").awaitEqual("t", "next");
            mirror.target.execute(
                    "create role " + owner,
                    "grant select on ods.s_t to " + owner,
                    "create view v as select id from ods.s_t; alter view v owner to " + owner);

            mirror.source.execute("drop table t", "rename table next to t");
            mirror.await("select id from v", "2");
            mirror.awaitNotice("these views read it: public.v");

            mirror.source.execute("rename table t to archive", "insert into archive values (3)");
            mirror.await("select id from v order by id", "2", "3");
            mirror.source.execute("create table t (id int primary key)", "insert into t values (4)");
            mirror.await("select id from v", "4");
        }
    }

    @Test
    void aViewInMariadbThatARenameBreaksIsNamedUntilItWorksAgain() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                Kind.MARIADB,
                "create table t (id int primary key, a int)",
                "create table u (id int primary key)")) {
            mirror.start().awaitEqual("t", "u");
            mirror.target.execute(
                    "create view of_column as select a from s_t",
                    "create view of_table as select id from s_u",
                    "create view unharmed as select id from s_t",
                    "create table other (n int)",
                    "create view unrelated as select n from other",
                    "drop table other");

            mirror.source.execute(
                    "alter table t rename a to b",
                    "insert into t values (1, 1)",
                    "alter table u rename to w",
                    "insert into w values (1)");
            mirror.await("select b, (select id from @w) from @t", "1|1");

            mirror.eventually(() -> assertThat(
                            mirror.onTarget("status", "--check").exits(5).out())
                    .contains("of_column", "of_table")
                    .doesNotContain("unharmed", "unrelated"));
            assertThat(mirror.running().notices()).contains("of_column", "of_table");

            mirror.target.execute("alter view of_column as select b from s_t", "drop view of_table");
            mirror.eventually(() -> mirror.onTarget("status", "--check").exits(0));
        }
    }
}
