package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LauncherIT {

    @Test
    void theDemoNeedsNothingSetUpAndItsTablesStayForLaterCommands(@TempDir Path folder) throws Exception {
        TestDatabase elsewhere = TestServer.postgres().newDatabase("elsewhere");
        Map<String, String> home =
                Map.of("LANDFALL_HOME", folder.resolve("my home").toString());

        assertThat(LandfallProcess.run(home, "demo").exits(0).out()).contains("4 tables published", "Kitchen");

        assertThat(LandfallProcess.run(home, "query", "select count(*) from ods.shop_orders")
                        .exits(0)
                        .out())
                .contains("20000");
        Path job = Files.writeString(folder.resolve("job.yaml"), """
                source: %s
                target: %s
                tables:
                  - first: {query: select 1 as id, target-table: ods.first}
                  - products: {source: shop}
                """.formatted(elsewhere.url(), elsewhere.url()));
        LandfallProcess.run(home, "run", job.toString()).exits(0);
        assertThat(elsewhere.count("ods.shop_products"))
                .as("a later table names the demo's database")
                .isEqualTo(200);
        assertThat(LandfallProcess.run(home, "demo", "--json").exits(0).json().get("tables"))
                .hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-Duser.timezone=Asia/Shanghai -Duser.language=tr",
                "-Duser.timezone=America/New_York -Duser.language=ar -Duser.country=EG"
            })
    void valuesAndNamesDoNotDependOnTheZoneOrLocale(String settings) throws Exception {
        try (TestServer server = TestServer.newMariadb("--default-time-zone=+08:00")) {
            Pair pair = Pair.of(
                    server,
                    TestServer.postgres(),
                    "create table TIMES (ID int primary key, d date, dt datetime, ts timestamp null)",
                    "set time_zone = '+08:00'",
                    "insert into TIMES values (1, '1990-06-15', '2021-03-14 02:30:00', '2030-01-01 08:00:00'), (2, null, null, null)");

            Outcome outcome = LandfallProcess.run(
                    Map.of("LANDFALL_JAVA_OPTS", settings), pair.arguments("sync", "--splits", "2"));

            assertThat(outcome.exits(0).err()).doesNotContain("Spring", "WARN");
            assertThat(pair.target().rows("select d, dt, ts from ods.s_times where id = 1"))
                    .containsExactly(List.of("1990-06-15", "2021-03-14 02:30:00", "2030-01-01 00:00:00+00"));
        }
    }

    @Test
    void aTableOfLargeValuesLoadsInAHeapFarSmallerThanItself() throws Exception {
        Pair pair = Pair.fromMariadb(
                "create table t (id int primary key, b longblob)",
                "insert into t select seq, repeat(unhex(md5(seq)), 5 * 65536) from seq_1_to_60");

        LandfallProcess.run(Map.of("LANDFALL_JAVA_OPTS", "-Xmx160m"), pair.arguments("sync", "--channels", "2"))
                .exits(0);

        pair.assertEqual("t", "id, md5(b)");
    }
}
