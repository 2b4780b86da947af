package dev.landfall.cli.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** In MariaDB a stream's first rows commit under a hidden name, and the rename can be cut off from that commit. */
class NewTablesTest {
    private static final String OWN_SESSIONS = "information_schema.processlist where db = database() and ";

    private final TestDatabase target = Sink.newTarget("mariadb");

    private void assertNoTable() {
        assertThat(target.column("show tables")).doesNotContain("items");
    }

    private String awaitSession(String state) {
        String waiting = OWN_SESSIONS + "state = '" + state + "'";
        Await.until("a session is in the state " + state, () -> target.count(waiting) > 0);
        return target.value("select id from " + waiting);
    }

    /** Sends a first reading, and cuts its connection once it has committed. */
    private void cutAfterCommit(Sink sink) throws SQLException {
        target.execute(
                "create trigger gate after insert on _landfall_intents for each row do get_lock(database(), 60)");
        try (Connection holder = target.connect();
                Statement statement = holder.createStatement()) {
            statement.execute("do get_lock(database(), 0)");
            CompletableFuture<Void> sent = CompletableFuture.runAsync(() -> sink.sendWhole("1 a", "2 b"));
            awaitSession("User lock");
            assertNoTable();
            // DDL on the hidden table waits for this reader.
            statement.execute("begin; select * from " + target.value("show tables like '\\_landfall\\_new%'"));
            statement.execute("do release_lock(database())");
            target.execute("kill " + awaitSession("Waiting for table metadata lock"));
            Await.until("that session has ended", () -> target.count(OWN_SESSIONS + "info like 'alter%'") == 0);
            statement.execute("commit");
            sent.join();
        }
        target.execute("drop trigger gate");
        assertNoTable();
        assertThat(target.count("_landfall_parked")).isZero();
    }

    private void assertLanded(Sink sink, String... rows) {
        assertThat(sink.landed()).containsExactly(rows);
        assertThat(target.count("_landfall_intents")).isZero();
    }

    @Test
    void theNextSinkShowsTheTableThoughNoMessageFollows() throws SQLException {
        try (Sink first = new Sink(target)) {
            cutAfterCommit(first);
        }
        // A run on another table sweeps up what loads have left behind.
        TestDatabase source = Sink.newTarget("mariadb");
        source.execute("create table t (id int)");
        new Pair(source, target).sync().exits(0);
        try (Sink next = new Sink(target)) {
            assertThat(next.offset()).isEqualTo(3);
            assertLanded(next, "1 a", "2 b");
        }
    }

    @Test
    void aSinkThatLostOneConnectionShowsTheTableByItself() throws SQLException {
        try (Sink sink = new Sink(target)) {
            cutAfterCommit(sink);
            sink.awaitNoneParked();
            assertLanded(sink, "1 a", "2 b");
        }
    }

    @Test
    void aTableThatTookTheNameMeanwhileIsLeftAloneAndNoRowIsLost() throws SQLException {
        try (Sink first = new Sink(target)) {
            cutAfterCommit(first);
        }
        target.execute("create table items as select 9 as id, 'mine' as note");
        try (Sink next = new Sink(target)) {
            next.sendWhole("1 a", "2 b", "3 c");
            assertThat(next.notices).anyMatch(notice -> notice.contains("was created by someone else"));
            assertThat(next.landed()).containsExactly("9 mine");
        }
        target.execute("drop table items");
        try (Sink last = new Sink(target)) {
            assertLanded(last, "1 a", "2 b");
            last.awaitNoneParked();
            assertLanded(last, "1 a", "2 b", "3 c");
        }
    }

    @Test
    void rowsStayParkedWhereTheLoginMayNotCreateTheirTable() {
        String user = target.name();
        TestDatabase other = Sink.newTarget("mariadb");
        target.execute(
                "create user " + user + " identified by 'secret'",
                "grant all on " + target.name() + ".* to " + user,
                "grant select on " + other.name() + ".* to " + user);
        try (Sink sink = new Sink(other, "target", target.url("mariadb", user, "secret"))) {
            sink.send(Sink.changes("1 a"));
            assertThat(sink.notices).anyMatch(notice -> notice.contains("denied"));
            assertThat(target.count("_landfall_parked")).isOne();
        }
    }
}
