package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZonesTest {
    /** New York has no such local time as the one written here. Turkish has its own capital I, and Egypt its own digits. */
    @ParameterizedTest
    @CsvSource({
        "MARIADB, Asia/Shanghai, tr",
        "MARIADB, America/New_York, ar-EG",
        "POSTGRES, Asia/Shanghai, tr",
        "POSTGRES, America/New_York, ar-EG"
    })
    void timesAreTheSameByLogAsByCopyWhateverTheZoneAndLocale(Kind from, String zone, String locale) {
        boolean postgres = from == Kind.POSTGRES;
        String session = postgres ? "set time zone 'Asia/Shanghai'" : "set time_zone = '+08:00'";
        String values = ", '1990-06-15', '2021-03-14 02:30:00', '2030-01-01 08:00:00', 1234.50)";
        String landed = "|1990-06-15|2021-03-14 02:30:00|2030-01-01 00:00:00|1234.50";
        String rows = "select id, d::text, dt::text, (ts at time zone 'UTC')::text, price::text from @t order by id";
        TimeZone zoneBefore = TimeZone.getDefault();
        Locale localeBefore = Locale.getDefault();
        try (Mirror mirror = new Mirror(
                from,
                "create table t (ID int primary key, d date, "
                        + (postgres ? "dt timestamp, ts timestamptz" : "dt datetime, ts timestamp null")
                        + ", PRICE decimal(9,2))",
                session,
                "insert into t values (1" + values)) {
            TimeZone.setDefault(TimeZone.getTimeZone(zone));
            Locale.setDefault(Locale.forLanguageTag(locale));
            mirror.start().await(rows, "1" + landed);

            mirror.source.execute(session, "insert into t values (2" + values);

            mirror.await(rows, "1" + landed, "2" + landed);
            assertThat(mirror.running().notices()).doesNotContain("copied again");
        } finally {
            TimeZone.setDefault(zoneBefore);
            Locale.setDefault(localeBefore);
        }
    }
}
