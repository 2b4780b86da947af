package dev.landfall.reader;

import static dev.landfall.reader.Poller.unprivileged;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.source.Selection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PurgeTest {
    private static Poller changes(Fixture db, String column) {
        Poller poller = new Poller(db, column);
        poller.ordered = true;
        return poller;
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB_DRIVER"})
    void changesComeInOneSplitByCursorAndOwnKeyAndAllGoInTheSameRun(Server server) {
        try (Fixture db = server.with(
                "create table t (id int primary key, at int, item int)",
                "insert into t select 25001 - seq, case when seq > 100 then 1 else 0 end, seq from "
                        + server.numbers(25_000),
                "insert into t values (0, 0, 0)")) {
            Poller poller = changes(db, "at");
            poller.selection = new Selection("id > 0", List.of("item"));
            assertThat(poller.ids())
                    .isEqualTo(IntStream.concat(IntStream.rangeClosed(24_901, 25_000), IntStream.rangeClosed(1, 24_900))
                            .boxed()
                            .toList());
            assertThat(poller.plan.splits()).hasSize(1);
            db.database.execute("insert into t values (30000, 2, 0)");
            assertThat(poller.read.purge()).isEqualTo(25_000);
            assertThat(db.database.column("select id from t")).containsExactlyInAnyOrder("0", "30000");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRowThatWasNotReadIsNeverPurged(Server server) throws SQLException {
        try (Fixture db =
                server.with("create table t (id int primary key)", "insert into t values (1), (3), (5), (7)")) {
            Poller poller = changes(db, "id");
            poller.startFrom = "3";
            poller.ids();
            db.database.execute("insert into t values (4)");
            assertThat(poller.read.purge()).isZero();
            try (Connection late = Poller.begin(db, "insert into t values (6)")) {
                poller.position = null;
                poller.ids();
                late.commit();
            }
            poller.read.purge();
            assertThat(db.database.column("select id from t")).contains("1", "6", "7");
            poller.position = null;
            poller.ids();
            poller.read.purge();
            assertThat(db.database.column("select id from t")).containsExactly("1");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLoginThatMayNotDeleteIsToldTheGrant(Server server) {
        try (Fixture db =
                unprivileged(server, "create table t (id int primary key)", "insert into t values (1), (2)")) {
            Poller poller = new Poller(db, "id");
            poller.ids();
            String message = Fixture.failure(LandfallException.Kind.USAGE, poller.read::purge)
                    .getMessage();
            db.database.execute(message.substring(message.indexOf("GRANT DELETE")));
            assertThat(poller.read.purge()).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @CsvSource({"CONNECTOR_J, id", "MARIADB_DRIVER, at"})
    void mysqlPurgesUpToAnUncommittedRowWithoutWaitingForIt(Server server, String column) throws SQLException {
        try (Fixture db = server.with(
                        "create table t (id int primary key, at int)", "insert into t values (1, 1), (2, 2), (4, 4)");
                Connection late = Poller.begin(db, "insert into t values (3, 3)")) {
            Poller poller = changes(db, column);
            poller.ids();
            assertThat(poller.read.purge()).isEqualTo(2);
            late.commit();
            assertThat(db.database.column("select id from t")).containsExactly("3", "4");
        }
    }
}
