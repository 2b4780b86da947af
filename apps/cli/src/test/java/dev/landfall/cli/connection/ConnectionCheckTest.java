package dev.landfall.cli.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ConnectionCheckTest {
    private static Outcome test(String url, String... options) {
        return Outcome.of(Stream.concat(Stream.of("connection", "test", url, "--json"), Stream.of(options))
                .toArray(String[]::new));
    }

    /** Returns what the failed step says. */
    private static String failsAt(String step, int exitCode, String url, String... options) {
        Outcome outcome = test(url, options).exits(exitCode);
        assertThat(outcome.json().get("failedStep").asString())
                .as(outcome.out())
                .isEqualTo(step);
        assertThat(outcome.out() + outcome.err()).doesNotContain("hunter2");
        JsonNode steps = outcome.json().get("steps");
        JsonNode last = steps.get(steps.size() - 1);
        assertThat(last.get("remedy").isString()).isTrue();
        return last.get("detail").asString() + " " + last.get("remedy").asString();
    }

    private static TestDatabase database(String scheme) {
        return (scheme.equals("postgresql") ? TestServer.postgres() : TestServer.mariadb()).newDatabase("checked");
    }

    private static String as(String user, TestDatabase database, String scheme) {
        return "%s://%s:hunter2@127.0.0.1:%s/%s".formatted(scheme, user, database.port(), database.name());
    }

    @ParameterizedTest
    @CsvSource({"postgresql, sslmode=verify-full", "mysql, sslMode=VERIFY_IDENTITY", "mariadb, sslMode=verify-full"})
    void tlsLoginAndDatabaseFailuresAreToldApart(String scheme, String strictTls) {
        TestDatabase database = database(scheme);
        database.execute("create table t (id int)");

        assertThat(test(database.url(scheme)).exits(0).json().findValuesAsString("detail"))
                .contains("As a source: it may read 1 table.")
                .anyMatch(detail -> detail.startsWith("As a target: it may create"));
        failsAt("tls", 2, database.url(scheme) + "?" + strictTls);
        failsAt("login", 2, as(database.user(), database, scheme));
        failsAt("login", 2, database.url(scheme).replace(":" + database.password(), ""));
        failsAt("database", 2, database.url(scheme) + "_missing");
        assertThat(database.count("information_schema.tables where table_name like '%landfall_probe'"))
                .isZero();
    }

    @Test
    void postgresPrivilegesAreReportedWithTheGrantThatMendsThem() {
        TestDatabase database = database("postgresql");
        String user = "reader_" + database.name();
        String url = as(user, database, "postgresql");
        database.execute(
                "create table shown (id int)",
                "create table closed (id int)",
                "create user " + user + " password 'hunter2'");

        assertThat(failsAt("privilege", 2, url, "--as", "source")).contains("0 of 2 tables");
        database.execute("grant select on shown to " + user);
        assertThat(test(url).exits(0).out())
                .contains("1 of 2 tables, but not public.closed")
                .doesNotContain("CREATE");
        database.execute(failsAt("privilege", 2, url, "--as", "target").replaceFirst(".*?GRANT", "GRANT"));
        test(url, "--as", "target").exits(0);
        Outcome.of("sync", url, url, "--table", "shown").exits(0);

        database.execute("revoke connect on database " + database.name() + " from public");
        assertThat(failsAt("privilege", 2, url)).contains("GRANT CONNECT");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void mysqlPrivilegesAreReportedWithTheGrantThatMendsThem(String scheme) {
        TestDatabase database = database(scheme);
        String user = "reader_" + database.name();
        String url = as(user, database, scheme);
        database.execute(
                "create table shown (id int)",
                "create table closed (id int)",
                "create user " + user + " identified by 'hunter2'");

        assertThat(failsAt("privilege", 2, url)).contains("GRANT SELECT");
        database.execute("grant select on shown to " + user, "grant insert on closed to " + user);
        assertThat(test(url).exits(0).out())
                .contains("1 of 2 tables, but not closed")
                .doesNotContain("DROP");
        database.execute(failsAt("privilege", 2, url, "--as", "target").replaceFirst(".*?GRANT", "GRANT"));
        test(url, "--as", "target").exits(0);
    }

    @Test
    void aServersOwnAllowListIsNoLoginFailure() {
        try (TestServer postgres = TestServer.newPostgres();
                TestServer mariadb = TestServer.newMariadb()) {
            TestDatabase one = postgres.newDatabase("closed");
            String hba = one.value("show hba_file");
            one.execute("copy (select 'host other all all scram-sha-256') to '" + hba + "'", "select pg_reload_conf()");
            Await.until("the server reloads", () -> test(one.url()).exitCode() != 0);
            TestDatabase other = mariadb.newDatabase("closed");
            other.execute("update mysql.global_priv set host = concat('elsewhere-', md5(host))", "flush privileges");

            assertThat(failsAt("firewall", 2, one.url())).contains("allow-list", "pg_hba.conf");
            assertThat(failsAt("firewall", 2, other.url("mysql"))).contains("allow-list");
            assertThat(failsAt("firewall", 2, other.url("mariadb"))).contains("allow-list");
        }
    }

    @Test
    void aSilentPortADroppedConnectionAndAClosedPortAreToldApart() throws IOException {
        String url;
        List<Socket> queue = new ArrayList<>();
        try (ServerSocket silent = new ServerSocket(0, 2, InetAddress.getLoopbackAddress())) {
            url = "mariadb://me:hunter2@127.0.0.1:" + silent.getLocalPort() + "/db?connectTimeout=300";
            assertThat(failsAt("firewall", 1, url)).contains("no login took place");

            // Once its queue is full, the kernel drops further connections as a firewall does.
            assertThatThrownBy(() -> {
                        for (int i = 0; i < 10; i++) {
                            queue.add(new Socket());
                            queue.get(i)
                                    .connect(
                                            new InetSocketAddress(silent.getInetAddress(), silent.getLocalPort()), 200);
                        }
                    })
                    .isInstanceOf(SocketTimeoutException.class);
            assertThat(failsAt("firewall", 1, url)).contains("timed out", "allow-list");
        } finally {
            for (Socket socket : queue) {
                socket.close();
            }
        }
        assertThat(failsAt("firewall", 1, url)).contains("refused");
    }
}
