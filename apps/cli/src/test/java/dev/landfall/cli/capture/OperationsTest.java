package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.cli.support.Relayed;
import dev.landfall.testkit.Await;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class OperationsTest {
    private static final String TABLE = "create table t (id int primary key)";
    private static final String SLOT = " from pg_replication_slots where database = current_database()";

    @Test
    void aServerThatIsNotReadyIsToldWhatToRun() {
        assertThat(Pair.fromPostgres(TABLE).sync("--follow").exits(2).err())
                .contains("ALTER SYSTEM SET wal_level = logical;", "ALTER SYSTEM SET max_slot_wal_keep_size");
        assertThat(Pair.fromMariadb(TABLE).sync("--follow").exits(2).err())
                .contains("log_bin", "SET GLOBAL binlog_format = 'ROW';");
    }

    @Test
    void aReplicaThatWouldLogNothingIsRefused() {
        try (Mirror mirror = new Mirror(Kind.MARIADB, TABLE, "set global read_only = 1")) {
            try {
                assertThat(mirror.start().failure()).contains("log_slave_updates");
            } finally {
                mirror.source.execute("set global read_only = 0");
            }
        }
    }

    @Test
    void aTableWithNoIdentityIsHeldAloneAndItsWritesGoOn() {
        try (Mirror mirror =
                new Mirror(Kind.POSTGRES, TABLE, "create table bag (a int)", "insert into bag values (1), (2)")) {
            mirror.start().awaitEqual("t");
            mirror.eventually(() -> assertThat(mirror.onTarget("status").out()).contains("REPLICA IDENTITY FULL"));
            mirror.source.execute("delete from bag where a = 1", "alter table bag replica identity full");
            mirror.await("select a from @bag", "2");

            mirror.source.execute("alter table t drop constraint t_pkey");
            mirror.awaitNotice("public.t is held");
            mirror.source.execute("delete from t");
        }
    }

    @Test
    void aTransactionFromBeforeTheTableWasPublishedIsNotMissed() throws SQLException {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE, "create table late (id int primary key)");
                Connection open = mirror.source.connect();
                Statement statement = open.createStatement()) {
            mirror.start("table=t").awaitEqual("t");
            mirror.stop();
            open.setAutoCommit(false);
            statement.execute("insert into late values (1)");

            mirror.start()
                    .eventually(() -> assertThat(mirror.source.count("pg_publication_tables"))
                            .isEqualTo(2));
            mirror.source.execute("insert into t values (1)");
            mirror.await("select id from @t", "1");
            mirror.awaitNotice("public.late is held. Its copy waits. On the source, the transaction of process");
            open.commit();
            mirror.await("select id from @late", "1");
        }
    }

    @Test
    void anIdleSlotMovesOnALostOneStopsTheJobAndItCanBeRemoved() throws SQLException {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE);
                Connection open = mirror.source.connect();
                Statement statement = open.createStatement()) {
            mirror.start().awaitEqual("t");
            // The slot keeps all WAL from an open transaction's start.
            open.setAutoCommit(false);
            statement.execute("insert into t values (0)");
            String slot = mirror.source.value("select slot_name" + SLOT);
            Kind.POSTGRES
                    .logging()
                    .newDatabase("busy")
                    .execute("create table busy as select generate_series(1, 100000)");
            String end = mirror.source.value("select pg_current_wal_lsn()");
            mirror.eventually(
                    () -> assertThat(mirror.source.value("select confirmed_flush_lsn >= '" + end + "'" + SLOT))
                            .isEqualTo("t"));
            mirror.eventually(() -> assertThat(mirror.onTarget("status", "--json")
                            .table()
                            .path("retainedBytes")
                            .isNumber())
                    .isTrue());
            mirror.eventually(() -> assertThat(mirror.running().metric("landfall_retained_bytes"))
                    .isGreaterThan(5_000_000));
            open.rollback();
            Outcome.of("capture", "remove", mirror.source.url(), "--slot", slot).exits(4);
            mirror.stop();

            Await.until(
                    "the slot is free",
                    () -> mirror.source.value("select active" + SLOT).equals("f"));
            mirror.source.execute(
                    "insert into t values (5)",
                    "select pg_drop_replication_slot('" + slot + "')",
                    "select pg_create_logical_replication_slot('" + slot + "', 'pgoutput')",
                    "insert into t values (6)");
            assertThat(mirror.start().failure()).contains("may have been missed", "--recopy '*'");
            assertThat(mirror.rows("select id from @t")).isEmpty();
            mirror.start("recopy=*").await("select id from @t order by id", "5", "6");
            mirror.stop();

            Await.until(
                    "the slot is free",
                    () -> mirror.source.value("select active" + SLOT).equals("f"));
            assertThat(Outcome.of("capture", "list", mirror.source.url())
                            .exits(0)
                            .out())
                    .contains(slot);
            Outcome.of("capture", "remove", mirror.source.url(), "--slot", slot).exits(0);
            assertThat(mirror.source.count(
                            "(select slot_name" + SLOT + " union all select pubname from pg_publication) left_over"))
                    .isZero();
        }
    }

    @Test
    void aPurgedLogStopsTheJobAndOneTableCanBeCopiedAfresh() {
        try (Mirror mirror = new Mirror(Kind.MARIADB, TABLE)) {
            mirror.start().awaitEqual("t");
            mirror.stop();
            mirror.source.execute("insert into t values (5)", "flush binary logs", "insert into t values (6)");
            Await.until("the old log is gone", () -> {
                mirror.source.execute("purge binary logs to '" + mirror.source.value("show master status") + "'");
                return mirror.source.rows("show binary logs").size() == 1;
            });

            assertThat(mirror.start().failure()).contains("have been missed", "--recopy '*'");
            assertThat(mirror.rows("select id from @t")).isEmpty();
            mirror.start("recopy=*").await("select id from @t order by id", "5", "6");

            mirror.target.execute("drop table ods.s_t");
            mirror.source.execute("insert into t values (7)");
            mirror.awaitNotice("--recopy t");
            mirror.running().stop();
            mirror.start("recopy=t").await("select id from @t order by id", "5", "6", "7");
        }
    }

    @Test
    void aTableThatAnotherToolLoadedIsAdoptedAtAPosition() {
        try (Mirror mirror = new Mirror(Kind.MARIADB, TABLE, "insert into t values (1), (2)")) {
            String position = mirror.source.value("select @@gtid_binlog_pos");
            mirror.target.execute(
                    "create schema ods",
                    "create table ods.s_t (id int primary key)",
                    "insert into ods.s_t values (1), (2), (99)");
            mirror.source.execute("delete from t where id = 1", "insert into t values (3)");

            assertThat(mirror.start("mode=upsert").failure()).contains("--mode replace", "--start-from");
            mirror.start("mode=upsert", "start-from=" + position)
                    .await("select id from @t order by id", "2", "3", "99");
        }
    }

    @Test
    void anotherToolsSlotIsTakenUpAtAPositionAndNeverRemovedUnasked() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES, TABLE, "insert into t values (1), (2)", "create publication theirs for table t")) {
            String slot = "theirs_" + mirror.source.name();
            String position = mirror.source.value(
                    "select lsn from pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
            mirror.target.execute(
                    "create schema ods",
                    "create table ods.s_t (id int primary key)",
                    "insert into ods.s_t values (1), (2), (99)");
            mirror.source.execute("delete from t where id = 1", "insert into t values (3)");

            assertThat(mirror.start("slot=" + slot).failure()).contains("Name its publication");
            mirror.start("mode=upsert", "slot=" + slot, "publication=theirs", "start-from=" + position)
                    .await("select id from @t order by id", "2", "3", "99");
        }
    }

    @Test
    void aLoginThatOwnsNothingNeedsOnlyAPublication() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                TABLE,
                "create table unlisted (id int primary key)",
                "create publication given for table t")) {
            String user = "reader_" + mirror.source.name();
            mirror.source.execute(
                    "create role " + user + " login replication password 'pw'",
                    "grant select on t, unlisted to " + user);
            String url = "postgresql://%s:pw@%s:%s/%s"
                    .formatted(user, mirror.source.host(), mirror.source.port(), mirror.source.name());

            assertThat(mirror.startAs(url).failure()).contains("CREATE PUBLICATION", "--publication");
            mirror.startAs(url, "publication=given").awaitEqual("t");
            mirror.source.execute("insert into t values (1)");
            mirror.await("select id from @t", "1");
            mirror.awaitNotice("ALTER PUBLICATION \"given\" ADD TABLE ONLY \"public\".\"unlisted\";");

            mirror.source.execute(
                    "alter publication given set (publish = 'insert')",
                    "delete from t",
                    "alter publication given set (publish = 'insert, update, delete, truncate')");
            mirror.await("select count(*) from @t", "0");
            mirror.source.execute("alter table t enable row level security");
            mirror.awaitNotice("BYPASSRLS");
        }
    }

    @Test
    void aMariadbLoginIsToldItsGrantAndTwoJobsShareTheServer() {
        try (Mirror mirror = new Mirror(Kind.MARIADB, TABLE)) {
            String user = "reader_" + mirror.source.name();
            mirror.source.execute(
                    "create user " + user + " identified by 'pw'",
                    "grant select on " + mirror.source.name() + ".* to " + user);
            String url = "mysql://%s:pw@%s:%s/%s"
                    .formatted(user, mirror.source.host(), mirror.source.port(), mirror.source.name());

            String refusal = mirror.startAs(url).failure();
            mirror.source.execute(refusal.substring(refusal.indexOf("GRANT")));
            try (Relayed other = Relayed.of(mirror.source.url(), mirror.target.url(), "follow=true", "name=s_other")) {
                mirror.startAs(url).await("select count(*) from @t, @other_t", "0");
                mirror.source.execute("insert into t values (1)");
                mirror.await("select count(*) from @t, @other_t", "1");
                assertThat(other.alarms()).isEmpty();
            }
            assertThat(mirror.running().alarms()).isEmpty();
        }
    }

    @Test
    void aHeldTableThatIsDroppedOrLeftOutIsNoLongerHeld() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE, "create table bag (a int); create table sack (a int)")) {
            mirror.start().awaitEqual("t");
            mirror.eventually(() -> assertThat(mirror.onTarget("status").out()).contains("ods.s_bag:", "ods.s_sack:"));

            mirror.source.execute("drop table sack");
            mirror.eventually(() -> assertThat(mirror.onTarget("status").out()).doesNotContain("sack"));
            assertThat(mirror.running().stop().failures()).hasSize(1);

            mirror.start("exclude-table=bag")
                    .eventually(() -> mirror.onTarget("status", "--check").exits(0));
            mirror.stop();
        }
    }

    @Test
    void aTableThatASyncHasCopiedIsFollowedButNotTheOtherWayRound() {
        try (Mirror mirror = new Mirror(Kind.MARIADB, TABLE, "insert into t (id) values (1), (2)")) {
            Pair pair = new Pair(mirror.source, mirror.target);
            pair.sync("--mode", "upsert").exits(0);
            assertThat(mirror.start().failure()).contains("it is loaded by a sync");
            pair.sync("--mode", "replace").exits(0);
            mirror.source.execute("delete from t where id = 1");

            mirror.start().await("select id from @t", "2");
            mirror.stop();

            assertThat(pair.sync().exits(2).err()).contains("it is kept by \"capture of s\"");
        }
    }

    @Test
    void aHistoryWithATransformIsRefusedAtOnce() {
        assertThat(Pair.fromMariadb(TABLE)
                        .sync("--follow", "--history", "--transform", "mask(phone)")
                        .exits(2)
                        .err())
                .contains("--history cannot go with");
    }
}
