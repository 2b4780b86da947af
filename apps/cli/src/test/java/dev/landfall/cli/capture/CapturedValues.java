package dev.landfall.cli.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Writes each value once before a capture's copy and once after it, and checks that it lands the same both ways. Each line
 * of a table has a type and up to seven values of it.
 */
public final class CapturedValues {
    private static final String MYSQL_FAMILY = """
            tinyint(1) | 0 | 3 | -7
            tinyint unsigned | 255
            smallint unsigned | 65535
            mediumint | -8388608 | 8388607
            int unsigned zerofill | 4294967295 | 7
            bigint | -9223372036854775808
            bigint unsigned | 9223372036854775808 | 18446744073709551615
            year | 1901 | 2155 | 0
            decimal(65,30) | -12345678901234567890123456789012345.123456789012345678901234567890 | 0 | 0.000000000000000000000000000001
            decimal(4,4) | -0.0001 | 0.9999
            decimal(18,9) | -1 | 999999999.000000001
            decimal(10,0) | -9999999999 | 1
            float | 0.1 | 1.2345678e38
            double(10,2) | 1.005 | -3
            double | 5e-324 | 0.1
            bit(1) | 1 | 0
            bit(9) | 257
            bit(64) | 18446744073709551615
            date | '1990-06-15' | '0000-00-00' | '0007-03-04' | '1582-10-10'
            datetime | '2021-03-14 02:30:00' | '0000-00-00 00:00:00' | '9999-12-31 23:59:59'
            datetime(6) | '2031-05-06 07:08:09.000123'
            datetime(3) | '2031-05-06 07:08:09.120'
            datetime(1) | '2031-05-06 07:08:09.9'
            timestamp(2) null | '2030-01-01 08:00:00.25' | '0000-00-00 00:00:00' | '1970-01-01 00:00:01'
            time | '-838:59:59' | '00:00:00'
            time(1) | '-00:00:00.1' | '-00:00:01' | '12:00:00.5'
            time(3) | '49:10:00.250' | '-00:00:01.001' | '838:59:59'
            time(6) | '-01:02:03.000004'
            char(5) | 'a ' | '' | '😀'
            char(100) | 'long enough for two bytes of length'
            varchar(300) | 'a ' | 'é😀\\\\'
            varchar(9) character set latin1 | 'é€' | _latin1 x'818D'
            char(3) character set gbk | '中文' | 'a'
            varchar(9) character set sjis | _sjis x'5C7E' | 'ア'
            char(3) character set utf16 | 'a😀'
            text character set koi8r | 'мир'
            longtext | repeat('x', 70000)
            binary(4) | x'0100' | x''
            varbinary(4) | x'0100'
            blob | x'00ff'
            json | '{"b": 1,  "a": 1.0}'
            enum('low','it''s','a\\\\b','é','😀','what?') | 'low' | 2 | 3 | 4 | 5 | 6
            set('a','b','c') | 'a,c' | ''
            set('','a') | 3 | 1
            point | point(1, 2)
            float(7,3) | -0.0001 | 1234.567
            char(3) character set ucs2 | 'a ' | '中'
            """;

    private CapturedValues() {}

    /** Checks the types that MySQL and MariaDB share, every character set of the server, and the given types. */
    public static void checkMySqlFamily(Mirror mirror, String url, String ownTypes) {
        String charsets = mirror.source.column("show character set").stream()
                .map(name -> "varchar(20) character set " + name + " | 'a?é中мア€' | 'a[~'\n")
                .collect(joining());
        check(mirror, url, MYSQL_FAMILY + ownTypes + charsets, "set sql_mode = ''");
    }

    static void check(Mirror mirror, String url, String table, String session) {
        List<String[]> lines =
                table.lines().map(line -> line.split(" \\| ", -1)).toList();
        String columns = IntStream.range(0, lines.size()).mapToObj(i -> "c" + i).collect(joining(", "));
        IntFunction<String> insert = first -> IntStream.range(1, 8)
                .mapToObj(row -> lines.stream()
                        .map(line -> row < line.length ? line[row] : "null")
                        .collect(joining(", ", "(" + (first + row) + ", ", ")")))
                .collect(joining(", ", "insert into t values ", ""));
        mirror.source.execute(
                session,
                IntStream.range(0, lines.size())
                        .mapToObj(i -> "c" + i + " " + lines.get(i)[0])
                        .collect(joining(", ", "create table t (id int primary key, ", ")")),
                insert.apply(0));
        mirror.startAs(url).await("select count(*) from @t", "7");
        mirror.source.execute(session, insert.apply(100));
        mirror.await("select count(*) from @t", "14");

        for (int i = 0; i < lines.size(); i++) {
            String values = "select c" + i + "::text from @t where id %s 100 order by id";
            assertThat(mirror.rows(values.formatted(">")))
                    .as(lines.get(i)[0])
                    .isEqualTo(mirror.rows(values.formatted("<")));
        }
        assertThat(mirror.rows("select num_nonnulls(" + columns + ") from @t where id = 101"))
                .containsExactly(Integer.toString(lines.size()));
        assertThat(mirror.running().notices()).doesNotContain("copied again");
        mirror.awaitEqual("t");
    }
}
