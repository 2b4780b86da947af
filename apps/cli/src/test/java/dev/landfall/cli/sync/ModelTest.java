package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Pair;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ModelTest {
    private final Pair pair = Pair.fromPostgres(
            "create table t (id int primary key, n int not null, s varchar(3), price numeric(6, 2))",
            "comment on table t is 'It''s a table'; comment on column t.n is 'A number'",
            "insert into t values (1, 1, 'abc', 1.25)");

    @BeforeEach
    void load() {
        pair.sync().exits(0);
    }

    private List<String> columns() {
        return pair.target()
                .column("select concat_ws(' ', attname, format_type(atttypid, atttypmod),"
                        + " case when attnotnull then 'not null' end, case when atthasdef then 'default' end) from pg_attribute"
                        + " where attrelid = 'ods.s_t'::regclass and attnum > 0 and not attisdropped order by attnum");
    }

    private String key() {
        return pair.target()
                .value(
                        "select pg_get_constraintdef(oid) from pg_constraint where conrelid = 'ods.s_t'::regclass and contype = 'p'");
    }

    @Test
    void aTableIsCreatedWithItsKeyCommentsAndControlColumns() {
        assertThat(columns())
                .containsExactly(
                        "id integer not null",
                        "n integer",
                        "s character varying(3)",
                        "price numeric(6,2)",
                        "_synced_at timestamp with time zone",
                        "_run_id bigint");
        assertThat(key()).isEqualTo("PRIMARY KEY (id)");
        assertThat(pair.target()
                        .rows("select obj_description(tableoid), col_description(tableoid, 2), _run_id,"
                                + " (now() - _synced_at < '10 min')::text from ods.s_t"))
                .containsExactly(List.of("It's a table", "A number", "1", "true"));
    }

    @Test
    void aLaterRunAddsAndWidensButNeverNarrowsOrDrops() {
        pair.source()
                .execute(
                        "alter table t alter n type bigint, alter price type numeric(5, 4), drop s, add c int not null default 4",
                        "insert into t values (2, 3000000000, 1.2345, 5)");

        assertThat(pair.sync().exits(0).table().get("notes").toString()).contains("column s is gone");

        assertThat(columns()).contains("n bigint", "s character varying(3)", "price numeric(8,4)", "c integer");
        pair.assertEqual("t", "id, n, price, c");
        assertThat(pair.target().value("select ddl from _landfall.schema_changes where run_id = 2"))
                .contains("ALTER COLUMN \"n\" TYPE bigint", "ADD COLUMN \"c\"");

        pair.source().execute("delete from t where id = 2; alter table t alter n type smallint");
        assertThat(pair.sync().exits(0).table().get("ddl")).isEmpty();
        pair.assertEqual("t", "id, n, price, c");
    }

    @Test
    void aChangeThatCannotHoldTheOldValuesStopsTheTable() {
        pair.source().execute("alter table t alter n type date using '2020-01-01'");

        assertThat(pair.sync().exits(1).err()).contains("column n of ods.s_t is integer", "now date", "--target-table");
        assertThat(pair.target().value("select n from ods.s_t")).isEqualTo("1");
    }

    @Test
    void theKeyFollowsTheSources() {
        pair.source().execute("alter table t drop id, add primary key (n, s); insert into t values (1, 'x', 0)");

        pair.sync().exits(0);

        assertThat(key()).isEqualTo("PRIMARY KEY (n, s)");
        pair.assertEqual("t", "n, s");
    }

    @Test
    void viewsOnAWidenedColumnSurviveWithAllTheyHad() {
        pair.target()
                .execute(
                        "create view v with (security_barrier) as select id, n from ods.s_t",
                        "create view w as select n + 1 as m from v",
                        "grant select (n) on v to public; comment on view w is 'Mine'; comment on column v.n is 'Also mine'");
        String facts = "select concat(reloptions, obj_description('w'::regclass), col_description(oid, 2),"
                + " has_column_privilege('public', oid, 'n', 'select'), has_table_privilege('public', oid, 'select'))"
                + " from pg_class where relname = 'v'";
        String before = pair.target().value(facts);
        pair.source().execute("alter table t alter n type bigint; update t set n = 3000000000");

        pair.sync().exits(0);

        assertThat(pair.target().value("select m from w")).isEqualTo("3000000001");
        assertThat(pair.target().value(facts)).isEqualTo(before);
    }

    @Test
    void aViewThatCannotSurviveIsNamed() {
        pair.target().execute("create materialized view totals as select sum(n) from ods.s_t");
        pair.source().execute("alter table t alter n type bigint");

        assertThat(pair.sync().exits(1).err()).contains("public.totals", "materialized");
        assertThat(columns()).contains("n integer");
    }

    @Test
    void aUsersOwnColumnAndCommentStay() {
        pair.target()
                .execute(
                        "alter table ods.s_t add mine int not null default 7, add twice int generated always as (n * 2) stored",
                        "comment on column ods.s_t.n is 'Reworded'");

        pair.sync().exits(0);

        assertThat(pair.target().rows("select mine, twice, col_description(tableoid, 2) from ods.s_t"))
                .containsExactly(List.of("7", "2", "Reworded"));
    }
}
