package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Servers that compress their binary log, purge it early, or cannot deliver it. */
class BinlogSourceTest {
    private static final String TABLE = "create table t (id int primary key, note longtext)";

    @Test
    void aCompressedLogIsReadWithNoCopy() {
        try (Mirror mirror = new Mirror(Kind.MARIADB, TABLE, "create table bag (note text)")) {
            try {
                mirror.source.execute("set global log_bin_compress = on, global log_bin_compress_min_len = 10");
                mirror.start().await("select count(*) from @t, @bag", "0");
                mirror.source.execute(
                        "insert into t select seq, repeat('é', seq * seq * seq * 1000) from seq_1_to_5",
                        "insert into bag values (repeat('a', 20)), (repeat('a', 20)), (repeat('b', 300))",
                        "alter table t rename column note to remark",
                        "update t set remark = concat(remark, '!') where id > 3",
                        "delete from t where id < 3",
                        "delete from bag where note like 'a%' limit 1");
            } finally {
                mirror.source.execute("set global log_bin_compress = off, global log_bin_compress_min_len = default");
            }
            mirror.await("select id, length(remark) from @t order by id", "3|27000", "4|64001", "5|125001");
            mirror.await("select length(note) from @bag order by 1", "20", "300");
            assertThat(mirror.running().notices()).doesNotContain("copied again");
        }
    }

    /** The proxy passes no row of this size, on either kind of log. */
    @ParameterizedTest
    @EnumSource(Kind.class)
    void aFailureThatRepeatsAtOnePlaceStopsTheCaptureAndACopyGetsPastIt(Kind kind) {
        String text = kind == Kind.POSTGRES ? "text" : "longtext";
        try (TcpProxy proxy = new TcpProxy(kind.logging());
                Mirror mirror = new Mirror(kind, "create table t (id int primary key, note " + text + ")")) {
            String url = mirror.source.through(proxy).url();
            proxy.cutEachConnectionAfter(1_000_000);
            mirror.startAs(url).await("select count(*) from @t", "0");
            mirror.source.execute(
                    "insert into t values (1, repeat('x', 2000000))", "update t set note = 'short' where id = 1");

            assertThat(mirror.failure()).contains("10 times at the same place", "connection", "--recopy '*'");
            assertThat(mirror.running().notices()).doesNotContain("Rows flow again");
            mirror.startAs(url, "recopy=*").await("select note from @t", "short");
        }
    }

    /** The procedure stands in for the one that Amazon RDS has, and the log has the name that RDS gives it. */
    @Test
    void theHoursForWhichRdsKeepsItsLogAreChecked() {
        try (TestServer server = TestServer.newMariadb("--log-bin=mysql-bin-changelog", "--binlog-format=ROW")) {
            TestDatabase source = server.newDatabase("source");
            source.execute(
                    TABLE,
                    "create table mysql.rds_configuration (name text, value text, description text)",
                    "insert into mysql.rds_configuration values ('source delay', '0', ''), ('binlog retention hours', null, '')",
                    "create procedure mysql.rds_show_configuration() select * from mysql.rds_configuration",
                    "create user reader identified by 'pw'",
                    "grant select on " + source.name() + ".* to reader",
                    "grant replication slave, replication client on *.* to reader");
            String remedy = "CALL mysql.rds_set_configuration('binlog retention hours', 168);";
            String hours = "update mysql.rds_configuration set value = %s where name like 'binlog%%'";

            assertThat(noticesOfAStart(source)).contains("may not read", remedy, "GRANT EXECUTE ON PROCEDURE");
            source.execute("grant execute on procedure mysql.rds_show_configuration to reader");
            assertThat(noticesOfAStart(source)).contains("as soon as it can", remedy);
            source.execute(hours.formatted(2));
            assertThat(noticesOfAStart(source)).contains("only 2 hours", remedy);
            source.execute(hours.formatted(24), "set global binlog_expire_logs_seconds = 60");
            assertThat(noticesOfAStart(source)).doesNotContain("its log", "RDS");
        }
    }

    private static String noticesOfAStart(TestDatabase source) {
        try (Mirror mirror = new Mirror(source, Kind.POSTGRES.plain().newDatabase("warehouse"), "ods.s_")) {
            mirror.startAs(source.url("mariadb", "reader", "pw")).await("select count(*) from @t", "0");
            return mirror.running().notices();
        }
    }
}
