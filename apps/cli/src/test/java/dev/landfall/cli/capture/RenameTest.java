package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RenameTest {

    @ParameterizedTest
    @CsvSource({"POSTGRES, MARIADB", "MARIADB, POSTGRES"})
    void aTableIsRenamedAmongItsRowsWithItsHistory(Kind from, Kind to) {
        try (Mirror mirror = new Mirror(
                from,
                to,
                "create table a (id int primary key)",
                "create table b (id int primary key)",
                "create table quiet (id int primary key)",
                "create table leaving (id int primary key)",
                "create table x_coming (id int primary key)",
                "insert into a values (1)",
                "insert into b values (7)",
                "insert into quiet values (8)",
                "insert into x_coming values (9)")) {
            mirror.start("history=true", "exclude-table=x_*")
                    .await("select a.id, b.id, q.id from @a a, @b b, @quiet q left join @leaving on false", "1|7|8");
            // A copy would not have these rows.
            mirror.target.execute("insert into %s (id, _synced_at, _run_id) select -1, _synced_at, _run_id from %1$s"
                    .formatted(mirror.table("a")));
            mirror.source.execute("drop table b");
            mirror.awaitNotice("b is gone");
            mirror.source.execute(
                    "insert into a values (2)",
                    "alter table a rename to b",
                    "insert into b values (3)",
                    "alter table quiet rename to still",
                    "alter table leaving rename to x_left",
                    "insert into x_left values (1)",
                    "alter table x_coming rename to come");
            mirror.await("select id from @b order by id", "-1", "1", "2", "3");
            mirror.await("select operation from @b__history order by change_number", "copy", "insert", "insert");
            mirror.source.execute("create table a (id int primary key)", "insert into a values (4)");
            mirror.await("select a.id, d.id, s.id, c.id from @a a, @b_dropped d, @still s, @come c", "4|7|8|9");
            assertThat(mirror.rows("select id from @leaving")).isEmpty();
            assertThat(mirror.running().notices()).doesNotContain("copied again");
            assertThat(mirror.onTarget("status").out())
                    .contains("s_still", "s.still")
                    .doesNotContain("quiet", "held");
            mirror.awaitEqual("a", "still");
        }
    }

    @Test
    void aTargetTableThatIsNamedKeepsItsNameAndTakesTheNewNamesChanges() {
        try (Mirror mirror =
                new Mirror(Kind.MARIADB, "create table a (id int primary key)", "insert into a values (1)")) {
            mirror.start("table=a*", "target-table=ods.s_fixed").await("select id from @fixed", "1");
            // A copy would not have this row.
            mirror.target.execute("insert into ods.s_fixed select -1, _synced_at, _run_id from ods.s_fixed");

            mirror.source.execute(
                    "insert into a values (2)",
                    "rename table a to a2",
                    "delete from a2 where id = 1",
                    "insert into a2 values (3)");

            mirror.await("select id from @fixed order by id", "-1", "2", "3");
            mirror.await("select tablename from pg_tables where schemaname = 'ods'", "s_fixed");
            mirror.stop();
        }
    }

    @Test
    void aRenameWaitsForApprovalAndIsFinishedAfterACrash() {
        try (Mirror mirror = new Mirror(
                Kind.MARIADB,
                Kind.MARIADB,
                "create table approved (id int primary key)",
                "create table skipped (id int primary key)",
                "create table blocked (id int primary key)",
                "create table same (id int primary key)")) {
            String[] options = {"on-schema-change=approve", "map-table=alike=same"};
            mirror.target.execute("create table s_mine (mine int)");
            mirror.start(options).await("select count(*) from @approved, @skipped, @blocked, @same", "0");
            mirror.source.execute(
                    "rename table approved to yes, skipped to no, blocked to mine, same to alike",
                    "insert into yes values (1)",
                    "insert into no values (2)",
                    "insert into mine values (3)",
                    "insert into alike values (4)");
            String pending = "select id from _landfall_schema_changes where state = 'pending' order by target_table";
            mirror.await("select id from @same", "4");
            mirror.awaitNotice("s_mine exists, and this job did not create it");
            mirror.eventually(() -> assertThat(mirror.rows(pending)).hasSize(2));
            mirror.running().stop();
            List<String> ids = mirror.rows(pending);
            mirror.onTarget("changes", "approve", ids.get(0)).exits(0);
            mirror.onTarget("changes", "skip", ids.get(1)).exits(0);

            // The rename commits by itself, and the ledger's part of it fails.
            mirror.target.execute(
                    "rename table s_mine to safe",
                    "create trigger crash before insert on _landfall_names for each row if new.source_table = 'yes' then signal sqlstate '45000' set message_text = 'crashed'; end if");
            mirror.start(options).awaitNotice("crashed");
            mirror.await("select id from @skipped", "2");
            mirror.running().stop();
            assertThat(mirror.rows("select id from @yes")).isEmpty();
            mirror.target.execute("drop trigger crash");
            mirror.onTarget("changes", "approve", "--all").exits(0);
            mirror.start(options).await("select y.id, m.id from @yes y, @mine m", "1|3");
            mirror.awaitEqual("yes", "no", "mine");
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, transform=mask(%s.phone), true", "MARIADB, exclude-column=%s.phone, false"})
    void aConcealedColumnDoesNotEscapeUnderItsTablesNewName(Kind from, String rule, boolean replaced) {
        try (Mirror mirror = new Mirror(
                from, "create table a (id int primary key, phone text)", "insert into a values (1, 's3cr3t')")) {
            mirror.start(rule.formatted("a")).await("select id from @a", "1");
            mirror.stop();
            mirror.source.execute("insert into a values (2, 's3cr3t')");
            if (replaced) {
                mirror.source.execute(
                        "create table fresh (id int primary key, phone text)",
                        from == Kind.POSTGRES
                                ? "alter table a rename to b; alter table fresh rename to a"
                                : "rename table a to b, fresh to a");
            } else {
                mirror.source.execute("alter table a rename to b", "insert into b values (3, 's3cr3t')");
            }
            mirror.start(rule.formatted("a")).awaitNotice("under that name too");
            mirror.running().stop();
            assertThat(mirror.rows("select to_regclass('@b')")).containsExactly("null");

            mirror.start(rule.formatted("a"), rule.formatted("b"))
                    .await("select count(*) from @b", replaced ? "2" : "3");
            assertThat(mirror.rows("select * from @b").toString()).doesNotContain("s3cr3t");
        }
    }

    @ParameterizedTest
    @CsvSource({"MARIADB, transform=mask(%s.phone)", "POSTGRES, exclude-column=%s.phone"})
    void aTableThatMayBeAConcealedOneIsHeldUntilItIsAskedForByName(Kind from, String rule) {
        try (Mirror mirror = new Mirror(
                from,
                "create table a (id int primary key, name text, phone text)",
                "create table alike (id int primary key, name text, phone text)",
                "insert into a values (1, 'Ada', 's3cr3t')")) {
            mirror.start(rule.formatted("a")).await("select id from @a left join @alike using (id)", "1");
            mirror.source.execute("create table shops (shop int primary key, phone text)");
            mirror.await("select count(*) from @shops", "0");

            if (from == Kind.MARIADB) {
                mirror.source.execute("set sql_log_bin = 0", "rename table a to b");
            } else {
                mirror.source.execute("create table b as table a; alter table b add primary key (id)");
            }
            mirror.awaitNotice("b is held. It may be");
            mirror.running().stop();
            mirror.start(rule.formatted("a"), "recopy=b*").awaitNotice("b is held. It may be");
            mirror.running().stop();
            assertThat(mirror.rows("select to_regclass('@b')")).containsExactly("null");

            mirror.start(rule.formatted("a"), rule.formatted("b"), "recopy=b").await("select name from @b", "Ada");
            assertThat(mirror.rows("select * from @b").toString()).doesNotContain("s3cr3t");
            mirror.source.execute(
                    "create table open (id int primary key, name text, phone text)",
                    "insert into open values (1, 'Bo', '555')");
            mirror.awaitNotice("open is held");
            mirror.running().stop();
            mirror.start(rule.formatted("a"), rule.formatted("b"), "recopy=open")
                    .await("select phone from @open", "555");
        }
    }

    @Test
    void aMaskedColumnThatAnOnlineSchemaToolRenamesHoldsItsTable() {
        try (Mirror mirror = new Mirror(
                Kind.MARIADB,
                "create table a (id int primary key, phone text)",
                "insert into a values (1, 's3cr3t')")) {
            mirror.start("transform=mask(phone)").await("select id from @a", "1");

            mirror.source.execute(
                    "create table _a_new (id int primary key, tel text)",
                    "insert into _a_new select * from a",
                    "rename table a to _a_old, _a_new to a",
                    "drop table _a_old");

            mirror.awaitNotice("and tel is new");
            mirror.running().stop();
            assertThat(mirror.rows("select * from @a").toString()).doesNotContain("s3cr3t");
            mirror.start("transform=mask(phone)", "transform=mask(tel)", "recopy=a", "take-over=true")
                    .await("select tel from @a", "******");
        }
    }

    @Test
    void changesParkedBeforeARenameGiveWayOnlyToACopyOfTheSameTable() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                "create table a (id int primary key)",
                "create table lost (id int primary key)",
                "create schema other")) {
            mirror.start().await("select count(*) from @a, @lost", "0");
            mirror.target.execute("alter table ods.s_a rename to away", "drop table ods.s_lost");
            mirror.source.execute("insert into a values (1); insert into lost values (2)");
            mirror.awaitNotice("s_a does not exist");
            mirror.source.execute("alter table a set schema other; alter table lost rename to found");
            mirror.awaitNotice("has been renamed to other.a");
            mirror.awaitNotice("lost has been renamed");
            mirror.source.execute("create table a (id int primary key); insert into a values (3)");
            mirror.await("select count(*) from _landfall.parked where target_table = 's_a' and piece = 'LAST'", "1");
            mirror.running().stop();

            mirror.start("recopy=found").await("select id from @found", "2");
            mirror.target.execute("alter table ods.away rename to s_a");
            mirror.await("select o.id, a.id from @other_a o, @a a", "1|3");
        }
    }
}
