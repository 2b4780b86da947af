package dev.landfall.cli.mysql84;

import static dev.landfall.cli.mysql84.Logins.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values from and into MySQL. */
class TypesChecks {
    private static final String[] MYSQL = {
        """
        create table t (id int primary key, ti tinyint unsigned, b boolean, bi bigint unsigned, n decimal(65,30), f float, d double,
          c char(3), v varchar(9), g varchar(9) charset gbk, e enum('2','1','it''s'), st set('a','b'), y year, bn binary(2), bl blob,
          bits bit(64), tm time(6), day date, dt datetime(3), ts timestamp(6), p point srid 4326, j json, twice int as (id * 2))""",
        """
        insert into t values (0, 255, 2, 18446744073709551615, -1e-30, 1.401298464324817e-45, -1.7976931348623157e308, 'é', 'a\\\\ 😀 ',
          '中', '1', 'a,b', 0, x'0000', x'5c4e', 18446744073709551615, '-838:59:59', '0001-01-01', '9999-12-31 23:59:59.999',
          '2038-01-19 03:14:07.999999', st_geomfromtext('point(1 2)', 4326),
          json_object('a "b".c', json_array(0.9999999999999999e0, 1e-300, 18446744073709551615, 'é\\n😀', null),
            '', 12345678901234567890123.456, 'price', 9.50), default)""",
        "insert into t (id, v, j) values (-1, '', 'null'), (-2, 'NULL', cast(123456789.12345679e0 as json)), (-3, null, null)",
        """
        insert into t (id, bi, n, f, d, tm, j) with recursive s(i) as (select 1 union all select i + 1 from s where i < 200)
        select i, rand(1) * 1e19, rand(2) * pow(10, i % 30), rand(3) * pow(10, i % 38), rand(4) * pow(10, 3 * i - 300),
          sec_to_time(rand(5) * 6e6 - 3e6), json_array(rand(6) * 180, json_object('x', rand(7) * pow(10, 3 * i - 300))) from s"""
    };
    private static final String MYSQL_VALUES =
            "select id, ti, b + 0, bi, n, f * 1e0, d, c, hex(v), convert(g using utf8mb4), e, st, y + 0, hex(bn), hex(bl), hex(bits),"
                    + " concat(tm), concat(day), concat(dt), concat(ts), hex(p), concat(j), twice from %s order by 1";

    private static final String[] POSTGRES = {
        """
        create table t (id int primary key, b bool, i bigint, n numeric(30,10), u numeric, wide numeric(90,40), f real, d float8,
          c char(4), s text, y bytea, j json, jb jsonb, g uuid, bits bit(9), day date, clock time, ts timestamp, tz timestamptz,
          span interval, a int[])""", """
        insert into t values (1, true, -9223372036854775808, -0.0000000001, 1e34, 1e-40, 3.4028235e38, 4.9e-324, 'é',
          E'\\\\N\\t\\n\\r''"😀\\\\', '\\x005c0a09ff', '{ "a" : 1, "a" : 2 }', '[0.12345678901234567890123]',
          '00000000-0000-f000-8000-000000000001', '100000001', '0001-01-01', '24:00', '9999-12-31 23:59:59.999999',
          '1582-10-10 00:00+00', '-1 mon 2 days -00:00:00.5', '{1,NULL}')""", "insert into t (id, s, y, u) values (2, '', '', 0), (3, 'NULL', null, 10000)"
    };
    private static final String POSTGRES_VALUES =
            "select id, b::int, i, n, trim_scale(u), wide::numeric, f, d, c::text, s, y, j::text, jb::jsonb, g::uuid, bits, day,"
                    + " extract(epoch from clock::interval), ts, tz::timestamp, span::interval, a::int[] from %s order by 1";

    @Test
    void mysqlKeepsItsOwnTypesAndValuesWithAndWithoutLocalInfile() {
        Logins logins = Logins.withinMysql(MYSQL);
        List<String> expected = lines(logins.source(), MYSQL_VALUES.formatted("t"));
        String types = "select column_type from information_schema.columns where table_schema = database()"
                + " and table_name = '%s' and left(column_name, 1) <> '_' order by ordinal_position";

        logins.sync().exits(0);

        assertThat(logins.landed(MYSQL_VALUES.formatted("s_t"))).isEqualTo(expected);
        assertThat(logins.landed(types.formatted("s_t"))).isEqualTo(lines(logins.source(), types.formatted("t")));
        logins.verify().exits(0);

        logins.source().execute("update t set j = null");
        for (int localInfile = 0; localInfile < 2; localInfile++) {
            logins.target().execute("delete from s_t");
            GlobalSetting.during(
                    "local_infile",
                    localInfile,
                    () -> logins.by("mariadb", "")
                            .sync("--on-schema-change=fail")
                            .exits(0));
            assertThat(logins.landed(MYSQL_VALUES.formatted("s_t")))
                    .isEqualTo(lines(logins.source(), MYSQL_VALUES.formatted("t")));
        }
    }

