package dev.landfall.cli.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.FileDatabase;
import dev.landfall.cli.support.Landed;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestPgBouncer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class BuiltInDriverTest {
    private static String jdbc(String scheme, TestDatabase database) {
        return "jdbc:%s://%s:%s/%s?password=%s"
                .formatted(scheme, database.host(), database.port(), database.name(), database.password());
    }

    @Test
    void jdbcUrlsOfKnownDatabasesNeedNoDriverAtEitherEnd() {
        Pair pair = Pair.fromMariadb("create table t (id int primary key)", "insert into t values (1)");
        pair.sync().exits(0);
        Outcome outcome = Outcome.of(
                "sync",
                jdbc("mysql", pair.source()) + "&useSSL=false&serverTimezone=Asia/Tokyo",
                jdbc("postgresql", pair.target()) + "&user=" + pair.target().user(),
                "--source-user",
                pair.source().user(),
                "--name",
                "s",
                "--json");
        assertThat(outcome.exits(0).counts()).containsExactly(1L, 1L, 0L);
    }

    @Test
    void aDriverThatIsGivenReadsUnsignedNumbersWholeAndRejectsDatesThatAreNone() throws Exception {
        Pair pair = Pair.fromMariadb(
                "set sql_mode = ''",
                "create table t (id int unsigned primary key, b bigint unsigned, d date)",
                "insert into t values (4294967295, 18446744073709551615, null), (1, 1, '2020-00-15')");
        Path jar = Path.of(Class.forName("org.mariadb.jdbc.Driver")
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Outcome outcome = new FileDatabase(jdbc("mariadb", pair.source()), jar.toString())
                .sync(pair.target(), "--source-user", pair.source().user(), "--max-rejects", "1");
        assertThat(outcome.exits(0).counts()).containsExactly(2L, 1L, 1L);
        assertThat(new Landed(pair.target()).rows("select id, b from ods.s_t"))
                .containsExactly("4294967295|18446744073709551615");
    }

    @Test
    void aGivenPostgresDriverReadsThroughAPoolerAndStopsAtRowSecurity() throws Exception {
        Pair pair = Pair.fromPostgres("create table t as select generate_series(1, 5) id");
        String reader = pair.source().name() + "_reader";
        pair.source()
                .execute(
                        "create role %s login password '%s'"
                                .formatted(reader, pair.source().password()),
                        "grant select on t to " + reader);
        Path jar = Path.of(Class.forName("org.postgresql.Driver")
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try (TestPgBouncer pooler = new TestPgBouncer(pair.source(), "default_pool_size = 1")) {
            FileDatabase source = new FileDatabase(jdbc("postgresql", pooler.database()), jar.toString());
            assertThat(source.sync(pair.target(), "--source-user", reader)
                            .exits(0)
                            .counts())
                    .containsExactly(5L, 5L, 0L);
            pair.source().execute("alter table t enable row level security; create policy few on t using (id < 3)");

            assertThat(source.sync(pair.target(), "--source-user", reader)
                            .exits(2)
                            .err())
                    .contains("row-level security", "--allow-row-security");
        }
    }

    @Test
    void aCursorThroughAGivenDriverWaitsForARowThatCommitsLate() throws Exception {
        Pair pair = Pair.fromMariadb("create table t (id int primary key)", "insert into t values (1), (3)");
        Path jar = Path.of(Class.forName("org.mariadb.jdbc.Driver")
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        FileDatabase source = new FileDatabase(
                jdbc("mariadb", pair.source()) + "&user=" + pair.source().user(), jar.toString());
        try (Connection slow = pair.source().connect();
                Statement statement = slow.createStatement()) {
            slow.setAutoCommit(false);
            statement.execute("insert into t values (2)");
            source.sync(pair.target(), "--cursor", "id", "--look-back", "0s").exits(0);
            slow.commit();
        }
        assertThat(source.sync(pair.target(), "--cursor", "id", "--look-back", "0s")
                        .exits(0)
                        .counts())
                .startsWith(2L);
        pair.assertEqual("t", "id");
    }
}
