package dev.landfall.cli.sync;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TypesTest {
    /** Each type, then its awkward values. */
    private static final List<List<String>> BINARY = List.of(
            List.of("boolean", "t", "f"),
            List.of("smallint", "-32768", "32767"),
            List.of("integer", "-2147483648", "0"),
            List.of("bigint", "-9223372036854775808", "9223372036854775807"),
            List.of("numeric", "NaN", "-Infinity", "1e-40", "123456789012345678901234567890.1000"),
            List.of("numeric(7,2)", "-0.01", "99999.99"),
            List.of("real", "NaN", "-0", "1e-45", "16777216"),
            List.of("double precision", "-Infinity", "NaN", "5e-324", "2e23"),
            List.of("character(4)", "", "a b"),
            List.of("character varying(3)", "a  ", "中文😀"),
            List.of("text", "\\N", "a\tb\r\nc\\", "\\.", ""),
            List.of("json", "{\"b\": 1,  \"b\": 2.50}"),
            List.of("jsonb", "{\"a\": [1e100, null]}", "null"),
            List.of("uuid", "ffffffff-0000-4000-8000-000000000001"),
            List.of("bit(9)", "100000001"),
            List.of("date", "infinity", "4713-01-01 BC", "0007-03-04", "1582-10-10"),
            List.of("time without time zone", "24:00:00", "00:00:00.000001"),
            List.of("timestamp(6) without time zone", "2031-05-06 07:08:09.000123", "2021-03-14 02:30:00", "-infinity"),
            List.of("timestamp with time zone", "infinity", "-infinity", "0001-01-01 00:00:00+05 BC"),
            List.of("interval", "-1 year 2 days -00:00:00.000001", "1 mon -3 days 2562047:00:00"),
            List.of("bytea", "\\x", "\\x005c0a09ff"));

    private static final List<List<String>> NATIVE = List.of(
            List.of("integer[]", "{}", "[0:1][1:1]={{1},{NULL}}"),
            List.of("character varying(5)[]", "{\"a\tb\",\"NULL\",\"\\\\\"}"),
            List.of("tstzrange", "[2020-01-01 00:00+02,infinity)", "empty"),
            List.of("int4multirange", "{[1,2),[5,)}"),
            List.of("inet", "192.0.2.1", "2001:db8::/32"),
            List.of("macaddr8", "08:00:2b:01:02:03:04:05"),
            List.of("money", "-92233720368547758.08"),
            List.of("xml", "a<b c=\"&amp;\"/>"),
            List.of("tsvector", "'a b':1A 'c'"),
            List.of("polygon", "((0.1,0),(1e-300,1),(1,0))"),
            List.of("time with time zone", "12:00:00.5-03:30"),
            List.of("bit varying(5)", "", "101"),
            List.of("interval day to second(2)", "3 days 04:05:06.78"),
            List.of("\"char\"", "x"),
            List.of("pg_lsn", "16/B374D848"));

    @ParameterizedTest(name = "with types that travel as text: {0}")
    @ValueSource(booleans = {false, true})
    void postgresTypesKeepTheirTypeAndValue(boolean withNative) {
        List<List<String>> types =
                withNative ? Stream.concat(BINARY.stream(), NATIVE.stream()).toList() : BINARY;
        List<String> columns =
                IntStream.range(0, types.size()).mapToObj(i -> "c" + i).toList();
        Pair pair = Pair.fromPostgres(IntStream.range(0, types.size())
                .mapToObj(i -> "c" + i + " " + types.get(i).get(0))
                .collect(joining(", ", "create table t (", ")")));
        for (int row = 1; row <= 5; row++) {
            int place = row;
            pair.source()
                    .execute(types.stream()
                            .map(type -> place < type.size() ? "$v$" + type.get(place) + "$v$" : "null")
                            .collect(joining(", ", "insert into t values (", ")")));
        }

        assertThat(pair.sync().exits(0).counts()).containsExactly(5L, 5L, 0L);

        pair.assertEqual("t", String.join(", ", columns));
        assertThat(pair.target()
                        .column("select format_type(atttypid, atttypmod) from pg_attribute"
                                + " where attrelid = 'ods.s_t'::regclass and attname ~ '^c[0-9]' order by attnum"))
                .isEqualTo(types.stream().map(type -> type.get(0)).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void mysqlValuesArriveInTheNearestType(String scheme) {
        Pair pair = Pair.fromMariadb("""
                create table t (id int primary key, s tinyint(1), y year, u bigint unsigned, f float, dt datetime(6),
                  d time(3), c varchar(9) default 'n/a', e enum('low', 'high'), m set('a', 'b', 'c'), b bit(3), g point,
                  p char(5))""", """
                insert into t values (1, -7, 2155, 18446744073709551615, 16777216, '2031-05-06 07:08:09.000123',
                  '-838:59:58.250', null, 'high', 'a,c', b'101', point(1, 2), 'ab')""");

        Outcome.of("sync", pair.source().url(scheme), pair.target().url(), "--name", "s")
                .exits(0);

        assertThat(pair.target().rows("select s, y, u, f::float8, dt, d, c, e, m, b, p || '|' from ods.s_t"))
                .containsExactly(Arrays.asList(
                        "-7",
                        "2155",
                        "18446744073709551615",
                        "16777216",
                        "2031-05-06 07:08:09.000123",
                        "-838:59:58.25",
                        null,
                        "high",
                        "a,c",
                        "101",
                        "ab|"));
        assertThat(pair.target().value("select encode(g, 'hex') from ods.s_t"))
                .isEqualToIgnoringCase(pair.source().value("select hex(g) from t"));
    }

    @Test
    void anAllZeroDateBecomesNullAndIsCountedWhileAPartlyZeroOneIsAReject() {
        Pair pair = Pair.fromMariadb(
                "set sql_mode = ''",
                "create table t (id int primary key, d datetime not null)",
                "insert into t values (1, '0000-00-00'), (2, '0007-03-04'), (3, '2020-00-15'), (4, '2020-01-15')");

        Outcome outcome =
                Outcome.of(pair.arguments("sync", "--max-rejects", "1")).exits(0);

        assertThat(outcome.out()).contains("1 all-zero date became NULL");
        assertThat(pair.target().column("select d from ods.s_t order by id"))
                .containsExactly(null, "0007-03-04 00:00:00", "2020-01-15 00:00:00");
        assertThat(pair.rejects().get(0).get("row").get("d").asString()).isEqualTo("2020-00-15 00:00:00");
    }
}