    @Test
    void mysqlValuesComeBackFromPostgres() {
        Logins logins = Logins.withinMysql(MYSQL);
        TestDatabase middle = TestServer.postgres().newDatabase("middle");
        logins.target().execute("create table back like " + logins.source().name() + ".t");

        Outcome.of("sync", logins.sourceUrl(), middle.url(), "--name=s").exits(0);
        Outcome.of("verify", logins.sourceUrl(), middle.url(), "--name=s").exits(0);
        Outcome.of(
                        "sync",
                        middle.url(),
                        logins.targetUrl(),
                        "--table=ods.s_t",
                        "--target-table=" + logins.target().name() + ".back",
                        "--mode=replace",
                        "--exclude-column=_run_id*",
                        "--exclude-column=_synced_at*")
                .exits(0);

        // PostgreSQL spells the exponents of JSON's numbers in full.
        String others = MYSQL_VALUES.replace(" concat(j),", "");
        assertThat(logins.landed(others.formatted("back"))).isEqualTo(lines(logins.source(), others.formatted("t")));
        assertThat(logins.landed("select id from back b join %s.t t using (id) where not b.j <=> t.j"
                        .formatted(logins.source().name())))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void aViewAndAQueryHaveTheValuesOfTheirTable(String scheme) {
        Logins logins = Logins.withinMysql(MYSQL).by(scheme, "");
        logins.source().execute("delete from t where id > 3", "create view v as select * from t");
        TestDatabase target = TestServer.postgres().newDatabase("warehouse");

        Outcome.of("sync", logins.sourceUrl(), target.url(), "--name=s", "--table=t", "--table=v")
                .exits(0);
        Outcome.of(
                        "sync",
                        logins.sourceUrl(),
                        target.url(),
                        "--query=select * from t",
                        "--key=id",
                        "--cursor=ts",
                        "--target-table=ods.q")
                .exits(0);

        String values = "select to_jsonb(t) - '_synced_at' - '_run_id' from ods.%s t order by id";
        List<String> expected = lines(target, values.formatted("s_t"));
        assertThat(lines(target, values.formatted("s_v"))).hasSize(7).isEqualTo(expected);
        assertThat(lines(target, values.formatted("q"))).isEqualTo(expected);
    }

    @Test
    void mariadbsOwnTypesLandAndNeedNoChangeAfterwards() {
        Logins logins = Logins.from(
                TestServer.mariadb(),
                "create table t (id int(4) zerofill primary key, y year, g uuid, ip inet6, j json, p geometrycollection, f double(9,2))",
                "insert into t values (7, 1999, '00000000-0000-1000-8000-000000000001', '::1', '[1.10 ]',"
                        + " geometrycollection(point(1, 2)), 0.01)");
        logins.sync("--mode=append", "--cursor=id").exits(0);

        logins.sync("--mode=append", "--cursor=id", "--on-schema-change=fail").exits(0);

        assertThat(logins.landed("select concat(id), y + 0, g, ip, j, st_astext(p), f from s_t"))
                .containsExactly(
                        "0007 1999 00000000-0000-1000-8000-000000000001 ::1 [1.10 ] GEOMETRYCOLLECTION(POINT(1 2)) 0.01");
    }

    @Test
    void postgresValuesComeBackFromMysql() {
        Logins logins = Logins.fromPostgres(POSTGRES);
        for (int localInfile = 0; localInfile < 2; localInfile++) {
            GlobalSetting.during(
                    "local_infile",
                    localInfile,
                    () -> logins.sync("--table=t", "--on-schema-change=fail").exits(0));

            Outcome.of("sync", logins.targetUrl(), logins.sourceUrl(), "--table=s_t", "--target-table=public.back")
                    .exits(0);

            assertThat(lines(logins.source(), POSTGRES_VALUES.formatted("back")))
                    .isEqualTo(lines(logins.source(), POSTGRES_VALUES.formatted("t")));
        }
        logins.verify("--table=t").exits(0);
    }

    @ParameterizedTest
    @CsvSource({"1, 1024", "0, 1024", "1, 0"})
    void aValueThatTheServerWouldChangeIsARejectWithItsReason(int localInfile, int listedWarnings) {
        Logins logins = Logins.fromPostgres(
                "create table t (id int, n int, d numeric, v text, l text, ts timestamp, j text, p bytea)",
                "insert into t (id, n) select g, 1 from generate_series(1, 20) g",
                "update t set n = 256 where id = 3",
                "update t set d = 1.55 where id = 5",
                "update t set v = 'abc  ' where id = 7",
                "update t set l = '中' where id = 9",
                "update t set ts = '2200-01-01' where id = 11",
                "update t set j = '[' where id = 13",
                "update t set j = '[1.' || repeat('1', 70) || ']' where id = 15",
                "update t set p = '\\x000000000101000000000000000000f03f0000000000000040' where id = 17");
        logins.target()
                .execute(
                        "create table s_t (id int, n tinyint unsigned, d decimal(4,1), v varchar(3), l text charset latin1,"
                                + " ts timestamp, j json, p point srid 4326)");

        GlobalSetting.during(
                "local_infile",
                localInfile,
                () -> GlobalSetting.during(
                        "max_error_count",
                        listedWarnings,
                        () -> logins.sync("--mode=append", "--max-rejects=8").exits(0)));

        assertThat(logins.landed("select id from s_t where id % 2 = 1 order by 1"))
                .containsExactly("1", "19");
        assertThat(logins.target().count("s_t")).isEqualTo(12);
        List<String> reasons = logins.landed("select column_name, reason from _landfall_rejects order by row_position");
        if (listedWarnings == 0) {
            assertThat(reasons.get(0)).contains("max_error_count");
        } else {
            assertThat(reasons)
                    .map(reason -> reason.split(" ", 2)[0])
                    .containsExactly("n", "d", "v", "l", "ts", "j", "j", "p");
            assertThat(reasons.get(0)).contains("Out of range");
            assertThat(reasons).noneMatch(reason -> reason.contains("_landfall_"));
        }
    }
}
