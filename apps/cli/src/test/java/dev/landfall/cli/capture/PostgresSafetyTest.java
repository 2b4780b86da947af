package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import dev.landfall.cli.support.Gate;
import dev.landfall.cli.support.Landed;
import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** What a capture must not do to a PostgreSQL source, nor take from it. */
class PostgresSafetyTest {
    private static final String TABLE = "create table t (id int primary key, n int)";
    private static final String PUBLISHED =
            "select pubname = 'theirs', tablename from pg_publication_tables order by 1, 2";

    @Test
    void aTableThatLosesItsKeyTakesWritesThoughTheCaptureIsStopped() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                TABLE,
                "insert into t values (1, 0), (2, 0)",
                "create table \"by \"\"index\" (id int not null)",
                "create unique index sole on \"by \"\"index\" (id)",
                "alter table \"by \"\"index\" replica identity using index sole",
                "create table parts (id int primary key) partition by hash (id)",
                "create table part partition of parts for values with (modulus 1, remainder 0)",
                "create table whole (id int not null unique) partition by list (id)",
                "alter table whole replica identity full",
                "create table kept (id int primary key)",
                "create publication theirs for table kept")) {
            String owner = "owner_" + mirror.source.name();
            mirror.start("exclude-table=kept").awaitEqual("t", "parts", "whole", "by*");
            mirror.stop();
            assertThat(mirror.running().notices()).contains("has been given the guard");
            mirror.source.execute(
                    "create role " + owner,
                    "grant create on schema public to " + owner,
                    "alter table t owner to " + owner);

            mirror.source.execute("set role " + owner, "alter table t drop constraint t_pkey, add primary key (id)");
            assertThat(mirror.source.count("pg_publication_tables")).isEqualTo(5);
            mirror.source.execute(
                    "set role " + owner,
                    "alter table t drop constraint t_pkey; update t set n = 1; delete from t where id = 2",
                    "alter table t add primary key (id)");
            mirror.source.execute(
                    "drop index sole; delete from \"by \"\"index\"",
                    "alter table part replica identity nothing; insert into parts values (1); delete from parts",
                    "alter table kept drop constraint kept_pkey",
                    "create table fresh partition of whole default; insert into whole values (1); delete from whole");
            assertThat(new Landed(mirror.source).rows(PUBLISHED)).containsExactly("t|kept");

            mirror.start("table=t").await("select id, n from @t", "1|1");
            assertThat(mirror.running().notices()).doesNotContain("guard");
        }
    }

    @Test
    void aLoginThatCannotInstallTheGuardPublishesNothingUntilASuperuserHas() {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE)) {
            String owner = "owner_" + mirror.source.name();
            mirror.source.execute(
                    "create role " + owner + " login replication password 'pw'",
                    "grant create on database " + mirror.source.name() + " to " + owner,
                    "alter table t owner to " + owner);
            String url = "postgresql://%s:pw@%s:%s/%s"
                    .formatted(owner, mirror.source.host(), mirror.source.port(), mirror.source.name());

            assertThat(mirror.startAs(url).failure()).contains("landfall capture guard", "--unguarded");
            assertThat(mirror.source.count("pg_publication")).isZero();
            assertThat(Outcome.of("capture", "guard", url).exits(2).err()).contains("superuser", "--dry-run");
            mirror.source.execute(
                    Outcome.of("capture", "guard", url, "--dry-run").exits(0).out());
            Outcome.of("capture", "guard", mirror.source.url()).exits(0);
            mirror.startAs(url).await("select count(*) from @t", "0");
            mirror.stop();

            Outcome.of("capture", "guard", mirror.source.url(), "--remove").exits(0);
            mirror.start().awaitNotice("'landfall capture guard' prevents that");
            assertThat(mirror.source.count("pg_event_trigger")).isZero();
        }
    }

    @Test
    void withoutTheGuardALostKeyIsNoticedEvenWhileTheTargetHoldsTheCaptureUp() throws SQLException {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE)) {
            mirror.start("unguarded=true").awaitEqual("t");
            assertThat(mirror.source.count("pg_event_trigger")).isZero();
            try (Gate gate = Gate.atPublishing(mirror.target, "s_t")) {
                mirror.source.execute("insert into t values (1, 0)");
                gate.awaitChangeBatch();

                mirror.source.execute("alter table t drop constraint t_pkey");

                mirror.eventually(() -> mirror.source.execute("delete from t"));
            }
        }
    }

    @Test
    void aCopyHasNoRowThatACrashOfTheSourceCanUndo() {
        try (TestServer server = TestServer.newPostgres(
                "--wal_level=logical",
                "--synchronous_commit=off",
                "--wal_writer_delay=1500",
                "--max_slot_wal_keep_size=1GB")) {
            TestDatabase source = server.newDatabase("source");
            source.execute(TABLE, "create table late (id int primary key)");
            try (Mirror mirror = new Mirror(source, Kind.POSTGRES.plain().newDatabase("warehouse"), "ods.s_")) {
                mirror.start("table=t").awaitEqual("t");
                mirror.stop();
                source.execute("insert into late values (1)");
                String written = source.value("select pg_current_wal_insert_lsn()");

                mirror.start().await("select id from @late", "1");

                assertThat(source.value("select pg_current_wal_flush_lsn() >= '" + written + "'"))
                        .isEqualTo("t");
            }
        }
    }

    @Test
    void aFirstCopyThatWaitsForAnOldTransactionSaysSo() throws SQLException {
        try (Mirror mirror = new Mirror(Kind.POSTGRES, TABLE);
                Connection open = mirror.source.connect();
                Statement statement = open.createStatement()) {
            open.setAutoCommit(false);
            statement.execute("insert into t values (1, 0)");
            String process =
                    "process " + mirror.source.value("select pid from pg_locks where relation = 't'::regclass");

            mirror.start().awaitNotice(process);
            mirror.eventually(() -> assertThat(mirror.onTarget("status").out()).contains("Its copy waits", process));

            open.commit();
            mirror.await("select id from @t", "1");
            assertThat(mirror.onTarget("status").out()).doesNotContain("waits");
        }
    }
}
