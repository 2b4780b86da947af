package dev.landfall.cli.mysql84;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A capture from MySQL, by a login with the documented grants: its positions, its copies and its DDL. */
class CaptureChecks {
    private static final String OTHER_SERVER = "3e11fa47-71ca-11e1-9e33-c80aa9429562";

    @Test
    void taggedGtidsAreFollowedResumedFromAndStartedFrom() {
        CaptureSource source = CaptureSource.of("create table bag (n int)", "create table t (id int primary key)");
        TestDatabase database = source.database();
        try (Mirror mirror = source.intoPostgres()) {
            mirror.startAs(source.url(), "table=bag").await("select count(*) from @bag", "0");
            database.execute(
                    "set gtid_next = 'AUTOMATIC:adm'",
                    "insert into bag values (1)",
                    "alter table bag add m int",
                    // This server's first GTID has a tag, and its second has none.
                    "set gtid_next = '" + OTHER_SERVER + ":" + "t".repeat(32) + ":5000000000'",
                    "insert into bag values (2, 2)",
                    "set gtid_next = '" + OTHER_SERVER + ":7'",
                    "insert into bag values (3, 3)");
            mirror.await("select n from @bag order by n", "1", "2", "3");
            mirror.stop();

            // A table with no key would show a transaction that is applied twice.
            database.execute("set gtid_next = 'AUTOMATIC:adm'", "insert into bag values (4, 4)", "flush binary logs");
            mirror.startAs(source.url(), "table=bag").await("select n from @bag order by n", "1", "2", "3", "4");
            database.execute("insert into bag values (5, 5)");
            mirror.await("select n from @bag order by n", "1", "2", "3", "4", "5");
            assertThat(mirror.running().notices()).doesNotContain("copied again", "Trying again");
            mirror.stop();

            database.execute("set gtid_next = 'AUTOMATIC:lost'", "insert into bag values (6, 6)");
            purgeLog(database);
            assertThat(mirror.startAs(source.url(), "table=bag").failure()).contains("have been missed");
            mirror.startAs(source.url(), "table=bag", "recopy=*").await("select count(*) from @bag", "6");
        }
        try (Mirror mirror = source.intoPostgres()) {
            database.execute("set gtid_next = 'AUTOMATIC:adm'", "insert into t values (1)");
            String position = database.value("select upper(@@global.gtid_executed)");
            database.execute("set gtid_next = 'AUTOMATIC:adm'", "insert into t values (2)");
            mirror.target.execute("create schema ods", "create table ods.s_t (id int primary key)");

            assertThat(mirror.startAs(source.url(), "start-from=" + OTHER_SERVER + ":adm")
                            .failure())
                    .contains("--start-from takes");
            mirror.startAs(source.url(), "table=t", "mode=upsert", "start-from=" + position)
                    .await("select id from @t", "2");
        }
    }

    private static void purgeLog(TestDatabase database) {
        database.execute("flush binary logs");
        Await.until("the old log is gone", () -> {
            database.execute("purge binary logs to '" + database.value("show binary log status") + "'");
            return database.rows("show binary logs").size() == 1;
        });
    }

