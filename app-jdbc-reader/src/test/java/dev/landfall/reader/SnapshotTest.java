package dev.landfall.reader;

import static dev.landfall.connector.error.LandfallException.Kind.TRANSIENT;
import static dev.landfall.reader.Fixture.batches;
import static dev.landfall.reader.Fixture.failure;
import static dev.landfall.reader.Fixture.firstColumns;
import static dev.landfall.reader.Fixture.rows;
import static dev.landfall.reader.Fixture.sorted;
import static dev.landfall.reader.Fixture.split;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.Split;
import dev.landfall.testkit.TestServer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTest {
    private static final String TABLES = """
            create table first (); create table t (id int primary key, a text, b text); insert into t values (1, 'a', 'b'), (2, 'a', 'b');
            create table twin (like t including all); create view v as select id from t;
            create table p (id int) partition by list (id); create table p1 partition of p for values in (1); insert into p values (1);
            create table p2 (id int); insert into p2 values (2); create materialized view m as select 1 as id
            """;

    @Test
    void allSplitsOfAllTablesSeeOneMomentAndHoldNoLockBetweenThem() {
        try (Fixture db = Server.POSTGRES.with(
                "create table keyed (id int primary key)",
                "insert into keyed select generate_series(1, 900)",
                "create table keyless as select * from keyed")) {
            List<String> expected = sorted(List.of(db.database.column("select id from keyed")));
            for (String table : List.of("keyed", "keyless")) {
                Scan read = db.read(table);
                List<List<String>> splits = new ArrayList<>();
                for (Split split : split(read, 3).splits()) {
                    splits.add(rows(batches(read, split)).stream()
                            .map(row -> row.get(0))
                            .toList());
                    db.database.execute(
                            "begin",
                            "lock keyed, keyless nowait",
                            "update keyed set id = id + 1000",
                            "update keyless set id = -id",
                            "commit",
                            "vacuum keyed, keyless");
                }
                assertThat(splits).hasSize(3);
                assertThat(sorted(splits)).isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            t | truncate t
            t | alter table t alter a type int using 0
            t | alter table t alter a type varchar
            t | alter table t alter a type text collate "POSIX"
            t | alter table t add c float8 default random()
            t | alter table t drop a; alter table t add a text
            t | alter table t rename a to c; alter table t rename b to a; alter table t rename c to b
            t | alter table t rename to old; alter table twin rename to t
            t | drop table t cascade; create table t (id int primary key, a text, b text)
            v | truncate t
            m | refresh materialized view m
            p | truncate p1
            p | alter table p detach partition p1
            p | drop table p1
            p | alter table p attach partition p2 for values in (2)
            """)
    void aTableChangedSinceTheSnapshotIsReadOnlyFromANewSource(String table, String change) {
        try (Fixture db = Server.POSTGRES.with(TABLES)) {
            Scan before = db.read(table);
            Split whole = split(before, 1).splits().get(0);
            batches(db.read("first"));
            db.database.execute(change);
            assertThat(failure(TRANSIENT, () -> batches(before, whole))).hasMessageContaining("public." + table);
            failure(TRANSIENT, () -> batches(db.read(table)));
            db.close();
            assertThat(rows(db.read(table))).hasSize((int) db.database.count(table));
        }
    }

    @Test
    void harmlessChangesDoNotStopARead() {
        try (Fixture db = Server.POSTGRES.with(TABLES)) {
            Scan read = db.read("t");
            batches(db.read("first"));
            db.database.execute(
                    "create index on t (a)",
                    "reindex table t",
                    "alter table t add c int",
                    "analyze",
                    "create index on p (id)");
            assertThat(rows(read)).hasSize(2);
            assertThat(rows(db.read("p"))).hasSize(1);
        }
    }

    @Test
    void aPlainReaderOnAHotStandbySharesASnapshotAndKeepsTheIdentity() {
        try (TestServer server = TestServer.newPostgres();
                Fixture db = new Fixture(Server.POSTGRES, server.newDatabase("standby"))) {
            db.database.execute(
                    TABLES, "copy (select) to '%s/standby.signal'".formatted(db.database.value("show data_directory")));
            String identity = db.source().identity();
            String user = db.logInWith("grant select on all tables in schema public to %s");
            server.stop();
            server.start();
            assertThat(db.database.value("select pg_is_in_recovery()")).isEqualTo("t");
            try (Source standby =
                    Fixture.open("postgresql://%s:secret@localhost:%s/%s".formatted(user, server.port(), user))) {
                assertThat(standby.identity()).isEqualTo(identity);
                Scan read = Fixture.read(standby, "t", Selection.ALL);
                assertThat(firstColumns(read, split(read, 2))).containsExactly(List.of("1"), List.of("2"));
            }
        }
    }

    @Test
    void aLostSnapshotIsTransient() {
        try (Fixture db = Server.POSTGRES.with(TABLES)) {
            Scan read = db.read("t");
            batches(read);
            db.database.execute("""
                    select pg_terminate_backend(pid, 60000) from pg_stat_activity
                    where datname = current_database() and state = 'idle in transaction'""");
            assertThat(failure(TRANSIENT, () -> batches(read))).hasMessageContaining("snapshot");
        }
    }
}
