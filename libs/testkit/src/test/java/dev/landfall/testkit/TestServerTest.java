package dev.landfall.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TestServerTest {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void aDatabaseKeepsEmojiAndNullsAndRefusesAWrongPassword(Product product) {
        var server = product == Product.POSTGRES ? TestServer.postgres() : TestServer.mariadb();
        var database = server.newDatabase("Kit");
        database.execute("CREATE TABLE t (a text, b int)", "INSERT INTO t VALUES ('🌊', NULL)");

        assertThat(database.rows("SELECT * FROM t")).containsExactly(Arrays.asList("🌊", null));
        assertThat(server.newDatabase("Kit").name()).startsWith("kit_").isNotEqualTo(database.name());
        String url = "jdbc:" + product.scheme + "://127.0.0.1:" + database.port() + "/" + database.name();
        assertThatThrownBy(() -> DriverManager.getConnection(url, database.user(), "wrong"))
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getSQLState()).startsWith("28"));
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void aPrivateServerComesBackOnItsPortWithItsData(Product product) throws SQLException {
        try (var server = product == Product.POSTGRES ? TestServer.newPostgres() : TestServer.newMariadb()) {
            var database = server.newDatabase("outage");
            database.execute("CREATE TABLE t AS SELECT 1 AS a");
            try (Connection open = database.connect()) {
                server.stop();
                assertThat(open.isValid(0)).isFalse();
            }
            server.start();
            assertThat(database.count("t")).isEqualTo(1);
        }
    }

    @Test
    void postgres18AnswersThroughPgBouncer() throws IOException {
        try (var server = TestServer.newPostgres18();
                var pool = new TestPgBouncer(server.newDatabase("pooled"))) {
            assertThat(pool.database().value("SHOW server_version")).startsWith("18.");
            assertThat(pool.log()).contains("login attempt: db=pooled");
        }
    }

    @Test
    void postgresHasIcuCollations() {
        var database = TestServer.postgres().newDatabase("icu");
        assertThat(database.value("SELECT 'a' < 'B' COLLATE \"en-x-icu\"")).isEqualTo("t");
    }

    @Test
    void theProxyHoldsAResultUntilResumedAndCutsConnections() throws SQLException {
        try (var proxy = new TcpProxy(TestServer.postgres())) {
            var database = TestServer.postgres().newDatabase("proxy").through(proxy);
            proxy.pauseAfter(50_000);
            var result = CompletableFuture.supplyAsync(() -> database.value("SELECT repeat('x', 100000)"));
            proxy.awaitPaused();
            assertThat(result).isNotDone();
            proxy.resume();
            assertThat(result.join()).hasSize(100_000);

            try (Connection connection = database.connect()) {
                proxy.cutConnections();
                assertThat(connection.isValid(0)).isFalse();
            }
            assertThat(database.value("SELECT 1")).isEqualTo("1");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFreePortIsGivenOutOnceAndAServerCanTakeIt() throws IOException {
        List<Integer> ports = Stream.generate(TestServer::freePort).limit(500).toList();

        assertThat(ports).doesNotHaveDuplicates();
        new ServerSocket(ports.get(0), 1, InetAddress.getLoopbackAddress()).close();
    }
}
