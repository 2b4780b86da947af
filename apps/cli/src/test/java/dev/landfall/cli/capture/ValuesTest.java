package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import dev.landfall.cli.support.Landed;
import org.junit.jupiter.api.Test;

class ValuesTest {
    private static final String POSTGRES = """
            boolean | true | false
            smallint | -32768 | 32767
            bigint | -9223372036854775808 | 9223372036854775807
            numeric | 'NaN' | '-Infinity' | 1.500 | -0.000000000000000000000000000000000000001 | 1e40
            numeric(5,-2) | 1234500
            real | 'NaN' | '-0' | 1.17549435e-38 | 0.1 | 1e-45
            float8 | '-Infinity' | 0.1 | 1.7976931348623157e308 | 5e-324
            char(4) | 'a' | ''
            text | '' | E'a\\\\b\\n\\t😀' | '__debezium_unavailable_value'
            bytea | '' | '\\x00ff5c'
            json | '{"b": 1,  "a": 1.0}'
            jsonb | '{"b": 1, "a": [1.50, null]}' | 'null'
            uuid | '00112233-4455-6677-8899-aabbccddeeff'
            bit(9) | B'100000001'
            varbit | B'' | B'101'
            date | 'infinity' | '0044-03-15 BC' | '0007-03-04' | '1582-10-10' | '5874897-12-31'
            time | '24:00:00' | '00:00:00.000001'
            timetz | '12:00:00+05:45'
            timestamp | '2031-05-06 07:08:09.000123' | '2021-03-14 02:30:00' | '-infinity' | '0001-01-01 BC' | '294276-12-31 23:59:59.999999'
            timestamptz | 'infinity' | '1800-01-01 00:00:00+01:23' | '2030-01-01 08:00:00+08'
            interval | '1 year 2 mons -3 days 04:05:06.000007' | '-00:00:00.5' | '0' | '-1 mons +2562047788 hours'
            money | 92233720368547758.07
            point | '(1,0.1)'
            inet | '::1' | '10.0.0.1/8'
            int4range | '[1,5)' | 'empty'
            int[] | '[0:1]={1,NULL}' | '{{1},{2}}'
            timestamptz[] | '{"2030-01-01 08:00:00+08"}'
            xml | '<a> b</a>'
            "char" | 'x'
            mood | 'glad'
            pair | '(1,)' | '(,)'
            positive | 7
            """;

    private static final String MARIADB = """
            year(2) | 1999 | 2005
            uuid | '00112233-4455-6677-8899-aabbccddee00' | '123e4567-e89b-12d3-a456-426614174000'
            inet6 | '::ffff:1.2.3.4' | '2001:db8::' | '::'
            inet4 | '10.0.0.0'
            geometry | st_geomfromtext('linestring(0 0, 1 1)', 4326)
            char(3) collate utf8mb4_nopad_bin | 'a ' | 'a\\t'
            """;

    @Test
    void postgresValuesAreTheSameByLogAsByCopy() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                "create type mood as enum ('glad')",
                "create type pair as (a int, b text)",
                "create domain positive as int check (value > 0)")) {
            CapturedValues.check(mirror, mirror.source.url(), POSTGRES, "set time zone 'Asia/Shanghai'");
        }
    }

    @Test
    void mariadbValuesAreTheSameByLogAsByCopy() {
        try (Mirror mirror = new Mirror(Kind.MARIADB)) {
            CapturedValues.checkMySqlFamily(mirror, mirror.source.url(), MARIADB);
        }
    }

    @Test
    void badValuesAreRejectedLargeOnesArriveAndNullIsNotTheDefault() {
        try (Mirror mirror = new Mirror(
                Kind.MARIADB,
                "create table t (id int primary key, d datetime, c longtext default 'n/a', e enum('low', 'high'))")) {
            mirror.start().await("select count(*) from @t", "0");
            mirror.source.execute(
                    "set sql_mode = ''",
                    "insert into t (id, d) values (1, '2020-00-15 00:00:00'), (2, '0007-03-04 00:00:00')",
                    "insert into t (id, c) values (3, concat('a', char(0), 'b')), (4, null), (5, repeat('x', 20000000))",
                    "set global binlog_row_metadata = FULL",
                    "insert into t (id, e) values (6, 'high')",
                    "set global binlog_row_metadata = default");

            mirror.await(
                    "select id, d::text, length(c), e from @t order by id",
                    "2|0007-03-04 00:00:00|3|null",
                    "4|null|null|null",
                    "5|null|20000000|null",
                    "6|null|3|high");
            assertThat(new Landed(mirror.target).rejects())
                    .hasSize(2)
                    .anyMatch(row -> row.contains("2020-00-15 00:00:00"))
                    .anyMatch(row -> row.contains("a\\u0000b"));
        }
    }
}
