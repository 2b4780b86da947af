package dev.landfall.cli.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.support.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Who can do what, and where no secret may be. */
interface AccessChecks {
    String TYPED_PASSWORD = "hunter2";

    LocalPlatform platform();

    @Test
    @Order(20)
    default void everyServerNeedsItsSecret() throws Exception {
        Ports ports = Ports.saved(platform().folder()).orElseThrow();
        for (String path : List.of("/", "/dashboard/index.html", "/apps", "/management/health")) {
            assertThat(status(HttpRequest.newBuilder(URI.create(platform().address() + path))))
                    .isEqualTo(401);
        }
        assertThat(status(HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + ports.skipper() + "/api/releases"))))
                .isEqualTo(401);
        String postgres =
                "jdbc:postgresql://127.0.0.1:" + platform().postgres("").getPort() + "/landfall_dataflow";
        assertThatThrownBy(() -> DriverManager.getConnection(postgres, "landfall", "wrong"))
                .hasMessageContaining("password authentication failed");
        for (int port : List.of(ports.kafka(), ports.controller())) {
            assertThat(kafkaAnswers(port, 18))
                    .as("ApiVersions, which precedes a login")
                    .isTrue();
            assertThat(kafkaAnswers(port, 3)).as("Metadata").isFalse();
        }
    }

    @Test
    @Order(30)
    default void eachRoleCanDoItsOwnWorkOnlyAndOtherSitesNothing() {
        String[] task = {"name", "roles", "definition", "table-sync"};
        assertThat(status(platform().request("viewer", "GET", "/tasks/definitions")))
                .isEqualTo(200);
        assertThat(status(platform().request("viewer", "POST", "/tasks/definitions", task)))
                .isEqualTo(403);
        assertThat(status(platform().request("operator", "POST", "/tasks/definitions", task)))
                .isEqualTo(200);
        assertThat(status(platform().request("operator", "POST", "/apps/task/other", "uri", "file:///other-1.jar")))
                .isEqualTo(403);
        assertThat(platform()
                        .send(platform()
                                .request(
                                        "operator",
                                        "POST",
                                        "/tasks/executions",
                                        "name",
                                        "roles",
                                        "properties",
                                        "deployer.*.local.java-opts=-Xmx2g"))
                        .body())
                .contains("Only the admin");

        assertThat(status(platform()
                        .request("admin", "DELETE", "/tasks/definitions/roles")
                        .header("Origin", "http://example.com")))
                .isEqualTo(403);
        assertThat(status(platform().request("admin", "GET", "/apps").header("Sec-Fetch-Site", "cross-site")))
                .isEqualTo(403);
        assertThat(platform()
                        .send(platform().request("admin", "GET", "/dashboard/index.html"))
                        .headers()
                        .firstValue("X-Frame-Options"))
                .contains("DENY");
    }

    @Test
    @Order(40)
    default void aTypedPasswordIsRefusedEverywhere() throws Exception {
        String source = "source=mysql://me:" + TYPED_PASSWORD + "@127.0.0.1/shop";
        assertThat(Stream.of(
                        platform()
                                .request(
                                        "admin",
                                        "POST",
                                        "/streams/definitions",
                                        "name",
                                        "s",
                                        "definition",
                                        "jdbc-reader --" + source),
                        platform()
                                .request(
                                        "admin",
                                        "POST",
                                        "/tasks/executions",
                                        "name",
                                        "shop-full",
                                        "arguments",
                                        "--" + source),
                        platform()
                                .request(
                                        "admin",
                                        "POST",
                                        "/tasks/schedules",
                                        "scheduleName",
                                        "s",
                                        "taskDefinitionName",
                                        "shop-full",
                                        "properties",
                                        "scheduler.cron.expression=@daily,app.table-sync." + source),
                        platform()
                                .request("admin", "POST", "/streams/deployments/shop-live")
                                .header("Content-Type", "application/json")
                                .POST(HttpRequest.BodyPublishers.ofString(
                                        "{\"app.*." + source.replace("=", "\":\"") + "\"}"))))
                .allSatisfy(request -> assertThat(platform().send(request).body())
                        .contains("--source-password-file")
                        .doesNotContain(TYPED_PASSWORD));
        Outcome typed = platform()
                .shell("task create --name t --definition \"table-sync --" + source + "\"")
                .exits(1);
        assertThat(typed.out() + typed.err()).contains("--source-password-env");
    }

    @Test
    @Order(90)
    default void noSecretIsInAnyReplyOrLog() throws Exception {
        List<String> secrets = new ArrayList<>(platform().ownPasswords());
        secrets.add(TYPED_PASSWORD);
        Map<String, String> texts = new HashMap<>();

        for (String path : List.of(
                "/about",
                "/audit-records",
                "/tasks/executions",
                "/tasks/executions/2",
                "/jobs/executions",
                "/streams/deployments/manifest/orders-live/1",
                "/streams/deployments/orders-live",
                "/runtime/apps")) {
            HttpResponse<String> reply = platform().send(platform().request("viewer", "GET", path, "size", "1000"));
            assertThat(reply.statusCode()).as(path).isEqualTo(200);
            texts.put(path, reply.body());
        }
        try (Stream<Path> files = Files.walk(platform().folder().path())) {
            for (Path log : files.filter(file -> file.toString().endsWith(".log")
                            && Files.isRegularFile(file)
                            && !file.getParent().getParent().endsWith("kafka"))
                    .toList()) {
                texts.put(log.toString(), new String(Files.readAllBytes(log), UTF_8));
            }
        }
        texts.forEach((where, text) -> assertThat(secrets).as(where).noneMatch(text::contains));
    }

    private int status(HttpRequest.Builder request) {
        return platform().send(request).statusCode();
    }

    /** Sends version 0 of a request, with no client id and an empty list for a body, and without logging in. */
    private static boolean kafkaAnswers(int port, int apiKey) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(60_000);
            socket.getOutputStream()
                    .write(ByteBuffer.allocate(18)
                            .putInt(14)
                            .putShort((short) apiKey)
                            .array());
            return socket.getInputStream().read() >= 0;
        }
    }
}
