package dev.landfall.reader;

import static dev.landfall.reader.Fixture.firstColumns;
import static dev.landfall.reader.Fixture.sorted;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever the key, every row is in exactly one split. In a key's SQL, # is a skewed whole number and ~ is odd text. */
class SplitCoverageTest {
    private static final String COMMON = """
            bigint | # * # * # - 5000
            decimal(30,10) | (# - 50) / 7.0
            float4 | # / 7e0
            float8 | (# - 9) / 7e200
            varchar(9) | ~
            char(9) | ~
            uuid | concat(substr(md5(concat(#)), 1, 12), '1abc8', substr(md5(concat(#)), 1, 15))
            """;
    private static final String MYSQL = """
            bigint unsigned | 18446744073709551615 - #
            int(9) zerofill | #
            float(9,2) | # / 7
            varchar(9) collate utf8mb4_general_ci | ~
            varchar(9) collate utf8mb4_unicode_ci | ~
            char(9) collate utf8mb4_unicode_nopad_ci | ~
            char(9) collate latin1_nopad_bin | ~
            varchar(9) collate utf8mb4_unicode_nopad_ci | ~
            varchar(9) collate utf8mb4_uca1400_as_cs | ~
            char(9) collate utf8mb4_uca1400_as_cs | ~
            char(9) collate utf8mb4_bin | ~
            char(9) collate latin1_german2_ci | ~
            varchar(9) collate utf8mb4_nopad_bin | ~
            varchar(9) collate latin1_german2_ci | ~
            varchar(9) charset ascii | unhex(hex(# + 100))
            varchar(9) charset gbk | ~
            varbinary(9) | unhex(hex(#))
            binary(3) | unhex(hex(#))
            date | concat(lpad(# mod 3 * 1000, 4, 0), '-', # mod 4, '-', 28 + # mod 7 mod 4)
            datetime(6) | if(# < 2, '0000-00-00', '2020-01-01' + interval # microsecond)
            timestamp(3) | from_unixtime(# / 8)
            time(2) | sec_to_time((# - 300) * 1000.25)
            year | if(# = 0, 0, 1901 + # mod 250)
            enum('z','10','a','2','m') | 1 + # mod 5
            set('z','a','m') | # mod 8
            bit(64) | 18446744073709551615 - # * 18014398509481984.0
            inet6 | concat(hex(#), '::1')
            """;
    private static final String POSTGRES = """
            text collate "en-US-x-icu" | ~
            bytea | int4send(#)
            boolean | # > 9
            date | date '0001-01-01' + (# - 99)
            timestamptz | case when # = 0 then 'infinity' else timestamptz '2021-03-14' + # * interval '1.000001 s' end
            interval | make_interval(0, # % 3, 0, # % 61)
            numeric | case when # = 1 then 'NaN' else # * 0.10 end
            inet | inet '192.0.2.0' + #
            int[] | array[# % 5, #]
            mood | (enum_range(null::mood))[1 + # % 3]
            """;
    private static final String ALPHABET = "0aAbBzZ_éßsä' 中\\\t%";

    @ParameterizedTest
    @EnumSource
    void everyRowIsInExactlyOneSplit(Server server) {
        boolean postgres = server == Server.POSTGRES;
        Dialect sql = postgres ? PostgresDialect.INSTANCE : MySqlDialect.INSTANCE;
        Random random = new Random(5);
        String seeds = IntStream.range(0, 300)
                .mapToObj(id -> "(%s, %s, %s)"
                        .formatted(
                                id,
                                (int) (Math.pow(random.nextDouble(), 3) * 1000),
                                sql.literal(random.ints(random.nextInt(4), 0, ALPHABET.length())
                                        .mapToObj(at -> ALPHABET.substring(at, at + 1))
                                        .collect(joining()))))
                .collect(joining(", "));
        try (Fixture db = server.with(
                postgres ? "create type mood as enum ('z', 'a', 'm')" : "select 1",
                "create table seeds (id int, n int, s varchar(9))",
                "insert into seeds values " + seeds)) {
            int round = 0;
            for (String line : (COMMON + (postgres ? POSTGRES : MYSQL)).lines().toList()) {
                String type = line.split(" \\| ", -1)[0];
                String value = line.split(" \\| ", -1)[1].replace("#", "n").replace("~", "s");
                String fill = postgres
                        ? "insert into %s select id, (" + value.replace("%", "%%") + ")::" + type
                                + ", id %% 7 from seeds on conflict do nothing"
                        : "insert ignore into %s select id, " + value + ", id %% 7 from seeds";
                List<String> layouts =
                        List.of("primary key (k)", "primary key (k, j)", "primary key (j, k)", "unique (k, id)");
                List<String> tables = new ArrayList<>();
                List<String> setUp =
                        new ArrayList<>(List.of(postgres ? "select 1" : "set sql_mode = 'ALLOW_INVALID_DATES'"));
                for (String layout : layouts) {
                    String table = "t" + round++;
                    tables.add(table);
                    setUp.add("create table %s (id int, k %s, j int, %s)".formatted(table, type, layout));
                    setUp.add(fill.formatted(table));
                }
                String loose = tables.get(3);
                setUp.add("update " + loose + " set k = null where j = 3");
                db.database.execute(setUp.toArray(String[]::new));
                db.close();
                for (String table : tables) {
                    Scan read = db.read(table);
                    SplitPlan plan =
                            read.split(new SplitHints(2, 3 + random.nextInt(5), table.equals(loose) ? "k" : null));
                    assertThat(plan.splits()).as("%s in %s", line, table).hasSizeGreaterThan(1);
                    assertThat(sorted(firstColumns(read, plan)))
                            .as("%s in %s", line, plan)
                            .isEqualTo(sorted(List.of(db.database.column("select id from " + table))));
                }
            }
        }
    }
}
