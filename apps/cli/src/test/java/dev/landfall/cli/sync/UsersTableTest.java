package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UsersTableTest {
    private static Outcome load(Pair pair, String mode, String... more) {
        return pair.sync(Stream.concat(Stream.of("--target-table", "public.{table}", "--mode", mode), Stream.of(more))
                .toArray(String[]::new));
    }

    private static List<String> rejected(Pair pair) {
        return pair.rejects()
                .valueStream()
                .map(reject -> reject.get("row").get("id").asString() + " "
                        + reject.get("column").asString(""))
                .toList();
    }

    @Test
    void valuesThatTheServerWouldRoundOrCutAreRejectsAndTheTableIsNotAltered() {
        Pair pair = Pair.fromPostgres("create table t (id bigint primary key, n numeric, s text, at timestamp)", """
                insert into t values (1, 1.50, 'abc', '2026-01-01'), (2, 1.255, '', null), (3, 0, 'abc ', null),
                  (4, 0, '', '2026-01-01 00:00:00.5'), (3000000000, 0, '', null)""");
        pair.target()
                .execute(
                        "create domain code as varchar(3); create table t (\"ID\" int, n numeric(5, 2), s code, at timestamp(0), mine int default 7)");

        Outcome outcome = load(pair, "append", "--max-rejects", "4").exits(0);

        assertThat(outcome.table().get("ddl")).isEmpty();
        assertThat(pair.target().rows("select * from t"))
                .containsExactly(List.of("1", "1.50", "abc", "2026-01-01 00:00:00", "7"));
        assertThat(rejected(pair)).containsExactly("2 n", "3 s", "4 at", "3000000000 id");
    }

    @Test
    void valuesAreConvertedToTheTablesTypesAndASenselessPairIsRefusedFirst() {
        Pair pair = Pair.fromMariadb(
                "create table t (id varchar(9), at bigint, ok tinyint, day varchar(10), note blob, f double)",
                "insert into t values ('12', 86400001, 2, '03/04/2026', x'D6D0', 1)");
        pair.target().execute("create table t (id int, at timestamptz, ok boolean, day date, note text, f date)");
        String[] formats = {"--date-format", "day=dd/MM/yyyy", "--charset", "note=GBK"};

        assertThat(load(pair, "replace", formats).exits(2).err()).contains("f", "float64", "date");
        pair.target().execute("alter table t alter f type int using null");
        load(pair, "replace", formats).exits(0);

        assertThat(pair.target().rows("select * from t"))
                .containsExactly(List.of("12", "1970-01-02 00:00:00.001+00", "t", "2026-04-03", "中", "1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"replace", "append", "upsert"})
    void everyRowIsAccountedForWhateverRefusesIt(String mode) {
        Pair pair = Pair.fromPostgres(
                "create table t (id int primary key, n text, parent int)",
                "insert into t select i, case when i in (3, 4) then 'x' else i::text end, case when i = 8 then 9 else 1 end from generate_series(1, 10) i");
        pair.target()
                .execute(
                        "create table parents (id int primary key); insert into parents values (1)",
                        "create table t (id int primary key, n int, parent int references parents deferrable initially deferred)");

        load(pair, mode, "--max-rejects", "2").exits(3);
        assertThat(pair.target().count("t")).isZero();
        assertThat(load(pair, mode, "--max-rejects", "3").exits(0).counts()).containsExactly(10L, 7L, 3L);

        assertThat(pair.target().count("t")).isEqualTo(7);
        assertThat(rejected(pair)).containsExactly("3 n", "4 n", "8 parent");
        assertThat(pair.rejects().get(2).get("position").asString()).isEqualTo("id=8 (split 1, row 8)");
    }

    @Test
    void aValueWithNoColumnToGoToIsARejectUnlessItIsLeftOutOrTheTableMayEvolve() {
        Pair pair = Pair.fromPostgres(
                "create table t (id int primary key, extra int); insert into t values (1, null), (2, 5)");
        pair.target().execute("create table t (id int primary key)");

        load(pair, "replace").exits(3);
        assertThat(rejected(pair)).containsExactly("2 extra");
        assertThat(load(pair, "replace", "--exclude-column", "extra").exits(0).counts())
                .containsExactly(2L, 2L, 0L);
        load(pair, "replace", "--on-schema-change", "evolve").exits(0);

        assertThat(pair.target().rows("select * from t where id = 2")).containsExactly(List.of("2", "5"));
    }

    @Test
    void anUpsertGoesByTheTablesOwnKeyAndLeavesItsOtherColumnsAlone() {
        Pair pair = Pair.fromPostgres(
                "create table t (id int primary key, code text, doc json, twice int)",
                "insert into t values (1, 'a', '{}', 0), (2, 'b', '[]', 0), (3, 'b', '1', 0)");
        pair.target()
                .execute(
                        "create table t (code text primary key, id int, doc json, twice int generated always as (id * 2) stored,"
                                + " n int generated always as identity, note text)",
                        "insert into t (code, id, note) values ('a', 0, 'mine')");

        assertThat(load(pair, "upsert", "--max-rejects", "1").exits(0).counts()).containsExactly(3L, 2L, 1L);

        assertThat(pair.target().column("select concat_ws(' ', code, id, doc, twice, n, note) from t order by 1"))
                .containsExactly("a 1 {} 2 1 mine", "b 2 [] 4 2");
    }

    @Test
    void parentsArePublishedFirstAndARowMayComeBeforeItsOwnParent() {
        Pair pair = Pair.fromPostgres(
                "create table a_child (id int primary key, parent int); insert into a_child values (1, 1)",
                "create table z_parent (id int primary key, boss int); insert into z_parent values (1, 2), (2, 3), (3, null), (4, 99)");
        pair.target()
                .execute(
                        "create table z_parent (id int primary key, boss int references z_parent)",
                        "create table a_child (id int primary key, parent int references z_parent)");

        load(pair, "replace", "--max-rejects", "1").exits(0);

        assertThat(pair.target().count("a_child")).isEqualTo(1);
        assertThat(rejected(pair)).containsExactly("4 boss");
    }

    @Test
    void aPartitionedTableTakesSlicesAndRejectsARowWithNoPartition() {
        Pair pair = Pair.fromPostgres("create table t (id int); insert into t values (1), (2), (30)");
        pair.target()
                .execute(
                        "create table t (id int) partition by range (id); create table low partition of t for values from (0) to (10)",
                        "insert into t values (0), (5)");

        load(pair, "replace", "--replace-where", "id > 0", "--max-rejects", "1").exits(0);

        assertThat(pair.target().column("select id from t order by 1")).containsExactly("0", "1", "2");
    }
}
