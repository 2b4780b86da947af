package dev.landfall.cli.sync;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestPgBouncer;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Views and the user's SQL mean what they mean in the source's own client, or in the job's zone. The servers are at +08:00. */
class SourceZoneTest {
    private static final TestServer MARIADB =
            TestServer.newMariadb("--default-time-zone=+08:00", "--sql-mode=PIPES_AS_CONCAT,ANSI_QUOTES");
    private static final TestServer POSTGRES = TestServer.newPostgres("--timezone=Asia/Shanghai");

    @AfterAll
    static void stop() {
        MARIADB.close();
        POSTGRES.close();
    }

    /** The tests' own sessions are in UTC. At +08:00 these sales are on the 30th, the 30th and the 31st. */
    private static Pair sales(String product, TestServer target) {
        boolean postgres = product.equals("postgresql");
        return Pair.of(
                postgres ? POSTGRES : MARIADB,
                target,
                "create table sale (id int primary key, ts %s, amt int)"
                        .formatted(postgres ? "timestamptz" : "timestamp"),
                "insert into sale values (1, '2025-12-29 17:00:00', 10), (2, '2025-12-30 04:00:00', 20), (3, '2025-12-30 17:00:00', 40)",
                "create view daily as select date(ts) as on_day, sum(amt) as total from sale group by 1");
    }

    private static Pair sales(String product) {
        return sales(product, TestServer.postgres());
    }

    private static List<String> landed(Pair pair, String table, String value) {
        return pair.target().column("select " + value + " from " + table + " order by 1");
    }

