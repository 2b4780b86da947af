package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import dev.landfall.testkit.TestServer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a binary log does not show, or shows in words that are not understood. */
class HiddenDdlTest {

    @Test
    void ddlThatIsNotUnderstoodHoldsItsTableAcrossARestart() {
        try (Mirror mirror = new Mirror(
                Kind.MARIADB, "create table t (id int primary key)", "create table other (id int primary key)")) {
            mirror.start().await("select count(*) from @t, @other", "0");
            mirror.source.execute(
                    "set sql_mode = 'IGNORE_BAD_TABLE_OPTIONS'",
                    "alter table t frobnicate = 'secret'",
                    "insert into t values (1)",
                    "insert into other values (1)");
            mirror.await("select id from @other", "1");
            mirror.running().stop();
            mirror.source.execute("rename table t to u", "insert into u values (2)", "insert into other values (2)");
            mirror.start().await("select count(*) from @other", "2");
            mirror.eventually(() -> assertThat(mirror.onTarget("status").out().replaceAll("\\s+", " "))
                    .contains("alter table t frobnicate = '...'", "--recopy u")
                    .doesNotContain("secret"));
            assertThat(mirror.rows("select id from @u")).isEmpty();
            mirror.running().stop();
            mirror.start("recopy=u").await("select id from @u order by id", "1", "2");
        }
    }

    @Test
    void whatFiltersAndOtherDatabasesHideIsFound() {
        String[] settings = Stream.concat(Stream.of(Mirror.MARIADB_LOG), Stream.of("--binlog-ignore-db=hidden"))
                .toArray(String[]::new);
        try (TestServer server = TestServer.newMariadb(settings);
                Mirror mirror = new Mirror(
                        server.newDatabase("source"), Kind.POSTGRES.plain().newDatabase("warehouse"), "ods.s_")) {
            String shop = mirror.source.name();
            for (String table : List.of("emptied", "filled", "renamed", "swapped", "audited")) {
                mirror.source.execute(
                        "create table " + table + " (id int primary key, a int, b int)",
                        "insert into " + table + " values (1, 10, 20)");
            }
            mirror.source.execute(
                    "create database hidden",
                    "create database other",
                    "create table other.idle (id int)",
                    "create table other.near (id int)",
                    "create table other.far (id int)",
                    "create trigger other.near after insert on other.near for each row update " + shop
                            + ".audited set a = new.id",
                    "create trigger other.far after insert on other.far for each row insert into near values (new.id)");
            mirror.start().await("select count(*) from @emptied, @filled, @renamed, @swapped, @audited", "1");
            mirror.source.execute("use other", "set binlog_format = STATEMENT", "insert into idle values (1)");
            mirror.source.execute(
                    "use hidden",
                    "truncate " + shop + ".emptied",
                    "alter table " + shop + ".filled add c int default 4",
                    "alter table " + shop + ".renamed rename column a to z",
                    "alter table " + shop + ".swapped change a b int, change b a int");
            mirror.await("select (select count(*) from @emptied), c, s.a from @filled, @swapped s", "0|4|20");
            mirror.awaitNotice("renamed is held. It has lost the columns (a) and gained (z)");
            assertThat(mirror.running().notices()).doesNotContain("audited is copied again");

            mirror.source.execute("use other", "set binlog_format = STATEMENT", "insert into far values (5)");
            mirror.await("select a from @audited", "5");

            mirror.running().stop();
            mirror.start("exclude-column=swapped.a").awaitNotice("renamed is held");
            mirror.source.execute(
                    "use hidden",
                    "rename table %1$s.swapped to t, %1$s.audited to %1$s.swapped, t to %1$s.audited".formatted(shop));
            mirror.awaitNotice("has been renamed to audited");
            assertThat(mirror.rows("select a from @audited")).containsExactly("5");

            mirror.running().stop();
            mirror.start("exclude-column=swapped.a", "recopy=audited").awaitNotice("has been renamed to audited");
            assertThat(mirror.rows("select a from @audited")).containsExactly("5");
        }
    }
}
