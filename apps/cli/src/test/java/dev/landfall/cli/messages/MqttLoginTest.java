package dev.landfall.cli.messages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.testkit.Certificates;
import dev.landfall.testkit.Programs;
import dev.landfall.testkit.TestMosquitto;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MqttLoginTest {
    private static final String PASSWORD = "s3cret-pw";
    private static final int SECURE = TestServer.freePort();
    private static final int MUTUAL = TestServer.freePort();

    private static TestMosquitto broker;
    private static Certificates server;
    private static Certificates client;

    private final Warehouse warehouse = new Warehouse();

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        server = Certificates.make(folder, "broker");
        client = Certificates.make(folder, "loader");
        Path passwords = folder.resolve("passwords");
        Programs.run("mosquitto_passwd", new byte[0], List.of("-b", "-c", passwords.toString(), "me@plant", PASSWORD));
        String tls = "certfile " + server.certificate() + "\nkeyfile " + server.key();
        broker = new TestMosquitto(
                folder,
                TestMosquitto.listener(SECURE),
                tls,
                "password_file " + passwords,
                TestMosquitto.listener(MUTUAL),
                tls,
                "allow_anonymous true",
                "require_certificate true",
                "cafile " + client.certificate());
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    private static String secure(String password) {
        return "mqtts://me%40plant:" + password + "@127.0.0.1:" + SECURE;
    }

    private String refusal(String url, String... options) {
        Outcome outcome = Outcome.of(
                Stream.concat(Stream.of("sync", url, warehouse.database().url(), "--topic=t"), Stream.of(options))
                        .toArray(String[]::new));
        return outcome.exits(2).out() + outcome.err();
    }

    @Test
    void aPasswordOrACertificateLogsInOverTls() {
        String trust = "tls-ca=" + server.certificate();
        try (Relayed sync = warehouse.ready(secure(PASSWORD), "topic=a", trust)) {
            broker.publish("a", 1, "{\"id\":1}");
            warehouse.await(sync, 1);
            assertThat(sync.notices()).doesNotContain(PASSWORD);
        }
        try (Relayed sync = warehouse.ready(
                "mqtts://127.0.0.1:" + MUTUAL,
                "topic=a",
                trust,
                "tls-cert=" + client.certificate(),
                "tls-key=" + client.key())) {
            broker.publish("a", 1, "{\"id\":2}");
            warehouse.await(sync, 2);
        }
        assertThat(warehouse.rows("id")).containsExactly("1", "2");
    }

    @Test
    void aWrongPasswordOrAStrangeCertificateEndsTheCommand() {
        String trust = "--tls-ca=" + server.certificate();
        for (String version : List.of("3.1.1", "5")) {
            assertThat(refusal(secure("wrong-pw"), trust, "--mqtt-version=" + version))
                    .contains("refuses the login")
                    .doesNotContain("wrong-pw");
        }
        assertThat(refusal(secure(PASSWORD))).contains("TLS with the broker", "--tls-ca");
        assertThat(refusal(secure(PASSWORD).replace("127.0.0.1", "localhost"), trust))
                .contains("TLS with the broker", "localhost");
    }

    @Test
    void aRefusedSubscriptionEndsTheCommand(@TempDir Path folder) throws IOException {
        Path rules = Files.writeString(folder.resolve("rules.json"), """
                {"defaultACLAccess": {"subscribe": false}, "clients": [], "groups": [], "roles": []}""");
        try (TestMosquitto strict =
                new TestMosquitto(folder, "plugin mosquitto_dynamic_security.so", "plugin_opt_config_file " + rules)) {
            for (String version : List.of("3.1.1", "5")) {
                assertThat(refusal(strict.url(), "--mqtt-version=" + version))
                        .contains("refuses the subscription to t");
            }
        }
    }

    /** Mosquitto speaks both versions, so a stand-in gives the answers of an older broker. */
    @Test
    void aBrokerThatRefusesVersion5IsAskedIn311() throws Exception {
        try (ServerSocket older = new ServerSocket(0, 2, InetAddress.getLoopbackAddress())) {
            CompletableFuture<Outcome> test = CompletableFuture.supplyAsync(
                    () -> Outcome.of("connection", "test", "mqtt://127.0.0.1:" + older.getLocalPort()));
            for (int level : List.of(5, 4)) {
                try (Socket socket = older.accept()) {
                    assertThat(socket.getInputStream().readNBytes(9)[8]).isEqualTo((byte) level);
                    socket.getOutputStream().write(new byte[] {0x20, 2, 0, (byte) (level == 5 ? 1 : 0)});
                    socket.getInputStream().readAllBytes();
                }
            }
            assertThat(test.get().exits(0).out()).contains("MQTT 3.1.1");
        }
    }

    @Test
    void aConnectionIsTestedByLoggingIn() {
        assertThat(Outcome.of("connection", "test", broker.url()).exits(0).out())
                .contains("MQTT 5");
        assertThat(Outcome.of("connection", "test", secure("wrong-pw"), "--tls-ca=" + server.certificate())
                        .exits(2)
                        .out())
                .contains("refuses the login");
        assertThat(Outcome.of("connection", "test", "mqtt://127.0.0.1:" + TestServer.freePort())
                        .exits(1)
                        .out())
                .contains("Cannot reach");
    }
}
