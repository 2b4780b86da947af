package dev.landfall.cli.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeastPrivilegeIT {
    private static final Pattern GRANT = Pattern.compile("(GRANT|ALTER ROLE) [^;\n]+;");

    /** How a command is brought to its end. */
    private interface Operator {
        Outcome run(int exitCode, String... arguments);
    }

    private static String[] between(Site site, String command, String... options) {
        return Stream.concat(Stream.of(command, site.source(), site.target(), "--name=s"), Stream.of(options))
                .toArray(String[]::new);
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mariadb"})
    void theManualsGrantsAreEnoughForADaysWorkAndForAKill(String scheme, @TempDir Path folder) throws Exception {
        Site site = new Site(scheme);
        assertThatThrownBy(() -> execute(site, site.reader, site.shop, "delete from orders"))
                .hasMessageContaining("denied");
        assertThatThrownBy(() -> execute(site, site.loader, site.shop, "select * from orders"))
                .hasMessageContaining("denied");
        Outcome.of("connection", "test", site.source(), "--as=source").exits(0);
        Outcome.of("connection", "test", site.target(), "--as=target").exits(0);

        work(site, folder, (exitCode, arguments) -> Outcome.of(arguments).exits(exitCode));
        takeOverAfterAKill(site);

        Leaks.assertNoneIn(site.warehouse);
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql"})
    void loginsWithNoPrivilegeGetThroughTheSameWorkByTheGrantsThatErrorsName(String scheme, @TempDir Path folder)
            throws Exception {
        Site site = new Site(scheme, statement -> statement.matches("CREATE (ROLE|USER) .*"));
        List<String> granted = new ArrayList<>();
        Operator obedient = (exitCode, arguments) -> {
            Outcome outcome = Outcome.of(arguments);
            while (outcome.exitCode() != exitCode) {
                grant(site, outcome.exits(2).out() + outcome.err(), granted);
                outcome = Outcome.of(arguments);
            }
            return outcome;
        };

        work(site, folder, obedient);

        assertThat(granted.stream()
                        .map(grant -> grant.replaceAll("GRANT | ON .*", ""))
                        .distinct())
                .containsExactlyInAnyOrder(
                        site.isPostgres()
                                ? new String[] {"CONNECT", "USAGE", "SELECT", "CREATE"}
                                : new String[] {"SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP"});
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mariadb"})
    void aCaptureNamesItsGrantAndNeedsNoMoreThanTheManuals(String scheme) {
        Site site = new Site(scheme);
        assertThat(Outcome.of(between(site, "sync", "--follow")).exits(2).err())
                .contains(
                        site.isPostgres()
                                ? "ALTER ROLE \"" + site.reader + "\" REPLICATION;"
                                : "GRANT REPLICATION SLAVE, REPLICATION CLIENT");
        site.allowCapture();

        try (Relayed capture = site.capture("")) {
            capture.await("the copy lands", site::isEqual);
            site.shop.execute(
                    "alter table orders add paid int",
                    "update orders set paid = 1, note = 'paid' where id = 1",
                    "delete from orders where id = 2");
            capture.await("the changes land", site::isEqual);
        }
        site.shop.execute("truncate orders", "insert into orders values (4, 4, 'four', 2)");
        try (Relayed capture = site.capture("")) {
            capture.await("it goes on after a stop", site::isEqual);
        }

        Outcome.of(between(site, "verify")).exits(0);
        Leaks.assertNoneIn(site.warehouse);
        if (site.isPostgres()) {
            String slots = "pg_replication_slots where database = current_database()";
            Await.until("the slot is idle", () -> site.shop.count(slots + " and active") == 0);
            String slot = Outcome.of("capture", "list", site.source(), "--json")
                    .exits(0)
                    .json()
                    .at("/slots/0/name")
                    .asString();
            Outcome.of("capture", "remove", site.source(), "--slot", slot).exits(0);
            assertThat(site.shop.count(slots)).isZero();
        }
    }

    private static void work(Site site, Path folder, Operator operator) throws IOException {
        String target = "--target=" + site.target();
        operator.run(0, between(site, "sync", "--table=orders"));
        // Enough for the new rows to take the table's place by a rename.
        site.shop.execute(
                site.isPostgres()
                        ? "insert into orders select n, 0, repeat('x', 20) from generate_series(10, 30000) n"
                        : "insert into orders select seq, 0, repeat('x', 20) from seq_10_to_30000");
        operator.run(0, between(site, "sync"));
        site.shop.execute("delete from orders where id > 9");
        operator.run(0, between(site, "sync"));
        assertThat(site.isEqual()).as("replaced").isTrue();

        String[] upsert = between(site, "sync", "--cursor=version", "--max-rejects=1");
        operator.run(0, upsert);
        site.shop.execute(
                "alter table orders add paid int",
                site.isPostgres()
                        ? "alter table orders alter note type varchar(40)"
                        : "alter table orders modify note varchar(40)",
                "update orders set version = 4, paid = 1, note = repeat('y', 40) where id = 1");
        operator.run(0, upsert);
        assertThat(site.isEqual()).as("upserted, with a new model").isTrue();

        site.warehouse.execute(
                "delete from " + site.landed + " where id = 2", "update " + site.landed + " set note = 'drift'");
        operator.run(5, between(site, "verify"));
        operator.run(0, between(site, "verify", "--repair"));
        assertThat(site.isEqual()).as("repaired").isTrue();

        site.warehouse.execute("alter table " + site.landed + " add constraint polite check (note <> 'rude')");
        site.shop.execute("insert into orders values (5, 5, 'rude', 0)");
        operator.run(0, upsert);
        Path mended = Files.writeString(
                folder.resolve("mended.jsonl"),
                operator.run(0, "rejects", "export", target).out().replace("rude", "kind"));
        operator.run(0, "rejects", "replay", mended.toString(), target);
        assertThat(site.warehouse.value("select note from " + site.landed + " where id = 5"))
                .isEqualTo("kind");

        assertThat(operator.run(0, "status", "--check", target).out()).contains("1 table checked");
        assertThat(operator.run(0, "changes", "list", target).out()).contains("paid");
        String runs = site.isPostgres() ? "_landfall.runs" : "_landfall_runs";
        long before = site.warehouse.count(runs);
        operator.run(0, "prune", "--older-than=0s", target);
        assertThat(site.warehouse.count(runs)).isLessThan(before);
    }

    /** The killed run's session waits for a lock, and so stays until the next run ends it. */
    private static void takeOverAfterAKill(Site site) throws Exception {
        String[] upsert = between(site, "sync", "--cursor=version");
        String waiting = site.isPostgres()
                ? "select pid from pg_stat_activity where wait_event_type = 'Lock' and usename = '" + site.loader + "'"
                : "select id from information_schema.processlist where time_ms > 300 and info like '%s_orders%' and user = '"
                        + site.loader + "'";
        site.shop.execute("update orders set version = 9, note = 'late'");
        CompletableFuture<Outcome> next;
        try (Connection holder = site.warehouse.connect();
                Statement statement = holder.createStatement()) {
            holder.setAutoCommit(false);
            statement.execute("select * from " + site.landed + " for update");
            try (LandfallProcess killed = new LandfallProcess(upsert)) {
                Await.until(
                        "the run waits", () -> !site.warehouse.column(waiting).isEmpty());
                killed.kill();
            }
            String left = site.warehouse.value(waiting);
            next = CompletableFuture.supplyAsync(() -> Outcome.of(upsert));
            Await.until(
                    "its session is ended",
                    () -> next.isDone() || !site.warehouse.column(waiting).contains(left));
        }
        next.get().exits(0);
        assertThat(site.isEqual()).isTrue();
    }

    private static void grant(Site site, String error, List<String> granted) {
        List<String> named = GRANT.matcher(error)
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
        assertThat(named).as(error).isNotEmpty().noneMatch(granted::contains);
        named.forEach(grant -> (grant.contains(site.reader) ? site.shop : site.warehouse).execute(grant));
        granted.addAll(named);
    }

    private static void execute(Site site, String user, TestDatabase database, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:%s://%s:%s/%s".formatted(site.scheme, database.host(), database.port(), database.name()),
                        user,
                        Leaks.PASSWORD);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
