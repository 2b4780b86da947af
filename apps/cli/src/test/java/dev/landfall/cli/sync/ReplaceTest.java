package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Pair;
import dev.landfall.cli.support.Watcher;
import dev.landfall.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplaceTest {
    private static final String SUMMARY = "select count(*) || ' x ' || string_agg(distinct v, ',') from ";

    /** Large enough to be published by a rename. */
    private final Pair pair = Pair.fromPostgres(
            "create table t (id int primary key, v text, pad text)",
            "insert into t select n, 'old', repeat('x', 500) from generate_series(1, 6000) n");

    private final TestDatabase target = pair.target();

    @BeforeEach
    void loadAndThenChangeTheSource() {
        pair.sync().exits(0);
        pair.source().execute("delete from t where id > 5000; update t set v = 'new'");
    }

    private String oid() {
        return target.value("select 'ods.s_t'::regclass::oid");
    }

    @Test
    void aRenameCarriesOverViewsGrantsIndexesAndChecks() {
        target.execute(
                "create view v with (security_barrier) as select id, v from ods.s_t; create view w as select * from v",
                "grant select on ods.s_t, v to public; grant update (v) on ods.s_t to pg_monitor with grant option",
                "create index \"By v\" on ods.s_t (lower(v) desc) where id > 1",
                "alter table ods.s_t add constraint both_once unique (v, id), add constraint positive check (id > 0)",
                "comment on table ods.s_t is 'Mine'",
                "alter default privileges grant insert on tables to public");
        String attached = """
                select concat(relname, relacl, reloptions, obj_description(oid), pg_get_indexdef(oid)) from pg_class
                 where relnamespace in ('ods'::regnamespace, 'public'::regnamespace)
                union all select concat(conname, pg_get_constraintdef(oid)) from pg_constraint where conrelid = 'ods.s_t'::regclass
                union all select concat(attname, attacl, atthasdef) from pg_attribute
                 where attrelid = 'ods.s_t'::regclass and attname <> 'added' order by 1""";
        List<String> before = target.column(attached);
        String oid = oid();
        pair.source().execute("alter table t add added int");

        try (Watcher reader = new Watcher(target, SUMMARY + "w")) {
            pair.sync("--splits", "4").exits(0);
            assertThat(reader.answersUpTo("5000 x new")).containsOnly("6000 x old", "5000 x new");
        }

        assertThat(oid()).isNotEqualTo(oid);
        assertThat(target.column(attached)).isEqualTo(before);
        assertThat(pair.stagingTables()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create policy p on ods.s_t using (true)",
                "alter table ods.s_t enable row level security",
                "create trigger g before update on ods.s_t for each row execute function suppress_redundant_updates_trigger()",
                "create materialized view m as select count(*) from ods.s_t",
                "create publication p for table ods.s_t",
                "create statistics s on id, v from ods.s_t",
                "create function f(ods.s_t) returns int language sql as 'select 1'",
                "alter table ods.s_t set (fillfactor = 70)",
                "alter table ods.s_t replica identity full",
                "alter table ods.s_t alter v set default 'x'"
            })
    void aTableWithAnythingElseAttachedIsRefilledInPlace(String attachment) {
        target.execute(attachment);
        String oid = oid();

        pair.sync().exits(0);

        assertThat(oid()).isEqualTo(oid);
        assertThat(target.value(SUMMARY + "ods.s_t")).isEqualTo("5000 x new");
        assertThat(pair.stagingTables()).isZero();
    }

    @Test
    void rowsThatReferToTheTableAreNotCascadedAway() {
        target.execute(
                "create table notes (id int references ods.s_t on delete cascade); insert into notes values (1), (5000)");

        pair.sync().exits(0);

        assertThat(target.count("notes")).isEqualTo(2);
        assertThat(target.value(SUMMARY + "ods.s_t")).isEqualTo("5000 x new");
    }

    @ParameterizedTest
    @CsvSource({"select 1, 6000 x old", "alter table t alter id type bigint, 5000 x new"})
    void aSnapshotFromBeforeSeesAWholeTable(String sourceChange, String seen) throws SQLException {
        pair.source().execute(sourceChange);
        try (Connection reader = target.connect();
                Statement statement = reader.createStatement()) {
            statement.execute("begin isolation level repeatable read; select 1");

            pair.sync("--splits", "4").exits(0);

            try (ResultSet row = statement.executeQuery(SUMMARY + "ods.s_t")) {
                row.next();
                assertThat(row.getString(1)).isEqualTo(seen);
            }
        }
        assertThat(target.value(SUMMARY + "ods.s_t")).isEqualTo("5000 x new");
    }

    @Test
    void aReaderThatHoldsTheTableDoesNotStopItsReplacement() throws SQLException {
        try (Connection reader = target.connect();
                Statement statement = reader.createStatement()) {
            statement.execute("begin; select count(*) from ods.s_t");

            pair.sync().exits(0);
        }
        assertThat(target.value(SUMMARY + "ods.s_t")).isEqualTo("5000 x new");
    }

    @Test
    void aNewTableGetsItsSchemasDefaultPrivileges() {
        target.execute("alter default privileges in schema ods grant select on tables to public");
        pair.source().execute("create table u (id int)");

        pair.sync("--table", "u").exits(0);

        assertThat(target.value("select has_table_privilege('public', 'ods.s_u', 'select')"))
                .isEqualTo("t");
    }
}
