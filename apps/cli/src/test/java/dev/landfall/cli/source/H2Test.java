package dev.landfall.cli.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.FileDatabase;
import dev.landfall.cli.support.Landed;
import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class H2Test {
    private final Landed landed = Landed.inNewWarehouse();
    private final TestDatabase target = landed.target();
    private final Path folder;

    H2Test(@TempDir Path folder) {
        this.folder = folder;
    }

    @Test
    void valuesArriveExactInAnyZoneOrAreRejected() {
        FileDatabase shop = FileDatabase.h2(
                folder + "/shop",
                """
                create table t (id int primary key, y tinyint, n numeric(30,10), f decfloat, r real, ok boolean, c char(3), cl clob,
                  bl blob, u uuid, j json, d date, tm time(9), ts timestamp(9), tz timestamp with time zone,
                  e enum('x'), i interval day, hidden int invisible default 9)""",
                """
                insert into t values (1, -128, 12345678901234567890.0123456789, 'NaN', 0.1, true, 'a', repeat('é', 100000), x'00ff',
                  '00000000-0000-0000-0000-000000000001', json '{"a":1}', '1582-10-10', '23:59:59.999999', '2024-03-10 02:30:00',
                  '2024-01-01 10:00:00+05:45', 'x', interval '3' day)""",
                "insert into t (id, f) values (2, 1.5e-20)",
                "insert into t (id, ts) values (3, '2024-01-01 00:00:00.000000001')");
        TimeZone zone = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        try {
            assertThat(shop.sync(target, "--max-rejects", "1").exits(0).counts())
                    .containsExactly(3L, 2L, 1L);
        } finally {
            TimeZone.setDefault(zone);
        }
        assertThat(
                        landed.rows(
                                "select y, n, f, r, ok, c, length(cl), bl, u, j, d::text, tm, ts, tz, e, i, hidden from ods.s_t order by id"))
                .containsExactly(
                        "-128|12345678901234567890.0123456789|NaN|0.1|t|a  |100000|\\x00ff|00000000-0000-0000-0000-000000000001|{\"a\":1}"
                                + "|1582-10-10|23:59:59.999999|2024-03-10 02:30:00|2024-01-01 04:15:00+00|x|INTERVAL '3' DAY|9",
                        "null|null|0.000000000000000000015" + "|null".repeat(13) + "|9");
        assertThat(landed.rejects()).singleElement().asString().contains("00:00:00.000000001");
    }

    @Test
    void aPasswordInTheUrlIsNeitherShownNorStoredNorPartOfTheJob() throws IOException {
        FileDatabase shop =
                FileDatabase.h2(folder + "/shop;USER=ann;PASSWORD=hunter2", "create table t (id int primary key)");
        Outcome first = shop.sync(target).exits(0);
        Outcome wrong =
                new FileDatabase(shop.url() + "x", shop.jar()).sync(target).exits(2);
        Outcome echoed = new FileDatabase("jdbc:h2:shop;PASSWORD=hunter2", shop.jar())
                .sync(target)
                .exits(2);
        assertThat(echoed.err()).contains("implicitly relative");
        assertThat(List.of(first, wrong, echoed).toString()).doesNotContain("hunter2");
        for (String table : landed.rows("select tablename from pg_tables where schemaname = '_landfall'")) {
            assertThat(target.count("_landfall." + table + " t where t::text like '%hunter2%'"))
                    .isZero();
        }
        Path password = Files.writeString(folder.resolve("password"), "hunter2\n");
        new FileDatabase("jdbc:h2:file:" + folder + "/./shop", shop.jar())
                .sync(target, "--source-user", "ann", "--source-password-file", password.toString())
                .exits(0);
    }

    @Test
    void aMissingDatabaseIsNotCreated() {
        new FileDatabase("jdbc:h2:" + folder + "/missing", "target/drivers/h2.jar")
                .sync(target)
                .exits(2);
        assertThat(folder.resolve("missing.mv.db")).doesNotExist();
    }

    @Test
    void aQueryIsReadByACursorAndItsKey() {
        FileDatabase shop = FileDatabase.h2(
                folder + "/shop",
                "create table t (id int, at timestamp with time zone)",
                "insert into t values (1, '2024-01-01 08:00:00Z'), (2, '2024-01-01 09:00:00Z')");
        String[] job = {
            "--query",
            "select id, at, id * 1.5 as x from t;",
            "--key",
            "id",
            "--cursor",
            "at",
            "--target-table",
            "ods.q"
        };
        shop.sync(target, job).exits(0);
        shop.execute("insert into t values (3, '2024-01-01 05:00:00-05:00')");
        assertThat(shop.sync(target, job).exits(0).counts()).startsWith(2L);
        assertThat(landed.rows("select x from ods.q order by id")).containsExactly("1.5", "3.0", "4.5");
    }
}
