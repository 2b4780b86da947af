package dev.landfall.cli.mysql;

import static dev.landfall.cli.mysql.Mariadb.lines;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MariadbTypesTest {
    private static final String[] POSTGRES = {
        """
        create table t (id int primary key, b bool, i bigint, n numeric(30,10), u numeric, wide numeric(90,40), f real, d float8,
          c char(4), s text, y bytea, j json, jb jsonb, g uuid, bits bit(9), day date, clock time, ts timestamp, tz timestamptz,
          span interval, a int[])""", """
        insert into t values (-1, true, -9223372036854775808, -0.0000000001, 1e34, 1e-40, 3.4028235e38, 4.9e-324, 'é',
          E'\\\\N\\t\\n\\r''"😀\\\\', '\\x005c0a09ff', '{ "a" : 1 }', '[1e30]', '00000000-0000-f000-8000-000000000001', '100000001',
          '0001-01-01', '24:00', '9999-12-31 23:59:59.999999', '1582-10-10 00:00+00', '-1 mon 2 days -00:00:00.5', '{1,NULL}')""", "insert into t (id, s, y, u) values (-2, '', '', 0), (-3, 'NULL', null, 10000)", """
        select setseed(0.25);
        insert into t (id, i, n, f, d, s, y, ts) select g, (random() - 0.5) * 1e19, (random() - 0.5) * 10 ^ (g % 30 - 10),
          random() * 10 ^ (g % 60 - 30), random() * 10 ^ (g % 600 - 300), chr(1 + (random() * 200)::int), decode(md5(random()::text), 'hex'),
          timestamp '0001-01-01' + random() * interval '3652000 days' from generate_series(1, 1000) g"""
    };
    private static final String COMPARED =
            "select id, b::int, i, n, trim_scale(u), wide::numeric, f, d, c::text, s, y, j::text, jb::jsonb, g::uuid, bits, day,"
                    + " extract(epoch from clock::interval), ts, tz::timestamp, span::interval, a::int[] from %s order by 1";

    private static final String MYSQL_COLUMNS = """
            id int primary key, ti tinyint unsigned, mi mediumint, bi bigint unsigned, n decimal(65,30), f float, fm double(9,2),
            c char(3), v varchar(9), e enum('2','1','it''s'), st set('a','b'), y year, bn binary(2), bl blob, bits bit(64), tm time(6),
            dt datetime(3), ts timestamp(6) null, p point, ip inet6, j json""";
    private static final String MYSQL_VALUES =
            "select id, ti, mi, bi, n, f * 1e0, fm * 1e0, c, hex(v), e, st, y + 0, hex(bn), hex(bl), hex(bits), concat(tm),"
                    + " concat(dt), concat(ts), hex(p), ip, j from %s order by 1";

    private static TestDatabase mariadbSource() {
        TestDatabase source = TestServer.mariadb().newDatabase("source");
        source.execute("create table t (" + MYSQL_COLUMNS + ")", """
                insert into t values (0, 255, -8388608, 18446744073709551615, -1e-30, 1.401298464324817e-45, -0.01, 'é', 'a\\\\ ', '1',
                  'a,b', 0, x'0000', x'5c4e', 18446744073709551615, '-838:59:59.999999', '0001-01-01 00:00:00.001',
                  '2038-01-19 03:14:07.999999', point(1, 2), '2001:db8::1', '{ }')""", """
                insert into t (id, bi, n, f, fm, e, tm) select seq, rand(1) * 1e19, rand(2) * pow(10, seq % 30), rand(3) * pow(10, seq % 38),
                  rand(4) * 2000 - 1000, 'it''s', sec_to_time(rand(5) * 6e6 - 3e6) from seq_1_to_1000""");
        return source;
    }

    /** Syncs twice, so as to show that the second run finds nothing to change. */
    private static void copy(String from, String table, String to, String into) {
        for (int run = 0; run < 2; run++) {
            Outcome.of("sync", from, to, "--table", table, "--target-table", into, "--on-schema-change", "fail")
                    .exits(0);
        }
    }

    private static void assertRoundTripFromPostgres(TestServer through, String scheme) {
        Pair pair = Pair.of(TestServer.postgres(), through, POSTGRES);
        copy(pair.source().url(), "t", pair.target().url(scheme), pair.target().name() + ".t");
        copy(pair.target().url(), "t", pair.source().url(), "public.back");
        assertThat(lines(pair.source(), COMPARED.formatted("back")))
                .isEqualTo(lines(pair.source(), COMPARED.formatted("t")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql"})
    void postgresValuesComeBackFromMariadb(String scheme) {
        assertRoundTripFromPostgres(TestServer.mariadb(), scheme);
    }

    @Test
    void mariadbKeepsItsOwnTypesAndValues() {
        TestDatabase source = mariadbSource();
        TestDatabase target = TestServer.mariadb().newDatabase("warehouse");
        copy(source.url(), "t", target.url(), target.name() + ".t");
        assertThat(lines(target, MYSQL_VALUES.formatted("t"))).isEqualTo(lines(source, MYSQL_VALUES.formatted("t")));
        String types = "select column_type from information_schema.columns where table_schema = database()"
                + " and table_name = 't' and left(column_name, 1) <> '_' order by ordinal_position";
        assertThat(target.column(types)).isEqualTo(source.column(types));
    }

    @Test
    void mariadbValuesComeBackFromPostgres() {
        TestDatabase source = mariadbSource();
        TestDatabase middle = TestServer.postgres().newDatabase("middle");
        copy(source.url(), "t", middle.url(), "public.t");
        source.execute(
                "create table back like t",
                "alter table back modify ip text, add _run_id_x int, add _synced_at_x datetime(6)");
        Outcome.of(
                        "sync",
                        middle.url(),
                        source.url(),
                        "--table",
                        "t",
                        "--target-table",
                        source.name() + ".back",
                        "--mode",
                        "replace",
                        "--exclude-column",
                        "_run_id*",
                        "--exclude-column",
                        "_synced_at*")
                .exits(0);
        assertThat(lines(source, MYSQL_VALUES.formatted("back"))).isEqualTo(lines(source, MYSQL_VALUES.formatted("t")));
    }

    @Test
    void wideRowsLongKeysAndLongCommentsFit() {
        String columns = IntStream.range(0, 100)
                .mapToObj(i -> "c" + i + " varchar(" + (i < 10 ? 9000 : 60) + ") default repeat('😀', 60)")
                .collect(joining(", "));
        Pair pair = Mariadb.fromPostgres(
                "create table t (a text, b bytea, n int, " + columns + ", primary key (a, b, n))",
                "comment on column t.a is '" + "😀".repeat(3000) + "'",
                "insert into t values ('a', 'b', 1), (repeat('x', 999), 'b', 1)");
        String[] options = {"--max-rejects", "1", "--type-map", "n=Mediumint Unsigned", "--on-schema-change", "fail"};
        pair.sync(options).exits(0);
        assertThat(pair.sync(options).exits(0).counts()).containsExactly(2L, 1L, 1L);
        assertThat(Mariadb.definition(pair.target(), "s_t")).contains("`n` mediumint(8) unsigned NOT NULL");
        assertThat(pair.target().value("select c99 from s_t")).isEqualTo("😀".repeat(60));
    }

    @Test
    void withoutLocalInfileRowsAreInsertedUpToTheSizeOfAPacket() {
        try (TestServer server = TestServer.newMariadb("--local-infile=0", "--max-allowed-packet=1M")) {
            assertRoundTripFromPostgres(server, "mysql");
            Pair pair = Pair.of(
                    TestServer.postgres(),
                    server,
                    "create table t (v text)",
                    "insert into t values ('1'), ('x'), ('3')");
            pair.target().execute("create table s_t (v enum('1', '3'))");
            assertThat(pair.sync("--mode", "append", "--max-rejects", "1")
                            .exits(0)
                            .counts())
                    .containsExactly(3L, 2L, 1L);
            pair.source().execute("insert into t values (repeat('x', 2000000))");
            assertThat(pair.sync("--mode", "append").exits(1).out()).contains("max_allowed_packet");
            assertThat(pair.sync("--target-table", pair.target().name() + ".u")
                            .exits(1)
                            .out())
                    .contains("max_allowed_packet");
        }
    }
}