    @Test
    void ddlIsFollowedAcrossARestartWithNoCopy() {
        CaptureSource source = CaptureSource.of(
                "create table t (id int primary key, a int, j json, e enum('low'), twice int as (id * 2), unseen int invisible default 7, index ((a + 1)), index tags ((cast(j -> '$.tags' as unsigned array))))",
                "create table emptied (id int primary key)",
                "create table child (id int primary key, p int, foreign key (p) references t (id) on delete set null)",
                "insert into t (id, a, j) values (1, 10, '{\"tags\": [1, 2]}'), (2, 20, null), (9, 90, null)",
                "insert into child values (1, 9)",
                "insert into emptied values (1)");
        try (Mirror mirror = source.intoPostgres()) {
            mirror.startAs(source.url(), "drops=apply").await("select count(*) from @t, @emptied, @child", "3");
            source.database()
                    .execute("update t set a = 11, unseen = 8 where id = 1", "insert into child values (2, 1)");
            mirror.await("select a, unseen, (select count(*) from @child) from @t where id = 1", "11|8|2");
            source.database().execute("delete from t where id = 9");
            mirror.await("select p from @child order by id", "null", "1");
            mirror.stop();
            source.database()
                    .execute(
                            "alter table t add b varchar(5) first, add c int(11) unsigned invisible, add d bool, add y year, algorithm = instant",
                            "insert into t (id, b, c, d, y) values (3, 'three', 4294967295, true, 2027)",
                            "alter table t rename column b to z, modify e enum('low', 'high')",
                            "alter table t modify z varchar(300), alter column unseen set visible, drop d",
                            "update t set z = repeat('z', 300), e = 'high' where id = 2",
                            "truncate emptied",
                            "rename table emptied to refilled",
                            "insert into refilled values (2)",
                            "create table selected (primary key (id)) as select id from t");

            mirror.startAs(source.url(), "drops=apply")
                    .await("select count(*), max(r.id) from @selected, @refilled r", "3|2");
            mirror.await(
                    "select id, length(z), c, e, twice, unseen from @t order by id",
                    "1|null|null|null|2|8",
                    "2|300|null|high|4|7",
                    "3|5|4294967295|null|6|7");
            mirror.awaitEqual("*");
            assertThat(mirror.running().notices()).doesNotContain("copied again");
        }
    }

    @Test
    void ddlThatIsNotLoggedIsFoundInTheCatalog() {
        CaptureSource source = CaptureSource.of(
                "create table customers (id int primary key, phone varchar(20))",
                // The catalog tells these two apart by the second in which each was created.
                "do sleep(1)",
                "create table shops like customers",
                "create table filled (id int primary key)",
                "create table logged (id int primary key)",
                "insert into filled values (1)");
        try (Mirror mirror = source.intoPostgres()) {
            mirror.startAs(source.url(), "exclude-column=customers.phone")
                    .await("select count(*) from @customers, @shops, @filled, @logged", "0");
            // The catalog spells many of these types otherwise than the statement does.
            source.database().execute("""
                            alter table logged add (a bool, b tinyint(1) unsigned, c integer(11), d bigint(20) unsigned,
                              e numeric, f dec(7), g float, h double unsigned, i year, j datetime(0), k timestamp(3) null, l bit,
                              m char, n binary(2), o varchar(9) charset utf8, p text collate latin1_bin, q blob, r json,
                              s enum('it''s', 'é', 'a '), t set('a', 'b\\\\c'))""", "optimize table logged");
            source.database()
                    .execute(
                            "set sql_log_bin = 0",
                            "rename table customers to t, shops to customers, t to shops",
                            "alter table filled add c int default 4",
                            "set sql_log_bin = 1",
                            "insert into shops values (1, '555-0100')");

            mirror.awaitNotice("shops is held. It may be customers under a new name");
            mirror.await("select c, (select count(*) from @shops) from @filled", "4|0");
            mirror.await("select count(t) from @logged", "0");
            assertThat(mirror.running().notices()).doesNotContain("logged is copied again");
        }
    }

    @Test
    void aGeneratedInvisibleKeyIsTheKeyEvenWhereTheCatalogHidesIt() {
        CaptureSource source = CaptureSource.of(
                "set sql_generate_invisible_primary_key = on",
                "create table t (n bigint not null, m bigint, index ((m + 1)))",
                "insert into t values (10, 1), (10, 1), (30, 3)");
        try (Mirror mirror = source.intoPostgres()) {
            source.database().execute("set global show_gipk_in_create_table_and_information_schema = off");
            mirror.startAs(source.url()).await("select count(*) from @t", "3");
            source.database()
                    .execute(
                            "update t set n = 20 where my_row_id = 2",
                            "alter table t add o bigint after my_row_id",
                            "insert into t values (-4, 40, 4)",
                            "delete from t where n = 30");
            mirror.await("select my_row_id, o, n from @t order by 1", "1|null|10", "2|null|20", "4|-4|40");
            mirror.awaitEqual("t");
            assertThat(mirror.running().notices()).doesNotContain("copied again");

            // The server puts this column behind the key all the same.
            source.database().execute("alter table t add p bigint first", "insert into t (p, n) values (-5, 50)");
            mirror.await("select my_row_id, p from @t where n = 50", "5|-5");
            source.database()
                    .execute(
                            "alter table t drop primary key, drop my_row_id, add primary key (n)",
                            "update t set m = 5 where n = 40");
            mirror.await("select n, m from @t order by n", "10|1", "20|1", "40|5", "50|null");
        } finally {
            source.database().execute("set global show_gipk_in_create_table_and_information_schema = on");
        }
    }

