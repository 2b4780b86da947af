package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class UsageTest {
    private static final String SECRET = "s3cr3t-mark";

    private final Pair pair = Pair.fromMariadb("create table t (id int primary key)", "insert into t values (1)");
    private final String source = pair.source().url();
    private final String target = pair.target().url();

    private static void assertOneLine(Outcome outcome, int exitCode, String... said) {
        assertThat(outcome.exits(exitCode).err()).hasLineCount(1).contains(said).doesNotContain(SECRET, "Exception");
    }

    @Test
    void aWrongPasswordNamesItsEndButNotItself() {
        assertOneLine(
                Outcome.of("sync", source.replace(pair.source().password() + "@", SECRET + "@"), target),
                2,
                "source",
                "denied");
        assertOneLine(
                Outcome.of("sync", source, target.replace(pair.target().password() + "@", SECRET + "@")),
                2,
                "target",
                "password");
    }

    @Test
    void aClosedPortOrMissingDatabaseIsNamed() throws IOException {
        int closed;
        try (java.net.ServerSocket socket = new java.net.ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closed = socket.getLocalPort();
        }
        assertOneLine(
                Outcome.of("sync", "mysql://u:" + SECRET + "@127.0.0.1:" + closed + "/db", target),
                1,
                "127.0.0.1:" + closed,
                "refused");
        assertOneLine(Outcome.of("sync", source, target + "x"), 2, pair.target().name() + "x");
    }

    @Test
    void aWrongOptionIsNamedWithWhatWouldBeRight() {
        assertOneLine(Outcome.of("sync", source, target, "--tabel=t"), 2, "Did you mean --table?");
        assertOneLine(
                Outcome.of("sync", source, target, "--source-password=" + SECRET), 2, "no option --source-password.");
        assertOneLine(Outcome.of("sync", source, target, "--channels", "0"), 2, "--channels", "from 1 to 64");
        assertOneLine(Outcome.of("sync", source, target, "--max-rejects", "some"), 2, "0.5%");
        assertOneLine(Outcome.of("sync", source, target, "--where", ""), 2, "--where takes a value");
        assertOneLine(Outcome.of("sync", source, target, "--where"), 2, "--where");
        assertOneLine(Outcome.of("sync", source, target, "--source-password-env", SECRET), 2, "is not set");
        assertOneLine(Outcome.of("sync", source, target, "mysql://u:" + SECRET + "@h/d"), 2, "too many arguments");
        assertOneLine(
                Outcome.of("sync", "oracle://u:" + SECRET + "@h/d", target),
                2,
                "oracle://",
                "mariadb",
                "https",
                "kafka",
                "sftp");
        assertOneLine(Outcome.of("sync", "htps://127.0.0.1/items", target, "--paging=page"), 2, "htps://", "https");
        assertOneLine(Outcome.of("sync", source, target + "?socketFactory=x"), 2, "socketFactory", "sslmode");
        assertOneLine(Outcome.of("snyc"), 2, "Did you mean sync?");
        assertOneLine(Outcome.of("status", target), 2, "Name the target with --target.");
        assertOneLine(Outcome.of("sync", source, target, "--table", "a", "b"), 2, "--table a,b");
    }

    @Test
    void aWrongFilterOrKeyIsNamed() {
        assertOneLine(pair.sync("--where", "nope = 1"), 2, "nope");
        assertOneLine(pair.sync("--key", "nope"), 2, "--key", "nope");
    }

    @Test
    void aTargetUserIsToldEachGrantThatIsMissing() {
        String user = pair.target().name();
        pair.target().execute("create role " + user + " login password '" + SECRET + "'");
        String[] sync = {
            "sync",
            source,
            "postgresql://" + user + ":" + SECRET + "@127.0.0.1:"
                    + pair.target().port() + "/" + user
        };
        assertOneLine(Outcome.of(sync), 2, "GRANT CREATE ON DATABASE");

        pair.target().execute("create schema _landfall authorization " + user + "; create schema ods");
        assertOneLine(Outcome.of(sync), 2, "GRANT USAGE, CREATE ON SCHEMA \"ods\"");

        pair.target().execute("grant usage, create on schema ods to " + user);
        Outcome.of(sync).exits(0);
        Outcome.of(sync).exits(0);

        pair.target().execute("create role second_" + user + " login password '" + SECRET + "'");
        sync[2] = sync[2].replace("//" + user, "//second_" + user);
        assertOneLine(Outcome.of(sync), 2, "GRANT " + user + " TO \"second_" + user + "\";");
        pair.target().execute("grant " + user + " to second_" + user);
        Outcome.of(sync).exits(0);
    }

    @Test
    void aPasswordComesFromAFileAndNeverReachesTheLedger(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("password"), pair.source().password() + "\r\n");

        Outcome.of(
                        "sync",
                        source.replace(":" + pair.source().password() + "@", "@"),
                        target,
                        "--source-password-file",
                        file.toString())
                .exits(0);
        Outcome.of("sync", source, target).exits(0);

        assertThat(pair.target().value("select schema_to_xml('_landfall', true, false, '')"))
                .contains(pair.source().name())
                .doesNotContain(pair.source().password(), pair.target().password());
    }

    @Test
    void aFailureIsJsonTooWhenThatWasAskedFor() {
        JsonNode json = pair.sync("--table", "nope").exits(2).json();

        assertThat(json.get("status").asString()).isEqualTo("refused");
        assertThat(json.get("tables")).isEmpty();
    }

    @Test
    void aQueryShowsValuesAsTextThatCannotSteerTheTerminal() {
        String sql = "select '{\"a\": 1}'::jsonb ? 'a' as has, e'\\033[2J' as escape, null as nothing";

        assertThat(pair.onTarget("query", sql).exits(0).out())
                .isEqualTo("has  escape   nothing\nt    \\x1b[2J     NULL\n");
        assertThat(pair.onTarget("query", sql, "--json")
                        .json()
                        .get("rows")
                        .get(0)
                        .get("escape")
                        .asString())
                .isEqualTo("\033[2J");
        assertOneLine(pair.onTarget("query", "select * from nope"), 2, "nope");
    }

    @Test
    void aPortOfAnotherKindOfServerIsNamed() {
        assertOneLine(
                Outcome.of(
                        "sync",
                        "postgresql://u:" + SECRET + "@127.0.0.1:"
                                + pair.source().port() + "/db",
                        target),
                1,
                "does not speak postgresql");
    }

    @Test
    void statementsToRunStandOnLinesOfTheirOwn() {
        String user = pair.source().name();
        pair.source()
                .execute(
                        "create user " + user + " identified by '" + SECRET + "'",
                        "grant select on " + user + ".* to " + user);

        Outcome outcome = Outcome.of(
                "sync",
                "mariadb://" + user + ":" + SECRET + "@127.0.0.1:"
                        + pair.source().port() + "/" + user,
                target,
                "--follow");

        assertThat(outcome.exits(2).err().lines()).anyMatch(line -> line.startsWith("  GRANT REPLICATION SLAVE"));
    }

    @Test
    void aListInAnOptionThatTakesOneThingIsNotTakenForOneThing() {
        Pair from = Pair.fromPostgres("create table t (id int primary key, v text)", "insert into t values (1, null)");
        assertOneLine(from.sync("--select", "id,v"), 2, "Give --select once for each.");
        assertOneLine(from.sync("--map-column", "id=a,v=b"), 2, "--map-column", "given again");

        from.sync("--select", "coalesce(v, ',') || ',' || $$,$$ || E'\\',' as \"a,b\"")
                .exits(0);
        assertThat(from.target().column("select \"a,b\" from ods.s_t")).containsExactly(",,,',");
    }
}
