package dev.landfall.cli.verify;

import static dev.landfall.cli.verify.Checks.counts;
import static dev.landfall.cli.verify.Checks.examples;
import static dev.landfall.cli.verify.Checks.server;
import static dev.landfall.cli.verify.Checks.verify;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Pair;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
    /** Each type, a value, the nearest other one, and then awkward ones. */
    private static final List<List<String>> POSTGRES = List.of(
            List.of("boolean", "t", "f"),
            List.of("smallint", "-32768", "-32767"),
            List.of("integer", "0", "1"),
            List.of("bigint", "9223372036854775807", "9223372036854775806"),
            List.of("numeric(12,4)", "1", "10000", "0", "-0.0001"),
            List.of("numeric(7,2)", "0.01", "-0.01"),
            List.of("real", "16777216", "16777218", "1e-30"),
            List.of("double precision", "0.1", "0.10000000000000002", "5e-300"),
            List.of("character(4)", "a", " a", ""),
            List.of("character varying(3)", "a", "a ", "中文😀"),
            List.of("text", "é", "e", "a\tb\r\nc\\", ""),
            List.of("json", "{\"b\": 1}", "{\"b\": 2}"),
            List.of("jsonb", "{\"a\": [1, 2]}", "{\"a\": [2, 1]}", "null"),
            List.of("uuid", "ffffffff-0000-4000-8000-000000000001", "ffffffff-0000-4000-8000-000000000002"),
            List.of("bit(9)", "100000001", "100000000"),
            List.of("date", "1582-10-10", "1582-10-11"),
            List.of("time", "00:00:00", "00:00:00.000001"),
            List.of("timestamp", "2021-03-14 02:30:00", "2021-03-14 02:30:00.000001"),
            List.of("timestamptz", "2021-03-14 02:30:00+00", "2021-03-14 02:30:00+01"),
            List.of("interval", "1 day", "24 hours"),
            List.of("bytea", "\\x", "\\x00"),
            List.of("integer[]", "{1,NULL}", "{1}", "{}"),
            List.of("tstzrange", "[2020-01-01 00:00+02,)", "(2020-01-01 00:00+02,)", "empty"),
            List.of("inet", "192.0.2.1", "192.0.2.1/24", "2001:db8::/32"),
            List.of("money", "1.00", "1.01"),
            List.of("xml", "<a/>", "<b/>"),
            List.of("timetz", "12:00:00+01", "12:00:00+02"),
            List.of("mood", "low", "high"));

    private static final List<List<String>> MARIADB = List.of(
            List.of("tinyint(1)", "1", "2"),
            List.of("year", "2155", "2154"),
            List.of("int unsigned", "4294967295", "4294967294"),
            List.of("bigint unsigned", "18446744073709551615", "18446744073709551614", "0"),
            List.of("decimal(20,6)", "1.5", "1.500001", "0"),
            List.of("float", "16777216", "16777218", "0.1"),
            List.of("double", "0.1", "0.10000000000000002"),
            List.of("char(5)", "ab", "AB", ""),
            List.of("varchar(5)", "ab", "ab "),
            List.of("text", "é", "e"),
            List.of("enum('low', 'high')", "low", "high"),
            List.of("set('a', 'b')", "a", "a,b", ""),
            List.of("json", "{\"b\": 1}", "{\"b\": \"1\"}", "{\"z\":1e2,  \"a\":[1.50, \"\\\\u00e9\"], \"z\": -0.0}"),
            List.of("date", "0007-03-04", "0007-03-05"),
            List.of("time(3)", "-838:59:58.250", "-838:59:58.251"),
            List.of("datetime(6)", "2021-03-14 02:30:00", "2021-03-14 02:30:00.000001"),
            List.of("timestamp(6) null", "2021-11-07 01:30:00", "2021-11-07 02:30:00"),
            List.of("binary(3)", "a", "b"),
            List.of("blob", "", " "),
            List.of("uuid", "ffffffff-0000-4000-8000-000000000001", "ffffffff-0000-4000-8000-000000000002"),
            List.of("inet6", "1:0:2:3:4:5:6:7", "1:2:0:3:4:5:6:7", "::ffff:1.2.3.4", "::"));

    @ParameterizedTest(name = "{0} to {1}")
    @CsvSource({"postgresql,postgresql", "mariadb,postgresql", "postgresql,mariadb", "mariadb,mariadb"})
    void everyTypeIsCleanAfterASyncAndItsLeastChangeIsFoundAndRepaired(String from, String to) {
        List<List<String>> types = from.equals("mariadb") ? MARIADB : POSTGRES;
        Pair pair = Pair.of(server(from), server(to));
        if (from.equals("postgresql")) {
            pair.source().execute("create type mood as enum ('low', 'high')");
        }
        pair.source()
                .execute(IntStream.range(0, types.size())
                        .mapToObj(i -> "c" + i + " " + types.get(i).get(0))
                        .collect(joining(", ", "create table t (id int primary key, ", ")")));
        for (int id = 1; id <= 5; id++) {
            int place = id;
            pair.source()
                    .execute(types.stream()
                            .map(type -> place < type.size() ? "'" + type.get(place) + "'" : "null")
                            .collect(joining(", ", "insert into t values (" + id + ", ", ")")));
        }
        pair.sync().exits(0);
        assertThat(counts(verify(pair).exits(0))).isEmpty();

        pair.source()
                .execute(IntStream.range(0, types.size())
                        .mapToObj(i -> "c" + i + " = '" + types.get(i).get(2) + "'")
                        .collect(joining(", ", "update t set ", " where id = 1")));

        assertThat(examples(verify(pair).exits(5)))
                .containsExactly("different id=1 "
                        + IntStream.range(0, types.size())
                                .mapToObj(i -> "c" + i)
                                .toList());
        assertThat(counts(verify(pair, "--repair").exits(0))).isEmpty();
    }

    @Test
    void valuesThatAreNotFiniteAreEqualToThemselvesAlone() {
        Pair pair = Pair.fromPostgres(
                "create table t (id int primary key, n numeric, f float8, d date)",
                "insert into t values (1, 'NaN', 'NaN', 'infinity'), (2, 'Infinity', 'Infinity', '-infinity'), (3, 0, '-0', null)");
        pair.sync().exits(0);
        verify(pair).exits(0);
        pair.target()
                .execute(
                        "update ods.s_t set n = 0, f = 0, d = null where id = 1",
                        "update ods.s_t set n = -n, f = -f where id > 1");

        assertThat(examples(verify(pair).exits(5)))
                .containsExactly("different id=1 [n, f, d]", "different id=2 [n, f]");
    }

    @Test
    void aUsersColumnsAreComparedByValueInTheirOwnTypes() {
        Pair pair = Pair.fromPostgres(
                "create table t (id int primary key, n numeric, c varchar(3), j text, f real, d date, p text, m numeric(5,1))",
                "insert into t values (1, 1.5, 'a', '{\"b\":1,\"a\":2.0}', 0.1, '2020-02-29', 'high', 2.5), (2, 0.000, '', '[]', 0, null, null, 0)");
        pair.target()
                .execute(
                        "create type mood as enum ('low', 'high')",
                        "create domain price as numeric(9,3)",
                        "create table mine (note text default 'x', m price, p mood, d timestamp, f float8, j jsonb, c char(6), n numeric(9,4),"
                                + " id numeric(9,2) primary key)");
        pair.sync("--target-table", "public.mine", "--mode", "replace").exits(0);
        assertThat(counts(verify(pair).exits(0))).isEmpty();

        pair.target()
                .execute(
                        "update mine set j = '{\"a\": 2}', note = 'y' where id = 1",
                        "insert into mine (id) values (2.5)");

        assertThat(examples(verify(pair).exits(5))).containsExactly("extra id=2.50", "different id=1.00 [j]");
        verify(pair, "--repair").exits(0);
        assertThat(pair.target().column("select note from mine order by id")).containsExactly("y", "x");
    }
}
