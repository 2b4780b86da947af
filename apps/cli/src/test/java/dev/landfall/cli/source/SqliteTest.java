package dev.landfall.cli.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.FileDatabase;
import dev.landfall.cli.support.Landed;
import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteTest {
    private final Landed landed = Landed.inNewWarehouse();
    private final TestDatabase target = landed.target();
    private final Path folder;

    SqliteTest(@TempDir Path folder) {
        this.folder = folder;
    }

    private FileDatabase shop(String... setUp) {
        return FileDatabase.sqlite(folder.resolve("shop.db"), setUp);
    }

    @Test
    void anOrdinaryFileLoadsWithNoRejects() {
        FileDatabase shop = shop("""
                create table "Order Lines" (id integer primary key autoincrement, code varchar(2), price decimal(4,1), r real,
                  ok boolean, b blob, d date, at datetime, zoned timestamp, epoch datetime, t time, free, twice int as (id * 2))""", """
                insert into "Order Lines" values
                  (5000000000, 'long 😀', 12345.67, 0.1, 1, x'00ff', '2024-02-29', '2024-03-10 02:30:00.123456',
                    '2024-01-01T10:00:00+02:00', 1700000000, '23:59:59', 'a'),
                  (1, '', 3, 2, 'false', x'', null, '2024-01-01T10:00', '2024-01-01 00:00:00', null, null, 7)""");
        assertThat(Outcome.of("sync", shop.url(), target.url(), "--driver", shop.jar(), "--json")
                        .exits(0)
                        .counts())
                .containsExactly(2L, 2L, 0L);
        assertThat(
                        landed.rows(
                                "select id, code, price, r, ok, b, d, at, zoned, epoch, t, free, twice from ods.\"shop_order lines\" order by 1"))
                .containsExactly(
                        "1||3|2|f|\\x|null|2024-01-01 10:00:00|2024-01-01 00:00:00+00|null|null|7|2",
                        "5000000000|long 😀|12345.67|0.1|t|\\x00ff|2024-02-29|2024-03-10 02:30:00.123456|2024-01-01 08:00:00+00|1700000000|23:59:59|a|10000000000");
    }

    @Test
    void aValueThatItsColumnCannotHoldIsRejectedAsItWasStored() {
        FileDatabase shop = shop("create table t (id integer primary key, n integer, s text, at datetime)", """
                insert into t values (1, 'abc', null, null), (2, 1.5, null, null), (3, null, x'41', null),
                  (4, null, cast(x'e9' as text), null), (5, null, null, 1700000000), (6, null, null, '2024-02-30'),
                  (7, 7, char(65533), '2024-01-01')""");
        assertThat(shop.sync(target, "--max-rejects", "6").exits(0).counts()).containsExactly(7L, 1L, 6L);
        assertThat(String.join("\n", landed.rejects()))
                .contains(
                        "\"n\":\"abc\"",
                        "\"n\":\"1.5\"",
                        "\\\\x41",
                        "{\"hex\":\"e9\"}",
                        "\"at\":\"1700000000\"",
                        "2024-02-30");
        assertThat(landed.rows("select id, ascii(s) from ods.s_t")).containsExactly("7|65533");
    }

    @Test
    void sharesOfOneStreamHoldEachRowOnce() {
        FileDatabase shop = shop(
                "create table t as with recursive n (i) as (select 1 union all select i + 1 from n where i < 60000) select i from n");
        shop.sync(target, "--channels", "3", "--where", "i > 10000 -- late").exits(0);
        assertThat(landed.rows("select count(*), count(distinct i), min(i) from ods.s_t"))
                .containsExactly("50000|50000|10001");
        assertThat(shop.sync(target, "--where", "i > 1) or (1", "--take-over")
                        .exits(2)
                        .err())
                .contains("--where");
    }

    @Test
    void aMissingFileIsAnErrorAndStaysMissing() {
        Path missing = folder.resolve("missing.db");
        assertThat(new FileDatabase("jdbc:sqlite:" + missing, shop().jar())
                        .sync(target)
                        .exits(2)
                        .err())
                .contains("missing.db", "Check that the file exists");
        assertThat(missing).doesNotExist();
    }

    @Test
    void aMissingOrWrongDriverIsNamed() {
        String url = shop().url();
        assertThat(Outcome.of("sync", url, target.url()).exits(2).err()).contains("jdbc:sqlite:", "--driver FILE.jar");
        assertThat(new FileDatabase(url, "target/drivers/h2.jar")
                        .sync(target)
                        .exits(2)
                        .err())
                .contains("No driver takes", "org.h2.Driver");
        assertThat(new FileDatabase(url, "none.jar").sync(target).exits(2).err())
                .contains("none.jar");
    }

    @Test
    void theSameFileByAnotherPathIsTheSameJob() throws IOException {
        FileDatabase shop = shop("create table t (id integer primary key)");
        shop.sync(target).exits(0);
        Path link = Files.createSymbolicLink(folder.resolve("link.db"), folder.resolve("shop.db"));
        FileDatabase.sqlite(link).sync(target).exits(0);
        FileDatabase other = FileDatabase.sqlite(folder.resolve("other.db"), "create table t (id integer primary key)");
        assertThat(other.sync(target).exits(2).err()).contains("another job");
    }

    @Test
    void aTimeCursorComparesTimesHoweverTheyAreSpelt() {
        FileDatabase shop = shop(
                "create table t (id integer primary key, at datetime)",
                "insert into t values (1, '2024-01-01T08:00:00'), (2, '2024-01-01T09:00:00')");
        shop.sync(target, "--cursor", "at").exits(0);
        shop.execute("insert into t values (3, '2024-01-01 09:00:00'), (4, '2024-01-01 10:00:00'), (5, null)");
        assertThat(shop.sync(target, "--cursor", "at").exits(0).counts()).startsWith(4L);
        assertThat(target.count("ods.s_t")).isEqualTo(5);
    }

    @Test
    void aTimeCursorNeverGoesBackBeforeItsChosenStart() {
        FileDatabase shop = shop(
                "create table t (id integer primary key, at datetime)",
                "insert into t values (1, datetime('now', '-3 hours')), (2, datetime('now', '-1 hours'))");
        String start = LocalDateTime.now(ZoneOffset.UTC).minusHours(2).toString();
        shop.sync(target, "--cursor", "at", "--start-from", start).exits(0);
        shop.execute("insert into t values (3, datetime('now'))");
        shop.sync(target, "--cursor", "at").exits(0);
        assertThat(landed.rows("select id from ods.s_t order by 1")).containsExactly("2", "3");
    }

    @Test
    void aNumberCursorKeepsItsStartAndStartsOverWhenNumbersAreUsedAgain() {
        FileDatabase shop = shop("create table t (id integer primary key)", "insert into t values (5)");
        shop.sync(target, "--cursor", "id", "--start-from", "7").exits(0);
        assertThat(shop.sync(target, "--cursor", "id").exits(0).counts()).startsWith(0L);
        shop.execute("insert into t values (8)").sync(target, "--cursor", "id").exits(0);
        shop.execute("delete from t", "insert into t values (1)")
                .sync(target, "--cursor", "id")
                .exits(0);
        assertThat(landed.rows("select id from ods.s_t order by 1")).containsExactly("1", "8");
    }

    @Test
    void aQuerysComputedColumnsAreTypedByTheirValues() {
        FileDatabase shop =
                shop("create table t (k text, n numeric)", "insert into t values ('a', 1), ('a', 2), ('b', 4)");
        shop.sync(
                        target,
                        "--query",
                        "select k, n, count(*) as c, avg(n) as a from t group by k; -- all",
                        "--where",
                        "c > 1",
                        "--target-table",
                        "ods.q")
                .exits(0);
        assertThat(landed.types("ods.q")).containsExactly("text", "numeric", "bigint", "double precision");
        assertThat(landed.rows("select k, c, a from ods.q")).containsExactly("a|2|1.5");
        assertThat(shop.sync(target, "--query", "select k, k from t", "--target-table", "ods.r")
                        .exits(2)
                        .err())
                .contains("two columns named k");
        assertThat(shop.sync(target, "--query", "select count(*) from t", "--target-table", "ods.r")
                        .exits(2)
                        .err())
                .contains("has no name");
    }
}