    @Test
    void withMySqlsDefaultOfNoGtidsTablesAreCopiedWithNoLockIntoMySql() throws SQLException {
        CaptureSource source = CaptureSource.of(
                "create table t (id int primary key, j json)",
                "create table bag (n int)",
                "insert into t values (1, '{\"a\": 1}')",
                "insert into bag values (1), (1)");
        TestDatabase database = source.database();
        setGtidMode(database, "ON_PERMISSIVE", "OFF_PERMISSIVE", "OFF");
        try (Mirror mirror = new Mirror(database, TestServer.mysql().newDatabase("warehouse"), "s_");
                Connection open = database.connect();
                Statement writer = open.createStatement()) {
            open.setAutoCommit(false);
            writer.execute("insert into t values (2, '[]')");
            writer.execute("insert into bag values (2)");
            mirror.startAs(source.url()).await("select count(*) from @t, @bag", "2");
            open.commit();
            mirror.await("select count(*) from @t, @bag", "6");
            mirror.stop();

            database.execute(
                    "flush binary logs",
                    "update t set j = json_set(j, '$.a', 'é') where id = 1",
                    "alter table t add b int",
                    "insert into t values (3, null, 3)",
                    "delete from bag where n = 1 limit 1");
            mirror.startAs(source.url())
                    .await("select id, j ->> '$.a', b from @t order by id", "1|é|null", "2|null|null", "3|null|3");
            mirror.await("select n from @bag order by n", "1", "2");
            assertThat(mirror.running().notices()).doesNotContain("copied again");
        } finally {
            setGtidMode(database, "OFF_PERMISSIVE", "ON_PERMISSIVE", "ON");
        }
    }

    /** The delay keeps each transaction in the log for a second before other sessions see it. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCopyMissesNoTransactionThatIsLoggedButNotYetCommitted(boolean gtids) {
        CaptureSource source = CaptureSource.of("create table t (id int primary key)", "create table bag (id int)");
        TestDatabase database = source.database();
        if (!gtids) {
            setGtidMode(database, "ON_PERMISSIVE", "OFF_PERMISSIVE", "OFF");
        }
        try (Mirror mirror = source.intoPostgres()) {
            database.execute("set global binlog_group_commit_sync_delay = 1000000");
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> database.execute(IntStream.range(0, 4)
                    .mapToObj("begin; insert into t values (%1$s); insert into bag values (%1$s); commit"::formatted)
                    .toArray(String[]::new)));
            mirror.startAs(source.url());
            writer.join();
            mirror.await("select (select count(*) from @t), count(*) from @bag", "4|4");
        } finally {
            database.execute("set global binlog_group_commit_sync_delay = 0");
            if (!gtids) {
                setGtidMode(database, "OFF_PERMISSIVE", "ON_PERMISSIVE", "ON");
            }
        }
    }

    @Test
    void onAServerThatIsAlwaysCommittingATableWithNoKeyWaitsForItsLock() throws SQLException {
        CaptureSource source = CaptureSource.of("create table bag (n int)");
        source.database().execute("grant lock tables on " + source.database().name() + ".* to " + source.user());
        try (Mirror mirror = source.intoPostgres();
                Connection committing = source.database().connect();
                Statement owner = committing.createStatement();
                Connection open = source.database().connect();
                Statement writer = open.createStatement()) {
            owner.execute("set gtid_next = '" + OTHER_SERVER + ":99'");
            open.setAutoCommit(false);
            writer.execute("insert into bag values (1)");

            mirror.startAs(source.url()).awaitNotice("no transaction writes to it");
            open.commit();
            mirror.await("select n from @bag", "1");
        }
    }

    /** The server takes only one step at a time. */
    private static void setGtidMode(TestDatabase database, String... steps) {
        for (String step : steps) {
            database.execute("set global gtid_mode = " + step);
        }
    }
}
