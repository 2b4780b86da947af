package dev.landfall.reader;

import static dev.landfall.reader.Fixture.batches;
import static dev.landfall.reader.Fixture.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.Selection;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TimeZone;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"CONNECTOR_J", "MARIADB_DRIVER"})
class MySqlValuesTest {
    private static final String LAX = "set sql_mode = 'ALLOW_INVALID_DATES'";

    /** The declared type, the logical type, then each value as SQL and, where that differs, as it is read. */
    private static final String EDGES = """
            tinyint(1) | int16 | 0 | 3 | -7
            tinyint unsigned | int16 | 255
            year | int16 | 1901 | 2155 | 0
            smallint | int16 | -32768
            smallint unsigned | int32 | 65535
            mediumint unsigned | int32 | 16777215
            int | int32 | -2147483648
            int(12) zerofill | int64 | 4294967295 | 8
            bigint | int64 | -9223372036854775808 | 9223372036854775807
            bigint unsigned | decimal(20,0) | 9223372036854775808 | 18446744073709551615
            decimal(8,2) zerofill | decimal(8,2) | 1.50 | 0.00
            decimal(65,30) | decimal(65,30) | -99999999999999999999999999999999999.000000000000000000000000000001
            float | float32 | 16777216 > 1.6777216E7 | 1.2345678 | 1.4E-45
            float(7,2) zerofill | float32 | 1.1
            double | float64 | 1.7976931348623157E308 | 4.9E-324 | 0.30000000000000004
            double(30,2) | float64 | 0.25
            char(4) | varchar(4) | 'a  ' > a | '' >\s
            varchar(9) | varchar(9) | concat('a', char(0), 'b') > a\0b | '😀 ' > 😀\s
            varchar(9) charset latin1 | varchar(9) | x'8081e9' > €\u0081é
            varchar(9) charset gbk | varchar(9) | '中?' > 中?
            text charset utf16 | text | '😀' > 😀
            longtext | text | '{}' > {}
            enum('low','x unsigned') | text | 'x unsigned' > x unsigned
            set('a','b','c') | text | 'a,c' > a,c
            bit(1) | bits(1) | 1 | 0
            bit(10) | bits(10) | 513 > 1000000001
            bit(64) | bits(64) | 9223372036854775809 > 1000000000000000000000000000000000000000000000000000000000000001
            date | date | '0001-01-01' > 0001-01-01 | '1582-10-10' > 1582-10-10 | '9999-12-31' > 9999-12-31
            datetime(6) | local_datetime(6) | '2031-05-06 07:08:09.000123' > 2031-05-06 07:08:09.000123
            datetime | local_datetime(0) | '0007-03-04' > 0007-03-04 00:00:00
            timestamp(2) | instant(2) | '1970-01-01 00:00:01.25' > 1970-01-01 00:00:01.25+00
            time(3) | interval(3) | '49:10:00.250' > 49:10:00.25 | '-00:00:01' > -00:00:01 | '838:59:59' > 838:59:59
            binary(3) | bytes(3) | x'ff' > \\xff0000
            varbinary(3) | bytes(3) | '' > \\x
            blob | bytes | x'00ff' > \\x00ff
            point | bytes | point(1, 2) > \\x000000000101000000000000000000f03f0000000000000040
            json | json | '{ "a":1.0 }' > { "a":1.0 }
            uuid | uuid | '123e4567-e89b-12d3-a456-426655440000' > 123e4567-e89b-12d3-a456-426655440000
            inet4 | inet | '192.0.2.1' > 192.0.2.1
            inet6 | inet | '2001:db8::1' > 2001:db8::1
            """;

    private final Server server;

    MySqlValuesTest(Server server) {
        this.server = server;
    }

    @Test
    void everyTypesEdgesArriveExactFromATableAndThroughAView() {
        try (Fixture db = server.with("create table t (v int)", "create view w as select v from t")) {
            for (String line : EDGES.lines().toList()) {
                List<String> parts = List.of(line.split(" \\| ", -1));
                List<String> sql = new ArrayList<>(List.of(
                        "create or replace table t (v " + parts.get(0) + " null)", "insert into t values (null)"));
                List<String> expected = new ArrayList<>(Collections.singletonList(null));
                for (String value : parts.subList(2, parts.size())) {
                    String[] forms = value.split(" > ", -1);
                    sql.add("insert into t values (" + forms[0] + ")");
                    expected.add(forms[forms.length - 1]);
                }
                db.database.execute(sql.toArray(String[]::new));
                assertThat(db.read("t").schema().columns().get(0).type())
                        .as(line)
                        .hasToString(parts.get(1));
                for (String relation : List.of("t", "w")) {
                    assertThat(rows(db.read(relation)).stream()
                                    .map(row -> row.get(0))
                                    .toList())
                            .as(line)
                            .isEqualTo(expected);
                }
            }
        }
    }

