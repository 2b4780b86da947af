package dev.landfall.cli.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Landed;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTest {
    private static Outcome query(Pair pair, String select, String... options) {
        return pair.sync(Stream.concat(Stream.of("--query", select, "--target-table", "ods.q"), Stream.of(options))
                .toArray(String[]::new));
    }

    private static void assertLikeTheTable(Pair pair) {
        Landed landed = new Landed(pair.target());
        assertThat(landed.types("ods.q")).isEqualTo(landed.types("ods.s_t"));
        String row = "select to_jsonb(t) - '_synced_at' - '_run_id' from %s t order by id";
        assertThat(landed.rows(row.formatted("ods.q"))).isNotEmpty().isEqualTo(landed.rows(row.formatted("ods.s_t")));
    }

    @Test
    void aPostgresQueryHasTheTypesAndValuesOfItsTable() {
        Pair pair = Pair.fromPostgres("create domain code as varchar(3); create type mood as enum ('ok')", """
                create table t (id int, n numeric(7,2), c code, cs code[], m mood, ts timestamptz(3), iv interval day to second(2),
                  b bit(3), j jsonb, r int4range, ch char(4))""", """
                insert into t values (1, 1.5, 'a', '{b}', 'ok', 'infinity', '1 day', '101', '{"a": 1}', '[1,2)', 'x');
                insert into t (id) values (2)""");
        pair.sync().exits(0);
        query(pair, "select * from t where j ? 'a' or j is null; -- all of it").exits(0);
        assertLikeTheTable(pair);
        query(pair, "select row(id, ';') as pair, null as nothing from t where id = 1", "--take-over")
                .exits(0);
        assertThat(pair.target().column("select pair from ods.q")).containsExactly("(1,;)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void aMySqlQueryHasTheTypesAndValuesOfItsTable(String scheme) {
        Pair pair = Pair.fromMariadb("""
                create table t (id int, ti tinyint(1), su smallint unsigned, iu int unsigned, bu bigint unsigned, n decimal(7,2),
                  nu decimal(5,0) unsigned, f float, g double, c char(3), v varchar(9) charset latin1, k varchar(4) charset cp1251,
                  tx text, e enum('a', 'b'), s set('x', 'y'), b1 bit(1), b bit(9), y year, d date, tm time(2), dt datetime(3),
                  d0 datetime, ts timestamp(6) null, vb varbinary(5), bl blob, p point, u uuid, ip inet6)""", """
                insert into t values (1, 5, 65535, 4294967295, 18446744073709551615, -1.5, 99999, 1.2345678, 0.1, 'a', 'é', 'ж', '😀',
                  'b', 'x,y', 1, 257, 2024, '2024-02-29', '-838:00:00.25', '2024-03-10 02:30:00.123', '0000-00-00',
                  '2024-01-01 00:00:00.000001', x'00ff', x'80', point(1, 2), '123e4567-e89b-12d3-a456-426655440000', '::1')""", "insert into t (id) values (2)");
        pair.sync().exits(0);
        Outcome.of(
                        "sync",
                        pair.source().url(scheme),
                        pair.target().url(),
                        "--target-table",
                        "ods.q",
                        "--query",
                        "select * from t # it's all\n;")
                .exits(0);
        assertLikeTheTable(pair);
        String computed =
                "with w as (select * from t) select max(dt) as at, sum(n) / 3 as third, count(*) as c, null as z, '?{d}' as q,"
                        + " max(tm) + interval 1 second as later, concat(max(k), '!') as k from w union all select null, 1, 2, null, '', null, ''";
        Outcome.of(
                        "sync",
                        pair.source().url(scheme),
                        pair.target().url(),
                        "--target-table",
                        "ods.c",
                        "--query",
                        computed)
                .exits(0);
        assertThat(new Landed(pair.target()).rows("select at, third, c, z, q, later, k from ods.c order by third"))
                .containsExactly(
                        "2024-03-10 02:30:00.123|-0.500000|2|null|?{d}|-837:59:59.25|ж!",
                        "null|1.000000|2|null||null|");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aQueryIsFilteredSplitAndReadByACursor(boolean postgres) {
        String[] setUp = {
            "create table t (id int primary key, n int)", "insert into t values (1, 1), (2, 1), (3, 1), (4, 2), (5, 3)"
        };
        Pair pair = postgres ? Pair.fromPostgres(setUp) : Pair.fromMariadb(setUp);
        String select = "with w as (select * from t) select id, n * 1.5 as x, n from w order by id limit 100";
        String[] options = {"--where", "id > 1", "--key", "id", "--split-key", "id", "--splits", "3", "--cursor", "n"};
        assertThat(query(pair, select, options).exits(0).counts()).containsExactly(4L, 4L, 0L);
        pair.source().execute("update t set n = 4 where id = 2");
        assertThat(query(pair, select, options).exits(0).counts().get(0)).isLessThan(4);
        assertThat(pair.target().column("select x from ods.q order by id")).containsExactly("6.0", "1.5", "3.0", "4.5");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aQueryThatCannotBeATableIsRefused(boolean postgres) {
        String setUp = "create table t (id int)";
        Pair pair = postgres ? Pair.fromPostgres(setUp) : Pair.fromMariadb(setUp);
        assertThat(query(pair, "select * from t a, t b").exits(2).err()).contains("two columns named id");
        assertThat(query(pair, "select id, id + 1 from t").exits(2).err()).contains("Column 2 of --query has no name");
        assertThat(query(pair, "select nope from t").exits(2).err()).contains("--query cannot be read", "nope");
        assertThat(query(pair, "delete from t").exits(2).err()).contains("takes a SELECT");
        assertThat(query(pair, "select id from t", "--table", "t").exits(2).err())
                .contains("cannot be combined with --table");
        assertThat(pair.sync("--query", "select id from t").exits(2).err()).contains("needs --target-table");
    }

    @Test
    void aQueryCannotWrite() {
        Pair pair = Pair.fromPostgres("create sequence s");
        assertThat(query(pair, "select nextval('s') as n").exits(2).err()).contains("read-only");
        assertThat(pair.source().value("select is_called from s")).isEqualTo("f");
    }
}
