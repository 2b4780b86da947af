package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Loads into a user's table whose checks refuse some rows. */
class CheckedTableTest {
    private static final int ROWS = 24_000;

    /** Three segments of rows. An array makes the COPY a text one. */
    private static Pair withChecks(String type, String checks) {
        Pair pair = Pair.fromPostgres(
                "create table t (id int primary key, v " + type + ", n int)",
                "insert into t select i, concat('{', repeat('x', 400), E'\\n', i, '}')::" + type
                        + ", nullif(i % 7, 3) from generate_series(1, " + ROWS + ") i");
        pair.target().execute("create table mine (id int primary key, v " + type + ", n int, " + checks + ")");
        return pair;
    }

    private static List<Long> load(Pair pair) {
        return pair.sync("--target-table", "public.mine", "--mode", "replace", "--splits", "1", "--max-rejects", "50%")
                .exits(0)
                .counts();
    }

    @ParameterizedTest
    @CsvSource({
        "text, hashint4(id) % 300 = 0 or id = 24000",
        "text[], hashint4(id) % 300 = 0",
        "text, id between 9700 and 11700"
    })
    void eachRowIsWrittenOrElseRejectedWithTheCheckThatRefusedIt(String type, String bad) {
        Pair pair = withChecks(
                type,
                "constraint a_rule check (not (" + bad + ")), constraint b_rule check (n < 6 or id % 100 <> 1),"
                        + " constraint c_rule check (1000 / (id - 20000) < 2000)");
        String reason = "case when " + bad + " then 'a_rule' when n = 6 and id % 100 = 1 then 'b_rule'"
                + " when id = 20000 then 'by zero' end";
        List<String> expected = pair.source()
                .column("select id || ' ' || " + reason + " from t where " + reason + " is not null order by id");

        assertThat(load(pair)).containsExactly((long) ROWS, (long) ROWS - expected.size(), (long) expected.size());

        assertThat(pair.target()
                        .column("select row_position || ' ' || substring(reason from '._rule|by zero')"
                                + " from _landfall.rejects order by row_position"))
                .isEqualTo(expected);
        String sum = "select md5(string_agg(concat(id, v, n), ',' order by id)) from ";
        assertThat(pair.target().value(sum + "mine"))
                .isEqualTo(pair.source().value(sum + "t where " + reason + " is null"));
    }

    @Test
    void refusalsLeaveFewDeadRowsInThePublishedTable() {
        Pair pair = withChecks("text", "check (id % 1900 <> 0)");

        load(pair);

        assertThat(Double.parseDouble(pair.target().value("select pg_relation_size('mine')")))
                .isLessThan(1.1 * Double.parseDouble(pair.source().value("select pg_relation_size('t')")));
    }

    @Test
    void rowsAreRejectedByACheckWhoseFunctionTheLoginMayNotName() {
        Pair pair = Pair.fromPostgres(
                "create table t (id int primary key)", "insert into t select generate_series(1, 100)");
        String role = "loader_" + pair.target().name();
        pair.target()
                .execute(
                        "create role " + role + " login password 'secret'",
                        "grant create on database " + pair.target().name() + " to " + role,
                        "create schema rules",
                        "create function rules.fits(n int) returns boolean language plpgsql immutable as $$ begin return n % 10 <> 0; end $$",
                        "create table mine (id int primary key check (rules.fits(id)))",
                        "grant all on mine to " + role);
        String target = pair.target().url().replaceFirst("//.*@", "//" + role + ":secret@");

        Outcome outcome = Outcome.of(
                "sync",
                pair.source().url(),
                target,
                "--name",
                "s",
                "--target-table",
                "public.mine",
                "--mode",
                "append",
                "--max-rejects",
                "50%",
                "--json");

        assertThat(outcome.exits(0).counts()).containsExactly(100L, 90L, 10L);
        assertThat(pair.target().value("select count(*) from mine")).isEqualTo("90");
    }

    @Test
    void rowsAreRejectedAllTheSameWhereNoFunctionMayBeMade() {
        Pair pair = withChecks("text", "check (id % 1000 <> 0)");
        pair.target()
                .execute(
                        "create function forbid() returns event_trigger language plpgsql as $$ begin raise 'No.'; end $$",
                        "create event trigger forbid on ddl_command_start when tag in ('CREATE FUNCTION') execute function forbid()");

        assertThat(load(pair)).containsExactly((long) ROWS, ROWS - 24L, 24L);
    }
}
