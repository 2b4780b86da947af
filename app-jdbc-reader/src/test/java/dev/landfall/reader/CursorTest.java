package dev.landfall.reader;

import static dev.landfall.connector.error.LandfallException.Kind.USAGE;
import static dev.landfall.reader.Poller.unprivileged;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.Await;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CursorTest {
    @ParameterizedTest
    @EnumSource
    void aRowThatTiesWithTheLastOnesArrivesAndOlderOnesAreNotReadAgain(Server server) {
        try (Fixture db = unprivileged(
                server,
                "create table t (id int primary key, at $local)",
                "insert into t select seq, '2024-01-01 10:00:00' from " + server.numbers(10),
                "insert into t values (0, '2024-01-01 09:00:00')")) {
            Poller poller = new Poller(db, "at");
            assertThat(poller.ids()).hasSize(11);
            db.database.execute("insert into t values (11, '2024-01-01 10:00:00')");
            assertThat(poller.ids()).hasSize(11).contains(11).doesNotContain(0);
        }
    }

    @ParameterizedTest
    @EnumSource
    void rowsWithNoValueOrAFutureOneAreAlwaysReadAndHideNoOthers(Server server) {
        try (Fixture db = unprivileged(
                server,
                "create table t (id int primary key, at $instant)",
                "insert into t values (1, '2037-01-01'), (2, null), (4, '2024-01-01'), (5, '2024-02-01')")) {
            Poller poller = new Poller(db, "at");
            assertThat(poller.ids()).hasSize(4);
            db.database.execute("insert into t values (3, null), (6, now())");
            assertThat(poller.ids()).containsExactlyInAnyOrder(1, 2, 3, 5, 6);
            assertThat(poller.notes()).contains("no value in 2 rows", "in the future in 1 row");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"date", "datetime", "timestamp"})
    void aZeroDateCountsAsNoValue(String type) {
        try (Fixture db = unprivileged(
                Server.MARIADB_DRIVER,
                "set sql_mode = ''",
                "create table t (id int primary key, at " + type + " not null, key (at))",
                "insert into t values (1, '0000-00-00'), (2, '2024-01-01'), (3, '2024-02-01')")) {
            Poller poller = new Poller(db, "at");
            poller.ids();
            assertThat(poller.ids()).containsExactlyInAnyOrder(1, 3);
            assertThat(poller.notes()).contains("no value in 1 row");
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, -11", "POSTGRES, 13", "CONNECTOR_J, -11", "MARIADB_DRIVER, 13"})
    void aRowDatedAheadInAnUnknownZoneHidesNoOthers(Server server, int offset) {
        String clock = "now() + interval '%s' hour".formatted(offset);
        try (Fixture db = unprivileged(
                server,
                "create table t (id int primary key, at $local)",
                "insert into t select seq, %s - interval '20' minute from %s".formatted(clock, server.numbers(11_000)),
                "insert into t values (0, %s + interval '50' minute)".formatted(clock))) {
            Poller poller = new Poller(db, "at");
            poller.ids();
            db.database.execute("insert into t values (-1, %s)".formatted(clock));
            assertThat(poller.ids()).containsExactlyInAnyOrder(-1, 0);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "CONNECTOR_J"})
    void todayStaysOpenHoweverManyRowsItHas(Server server) {
        try (Fixture db = unprivileged(
                server,
                "create table t (id int primary key, at date)",
                "insert into t select seq, current_date from " + server.numbers(11_000),
                "insert into t values (0, '2024-01-01')")) {
            Poller poller = new Poller(db, "at");
            poller.ids();
            db.database.execute("insert into t values (-1, current_date)");
            assertThat(poller.ids()).contains(-1).doesNotContain(0);
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, $instant, 2024-01-01", "CONNECTOR_J, $local, 2024-01-01", "MARIADB_DRIVER, int, 2024"})
    void aBulkLoadIsNotReadAgainAndOnlyLargeReadsAreSplit(Server server, String type, String value) {
        try (Fixture db = unprivileged(
                server,
                "create table t (id int primary key, at " + type + ")",
                "insert into t select seq, '%s' from %s".formatted(value, server.numbers(60_000)))) {
            Poller poller = new Poller(db, "at");
            assertThat(poller.ids()).hasSize(60_000);
            assertThat(poller.plan.splits()).hasSize(4);
            assertThat(poller.ids()).isEmpty();
            db.database.execute("update t set at = '%s' where id %% 100 = 0".formatted(value.replace("24", "25")));
            assertThat(poller.ids()).hasSize(600);
            assertThat(poller.plan.splits()).hasSize(1);
            db.database.execute("update t set at = '%s' where id %% 2 = 0".formatted(value.replace("24", "26")));
            assertThat(poller.ids()).hasSize(30_000);
            assertThat(poller.plan.splits()).hasSize(4);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB_DRIVER"})
    void manyRowsAreReadAgainWhileTheyAreWithinTheLookBack(Server server) {
        try (Fixture db = unprivileged(
                server,
                "create table t (id int primary key, at $instant)",
                "insert into t select seq, now() - interval '10' minute from " + server.numbers(11_000))) {
            Poller poller = new Poller(db, "at");
            poller.lookBack = Duration.ofHours(1);
            poller.ids();
            db.database.execute("insert into t values (0, now() - interval '50' minute)");
            assertThat(poller.ids()).contains(0);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "CONNECTOR_J"})
    void withAnIndexTheServerTouchesOnlyTheRowsThatChanged(Server server) {
        try (Fixture db = unprivileged(
                server,
                "create table t (id int primary key, at $local)",
                "insert into t select seq, '2024-01-01' from " + server.numbers(50_000),
                "create index by_at on t (at)",
                server == Server.POSTGRES ? "analyze t" : "analyze table t")) {
            Poller poller = new Poller(db, "at");
            poller.ids();
            db.database.execute("insert into t values (0, null), (-1, '2024-02-01')");
            long before = touched(server, db);
            assertThat(before).isGreaterThan(50_000);
            assertThat(poller.ids()).hasSize(2);
            assertThat(touched(server, db) - before).isLessThan(1_000);
        }
    }

    /** PostgreSQL's sessions hand in their counts as they end. */
    private static long touched(Server server, Fixture db) {
        if (server != Server.POSTGRES) {
            return Long.parseLong(db.database
                    .rows("show global status like 'Rows_read'")
                    .get(0)
                    .get(1));
        }
        db.close();
        Await.until(
                "the source's sessions have ended",
                () -> db.database.count(
                                "pg_stat_activity where datname = current_database() and application_name = 'landfall'")
                        == 0);
        return Long.parseLong(
                db.database.value(
                        "select seq_tup_read + idx_tup_read from pg_stat_user_tables join pg_stat_user_indexes using (relid) where indexrelname = 'by_at'"));
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "CONNECTOR_J"})
    void aLargeTableWithNoIndexOnItsCursorGetsANote(Server server) {
        try (Fixture db = unprivileged(
                server,
                "create table t (id int, at int)",
                "insert into t select seq, seq from " + server.numbers(230_000),
                server == Server.POSTGRES ? "analyze t" : "analyze table t")) {
            Poller poller = new Poller(db, "at");
            poller.startFrom = "230000";
            poller.ids();
            assertThat(poller.notes()).contains("has no index");
            db.database.execute("create index by_at on t (at)");
            poller.ids();
            assertThat(poller.notes()).doesNotContain("has no index");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            decimal(9,2) | -1.5 | 9.25 | 10
            float | 0.1 | 0.3 | 1e20
            varchar(9) | a | b'\\ | c
            time | 01:00:00 | 02:00:00.000 | 23:00:00
            date | 1999-01-01 | 2001-01-01 | 2001-01-02
            uuid | 00000000-0000-7000-8000-000000000001 | 00000000-0000-7000-8000-000000000002 | 00000000-0000-7000-8000-00000000000a
            """)
    void anyOrderedTypeIsACursor(String type, String low, String middle, String high) {
        for (Server server : Server.values()) {
            String second = middle.replace("'", "''").replace("\\", server == Server.POSTGRES ? "\\" : "\\\\");
            try (Fixture db = unprivileged(
                    server,
                    "create table t (id int primary key, at " + type + ")",
                    "insert into t values (1, '%s'), (2, '%s')".formatted(low, second))) {
                Poller poller = new Poller(db, "at");
                assertThat(poller.ids()).hasSize(2);
                db.database.execute("insert into t values (3, '%s')".formatted(high));
                assertThat(poller.ids()).containsExactlyInAnyOrder(2, 3);
                assertThat(poller.ids()).containsExactly(3);
            }
        }
    }

    @Test
    void aNumberThatIsNotFiniteHidesNoOthers() {
        try (Fixture db = unprivileged(
                Server.POSTGRES,
                "create table t (id int primary key, at numeric)",
                "insert into t values (1, 1), (2, 'NaN')")) {
            Poller poller = new Poller(db, "at");
            poller.ids();
            db.database.execute("insert into t values (3, 2)");
            assertThat(poller.ids()).contains(3);
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, json", "POSTGRES, point", "POSTGRES, boolean", "CONNECTOR_J, blob", "CONNECTOR_J, point"})
    void aTypeWithNoOrderIsRefused(Server server, String type) {
        try (Fixture db = unprivileged(server, "create table t (id int primary key, at " + type + ")")) {
            assertThat(Fixture.failure(USAGE, new Poller(db, "at")::ids)).hasMessageContaining("cannot be a cursor");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPositionThatNoLongerFitsMeansReadingFromTheStart(Server server) {
        try (Fixture db =
                unprivileged(server, "create table t (id int primary key)", "insert into t values (1), (2), (3)")) {
            Poller poller = new Poller(db, "id");
            poller.ids();
            assertThat(poller.ids()).isEmpty();
            db.database.execute("delete from t", "insert into t values (1), (2)");
            assertThat(poller.ids()).hasSize(2);
            assertThat(poller.notes()).contains("has fallen");
            db.database.execute(
                    server == Server.POSTGRES ? "alter table t alter id type text" : "alter table t modify id char(3)");
            assertThat(poller.ids()).hasSize(2);
            assertThat(poller.notes()).contains("of the type int");
            poller.position = "{}";
            assertThat(poller.ids()).hasSize(2);
            assertThat(poller.notes()).contains("damaged");
        }
    }

    @Test
    void postgresShowsATruncationEvenOnceTheIdsHaveCaughtUp() {
        try (Fixture db =
                unprivileged(Server.POSTGRES, "create table t (id int primary key)", "insert into t values (1)")) {
            Poller poller = new Poller(db, "id");
            poller.ids();
            db.database.execute("truncate t", "insert into t values (1), (2)");
            assertThat(poller.ids()).hasSize(2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theFirstReadStartsAtTheTypedValue(Server server) {
        try (Fixture db = unprivileged(
                server,
                "create table t (id int primary key, at $instant, u uuid, clock time)",
                "insert into t (id, at) values (1, '2024-01-01 09:59:59'), (2, '2024-01-01 10:00:00')")) {
            assertThat(startingAt(db, "at", "2024-01-01T12:00+02:00").ids()).containsExactly(2);
            assertThat(startingAt(db, "at", "2024-01-01 10:00:00").ids()).containsExactly(2);
            assertThat(startingAt(db, "at", "2024-01-01").ids()).hasSize(2);
            assertThat(startingAt(db, "id", "2").ids()).containsExactly(2);
            Poller ahead = startingAt(db, "id", "7");
            ahead.ids();
            assertThat(ahead.ids()).isEmpty();
            Map.of("at", "2024-02-30", "id", "1.5", "u", "abc", "clock", "noon")
                    .forEach((column, typed) -> assertThat(Fixture.failure(USAGE, startingAt(db, column, typed)::ids))
                            .hasMessageContaining("--start-from must be a value of " + column));
        }
    }

    private static Poller startingAt(Fixture db, String column, String typed) {
        Poller poller = new Poller(db, column);
        poller.startFrom = typed;
        return poller;
    }
}