    @Test
    void randomValuesEqualTheServersOwnText() {
        try (Fixture db = server.with("""
                create table t (i bigint, u bigint unsigned, n decimal(40,15), d date, dt datetime(6), ts timestamp(3), tm time(6),
                  b bit(13), bin varbinary(16), s varchar(9) charset cp1251, id uuid, f float, g double, m double(20,3))""", """
                insert into t select (rand(1) - 0.5) * 1e19, rand(2) * 1.8e19, (rand(3) - 0.5) * pow(10, rand(4) * 40 - 15),
                  from_days(366 + rand(5) * 3652000), '0001-01-01' + interval floor(rand(6) * 3e17) microsecond,
                  from_unixtime(1 + rand(7) * 2e9), sec_to_time((rand(8) - 0.5) * 6e6), floor(rand(9) * 8192),
                  unhex(md5(seq)), char(192 + rand(10) * 63, 33 + rand(11) * 90 using cp1251), insert(md5(seq), 13, 1, '4'),
                  (rand(12) - 0.5) * pow(10, rand(13) * 70 - 35), (rand(14) - 0.5) * pow(10, rand(15) * 600 - 300), rand(16) * 1e15
                from seq_1_to_3000""")) {
            UnaryOperator<String> trimmed = time -> "regexp_replace(" + time + ", '[.]?0*$', '')";
            List<List<String>> expected =
                    db.database.rows("""
                    select i, u, n, concat(d), %s, concat(%s, '+00'), %s, lpad(bin(b), 13, '0'), concat('\\\\x', lower(hex(bin))), s, id,
                      cast(f as double), g, cast(m as double) from t""".formatted(trimmed.apply("dt"), trimmed.apply("ts"), trimmed.apply("tm")));
            for (List<String> row : expected) {
                row.set(11, Float.toString((float) Double.parseDouble(row.get(11))));
                row.set(12, Double.valueOf(row.get(12)).toString());
                row.set(13, Double.valueOf(row.get(13)).toString());
            }
            List<List<String>> read = rows(db.read("t"));
            assertThat(read)
                    .hasSize(3000)
                    .zipSatisfy(expected, (row, wanted) -> assertThat(row).isEqualTo(wanted));
        }
    }

    @Test
    void zeroDatesBecomeNullAndOtherImpossibleDatesAreRejected() {
        try (Fixture db = server.with(
                LAX, "create table t (id int primary key, d date, dt datetime(3) not null, ts timestamp null)", """
                insert into t values (1, 0, 0, 0), (2, null, '2020-00-15', null), (3, '2020-02-30', '2020-01-15', null),
                  (4, '0000-01-01', 0, null), (5, null, '0000-00-00 00:00:01', null), (6, '2020-02-29', '2020-01-15', null)""")) {
            RowBatch batch = batches(db.read("t")).get(0);
            assertThat(rows(List.of(batch)))
                    .containsExactly(
                            Arrays.asList("1", null, null, null),
                            Arrays.asList("6", "2020-02-29", "2020-01-15 00:00:00", null));
            assertThat(batch.zeroDates()).isEqualTo(3);
            assertThat(batch.rejects())
                    .extracting(reject -> reject.key() + " " + reject.column())
                    .containsExactly("id=2 dt", "id=3 d", "id=4 d", "id=5 dt");
            assertThat(batch.rejects().get(1).row()).contains("\"d\":\"2020-02-30\"");
        }
    }

    @Test
    void textWithNoUnicodeFormIsRejectedWithItsBytes() {
        try (Fixture db = server.with(
                LAX,
                "create table t (a varchar(9) charset ascii, g text charset gbk, w char(2) charset cp1250, j text charset cp932)",
                "insert into t values ('?', '?', '?', x'8790'), (x'3fe9', '', '', ''), ('', x'a140', '', ''), ('', '', x'81', '')")) {
            RowBatch batch = batches(db.read("t")).get(0);
            assertThat(rows(List.of(batch))).containsExactly(List.of("?", "?", "?", "≒"));
            assertThat(batch.rejects()).extracting(Reject::column).containsExactly("a", "g", "w");
            assertThat(batch.rejects().get(0).row()).contains("{\"hex\":\"3fe9\"}");
        }
    }

    @Test
    void neitherZonesNorTheServersSettingsChangeWhatIsRead() {
        TimeZone before = TimeZone.getDefault();
        try (TestServer odd = TestServer.newMariadb("--default-time-zone=+08:00", "--character-set-server=latin1")) {
            TestDatabase database = odd.newDatabase("odd");
            database.execute(
                    "set time_zone = '+08:00'",
                    "create table t (id int primary key, d date, dt datetime, ts timestamp null, c char(3), j json)",
                    "insert into t select seq, '1990-06-15', '2021-03-14 02:30:00', '2030-01-01 08:00:00', 'é', '1' from seq_1_to_3",
                    "create view slow as select sleep(0.4) as slept",
                    "set global sql_mode = 'ANSI,PAD_CHAR_TO_FULL_LENGTH,NO_BACKSLASH_ESCAPES,NO_ZERO_DATE'",
                    "set global sql_select_limit = 1, global max_statement_time = 0.2, global sql_quote_show_create = 0");
            for (String zone : List.of("UTC", "Asia/Shanghai", "America/New_York")) {
                TimeZone.setDefault(TimeZone.getTimeZone(zone));
                try (Fixture db = new Fixture(server, database)) {
                    assertThat(rows(db.read("t")))
                            .hasSize(3)
                            .contains(List.of(
                                    "1", "1990-06-15", "2021-03-14 02:30:00", "2030-01-01 00:00:00+00", "é", "1"));
                }
            }
            try (Fixture db = new Fixture(server, database)) {
                assertThat(rows(db.read("slow"))).containsExactly(List.of("0"));
                assertThat(db.read("t").schema().columns().get(5).type().kind()).isEqualTo(TypeKind.JSON);
                assertThat(rows(db.read("t", new Selection("@@net_write_timeout > 86400", List.of()))))
                        .hasSize(3);
            }
        } finally {
            TimeZone.setDefault(before);
        }
    }
}