    private static void assertVerifies(Pair pair) {
        Outcome.of(pair.arguments("verify")).exits(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "postgresql"})
    void aViewAndAQueryGroupByTheSourcesDays(String product) {
        Pair pair = sales(product);

        pair.sync("--table", "daily,sale").exits(0);
        pair.sync(
                        "--query",
                        "select date(ts) as on_day, max(ts) as latest from sale group by 1",
                        "--target-table",
                        "ods.q")
                .exits(0);

        assertThat(landed(pair, "ods.s_daily", "on_day || ' ' || total"))
                .containsExactly("2025-12-30 30", "2025-12-31 40");
        assertThat(landed(pair, "ods.q", "on_day || ' ' || latest"))
                .containsExactly("2025-12-30 2025-12-30 04:00:00+00", "2025-12-31 2025-12-30 17:00:00+00");
        assertVerifies(pair);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "postgresql"})
    void aFilterRunsInTheJobsZoneOrElseTheSources(String product) {
        String where = "date(ts) = '2025-12-30'";
        Pair pair = sales(product);

        pair.sync("--where", where).exits(0);
        assertThat(landed(pair, "ods.s_sale", "ts::text"))
                .containsExactly("2025-12-29 17:00:00+00", "2025-12-30 04:00:00+00");

        for (List<String> zoneAndIds :
                List.of(List.of("UTC", "2,3"), List.of("Asia/Shanghai", "1,2"), List.of("-05:00", "3"))) {
            pair.sync("--where", where, "--zone=" + zoneAndIds.get(0)).exits(0);

            assertThat(String.join(",", landed(pair, "ods.s_sale", "id"))).isEqualTo(zoneAndIds.get(1));
            assertVerifies(pair);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "postgresql"})
    void theTargetCutsASliceWhereTheSourceDoes(String product) {
        Pair pair = sales(product);

        for (String day : List.of("31", "30", "30")) {
            pair.sync("--replace-where", "date(ts) = '2025-12-" + day + "'").exits(0);
            assertVerifies(pair);
        }

        assertThat(landed(pair, "ods.s_sale", "id")).containsExactly("1", "2", "3");
    }

    @Test
    void aMySqlTargetCutsASliceOfItsTimestampsLikewise() {
        Pair pair = sales("mariadb", TestServer.mariadb());
        pair.target().execute("create table sale (id int primary key, ts timestamp, amt int)");

        for (String day : List.of("31", "30", "30")) {
            pair.sync("--replace-where", "date(ts) = '2025-12-" + day + "'", "--target-table", "sale")
                    .exits(0);
            assertVerifies(pair);
        }

        assertThat(pair.target().rows("select * from sale"))
                .isEqualTo(pair.source().rows("select * from sale"));
    }

    /** In UTC the slice would take the sale of the 31st with it, which the source's slice does not bring back. */
    @Test
    void aSliceStopsIfTheTargetKeepsItsInstantsWithoutAZone() {
        Pair pair = sales("postgresql", TestServer.mariadb());
        String day = "date(ts) = '2025-12-30'";
        pair.source().execute("delete from sale where id = 1");
        pair.sync().exits(0);

        assertThat(pair.sync("--replace-where", day).exits(2).out()).contains("convert_tz", "--zone UTC");
        assertThat(landed(pair, "s_sale", "id")).containsExactly("2", "3");

        pair.sync("--replace-where", "date(convert_tz(ts, '+00:00', '+08:00')) = '2025-12-30'", "--where", day)
                .exits(0);
        pair.sync("--replace-where", day, "--zone", "UTC").exits(0);
        pair.sync("--replace-where", "amt = 20").exits(0);
        assertThat(landed(pair, "s_sale", "id")).containsExactly("2", "3");
    }

    @Test
    void aSliceStopsIfTheTargetDoesNotKnowItsZone() {
        Pair pair = sales("postgresql", TestServer.mariadb());
        pair.source().execute("delete from sale where id = 1", "update sale set ts = '2025-12-30 23:30' where id = 3");
        pair.target().execute("create table sale (id int primary key, ts timestamp, amt int)");
        pair.sync("--mode", "replace", "--target-table", "sale").exits(0);

        Outcome stopped = pair.sync(
                "--replace-where", "date(ts) = '2025-12-30'", "--zone", "Europe/Berlin", "--target-table", "sale");

        assertThat(stopped.exits(2).out()).contains("Europe/Berlin", "mysql_tzinfo_to_sql");
        assertThat(landed(pair, "sale", "id")).containsExactly("2", "3");
    }

    /** The server runs init_connect for every login but an administrator's. */
    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql"})
    void aZoneThatMariadbSetsAtEachLoginCounts(String scheme) {
        Pair pair = sales("mariadb");
        String user = "reader_" + scheme;
        pair.source()
                .execute(
                        "create user " + user + " identified by 'zone-secret'",
                        "grant select on * to " + user,
                        "set global init_connect = 'set time_zone = ''-05:00'''");
        try {
            String source = pair.source().url(scheme, user, "zone-secret");
            Outcome.of("sync", source, pair.target().url(), "--name", "s", "--table", "daily")
                    .exits(0);
        } finally {
            pair.source().execute("set global init_connect = ''");
        }

        assertThat(landed(pair, "ods.s_daily", "on_day || ' ' || total"))
                .containsExactly("2025-12-29 30", "2025-12-30 40");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb +08:00", "mariadb -05:00", "postgresql +08:00", "postgresql America/New_York"})
    void aCursorOnAnInstantMissesNothingBesideAFilter(String productAndZone) {
        String[] words = productAndZone.split(" ", -1);
        Pair pair = sales(words[0]);
        String[] options = {"--where", "date(ts) > '2025-01-01'", "--cursor", "ts", "--zone=" + words[1]};
        pair.sync(options).exits(0);
        pair.source().execute("insert into sale values (4, '2025-12-30 17:00:01', 1)");

        assertThat(pair.sync(options).exits(0).counts().get(0))
                .as("the new row and the overlap")
                .isEqualTo(2);

        assertThat(landed(pair, "ods.s_sale", "id")).containsExactly("1", "2", "3", "4");
    }

    @Test
    void instantsInsideOtherValuesStayInUtc() {
        Pair pair = Pair.of(
                POSTGRES,
                TestServer.mariadb(),
                "create type visit as (at timestamptz, note text)",
                "create table t (ts timestamptz, times timestamptz[], visit visit)",
                "insert into t select ts, array[ts], row(ts, 'a')::visit from (values (timestamptz '2025-12-29 17:00'), ('2025-12-29 18:00'), ('2025-12-30 17:00')) v (ts)");

        pair.sync().exits(0);
        List<List<String>> unfiltered = pair.target().rows("select times, visit from s_t order by ts limit 2");
        pair.sync("--where", "date(ts) = '2025-12-30'", "--take-over").exits(0);

        assertThat(pair.target().rows("select times, visit from s_t order by ts"))
                .isEqualTo(unfiltered);
    }

    @Test
    void aDatabasesOwnSettingsCountAlsoThroughAPooler() throws IOException {
        Pair pair = sales("postgresql");
        pair.source()
                .execute(
                        "alter database %s set timezone = 'America/New_York'"
                                .formatted(pair.source().name()),
                        "alter database %s set datestyle = 'German, DMY'"
                                .formatted(pair.source().name()));

        try (TestPgBouncer pool = new TestPgBouncer(pair.source())) {
            for (Pair through : List.of(pair, new Pair(pool.database(), pair.target()))) {
                through.sync("--where", "date(ts) = '30.12.2025'").exits(0);

                assertThat(landed(pair, "ods.s_sale", "id")).containsExactly("3");
            }
        }
    }

    @Test
    void mariadbsVirtualColumnsAndSqlModeAreThoseOfItsClient() {
        Pair pair = sales("mariadb");
        pair.source().execute("alter table sale add on_day date as (date(ts)) virtual");

        pair.sync().exits(0);
        assertThat(landed(pair, "ods.s_sale", "on_day")).containsExactly("2025-12-30", "2025-12-30", "2025-12-31");

        pair.sync("--where", "\"id\" || 'x' = '2x'", "--take-over").exits(0);
        assertThat(landed(pair, "ods.s_sale", "id")).containsExactly("2");
    }

    @Test
    void aZoneThatMariadbDoesNotKnowStopsOnlySqlThatCanDependOnIt() {
        Pair pair = sales("mariadb");

        pair.sync("--where", "abs(amt) > 10", "--zone", "Europe/Berlin").exits(0);
        Outcome stopped = pair.sync("--where", "date(ts) = '2025-12-30'", "--zone", "Europe/Berlin", "--take-over");

        assertThat(stopped.exits(2).out()).contains("Europe/Berlin", "mysql_tzinfo_to_sql");
        assertThat(landed(pair, "ods.s_sale", "id")).containsExactly("2", "3");
    }

    private static String parisTransitions() {
        ZoneRules rules = ZoneId.of("Europe/Paris").getRules();
        return Stream.iterate(
                        rules.nextTransition(Instant.parse("2015-01-01T00:00:00Z")),
                        change -> change.getDateTimeAfter().getYear() < 2038,
                        change -> rules.nextTransition(change.getInstant()))
                .map(change -> "(1, %s, %s)".formatted(change.toEpochSecond(), change.isGap() ? 1 : 0))
                .collect(joining(", "));
    }

    /** The rows are in the two passes of the hour from 02:00 on 26 October 2025, when Paris's clocks went back. */
    @Test
    void aCursorMissesNothingInAnHourThatMariadbsZoneRepeats() {
        Pair pair = sales("mariadb");
        MARIADB.database("mysql")
                .execute(
                        "insert into time_zone values (1, 'N')",
                        "insert into time_zone_name values ('Europe/Paris', 1)",
                        "insert into time_zone_transition_type values (1, 0, 3600, 0, 'CET'), (1, 1, 7200, 1, 'CEST')",
                        "insert into time_zone_transition values " + parisTransitions());
        String[] options = {"--where", "hour(ts) = 2", "--cursor", "ts", "--zone", "Europe/Paris"};
        pair.source().execute("insert into sale values (4, '2025-10-26 00:50:00', 1)");
        pair.sync(options).exits(0);
        pair.source().execute("insert into sale values (5, '2025-10-26 01:10:00', 1)");

        pair.sync(options).exits(0);

        assertThat(landed(pair, "ods.s_sale", "ts::text"))
                .containsExactly("2025-10-26 00:50:00+00", "2025-10-26 01:10:00+00");
    }
}
