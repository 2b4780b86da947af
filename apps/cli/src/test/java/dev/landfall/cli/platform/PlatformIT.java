package dev.landfall.cli.platform;

import static dev.landfall.cli.platform.LocalPlatform.await;
import static dev.landfall.cli.platform.LocalPlatform.value;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.support.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** One platform's life from {@code up} to {@code down}, in order, since it is slow to start. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PlatformIT {
    private static final String TYPED_PASSWORD = "hunter2";

    private static LocalPlatform platform;
    private static JsonNode up;

    @BeforeAll
    static void up(@TempDir Path folder) throws Exception {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
        platform = new LocalPlatform(folder.resolve("a home, with a comma"));
        up = platform.up().json();
    }

    @AfterAll
    static void downLeavesNothingRunning() throws Exception {
        platform.landfall("down").exits(0);
        assertThat(platform.processes("")).isEmpty();
    }

    @Test
    @Order(1)
    void upAgainStartsNothingAndATakenPortIsOneLine() throws Exception {
        assertThat(up.get("dashboard").asString()).isEqualTo(platform.address() + "/dashboard");
        assertThat(Files.getPosixFilePermissions(Path.of(up.get("passwordFile").asString())))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        List<ProcessHandle> before = platform.processes("platform");
        assertThat(platform.up().json()).isEqualTo(up);
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(platform.landfall("up", "--port=" + taken.getLocalPort())
                            .exits(2)
                            .err())
                    .hasLineCount(1)
                    .contains("--port");
        }
        assertThat(platform.processes("platform")).hasSize(3).hasSameElementsAs(before);
    }

    @Test
    @Order(2)
    void everyServerNeedsItsSecret() throws Exception {
        Ports ports = Ports.saved(platform.folder()).orElseThrow();
        for (String path : List.of("/", "/dashboard/index.html", "/apps", "/management/health")) {
            assertThat(status(HttpRequest.newBuilder(URI.create(platform.address() + path))))
                    .isEqualTo(401);
        }
        assertThat(status(HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + ports.skipper() + "/api/releases"))))
                .isEqualTo(401);
        String postgres = "jdbc:postgresql://127.0.0.1:" + platform.postgres("").getPort() + "/landfall_dataflow";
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
    @Order(3)
    void eachRoleCanDoItsOwnWorkOnlyAndOtherSitesNothing() {
        String[] task = {"name", "roles", "definition", "table-sync"};
        assertThat(status(platform.request("viewer", "GET", "/tasks/definitions")))
                .isEqualTo(200);
        assertThat(status(platform.request("viewer", "POST", "/tasks/definitions", task)))
                .isEqualTo(403);
        assertThat(status(platform.request("operator", "POST", "/tasks/definitions", task)))
                .isEqualTo(200);
        assertThat(status(platform.request("operator", "POST", "/apps/task/other", "uri", "file:///other-1.jar")))
                .isEqualTo(403);
        assertThat(platform.send(platform.request(
                                "operator",
                                "POST",
                                "/tasks/executions",
                                "name",
                                "roles",
                                "properties",
                                "deployer.*.local.java-opts=-Xmx2g"))
                        .body())
                .contains("Only the admin");

        assertThat(status(platform.request("admin", "DELETE", "/tasks/definitions/roles")
                        .header("Origin", "http://example.com")))
                .isEqualTo(403);
        assertThat(status(platform.request("admin", "GET", "/apps").header("Sec-Fetch-Site", "cross-site")))
                .isEqualTo(403);
        assertThat(platform.send(platform.request("admin", "GET", "/dashboard/index.html"))
                        .headers()
                        .firstValue("X-Frame-Options"))
                .contains("DENY");
    }

    @Test
    @Order(4)
    void aTypedPasswordIsRefusedEverywhere() throws Exception {
        String source = "source=mysql://me:" + TYPED_PASSWORD + "@127.0.0.1/shop";
        assertThat(Stream.of(
                        platform.request(
                                "admin",
                                "POST",
                                "/streams/definitions",
                                "name",
                                "s",
                                "definition",
                                "jdbc-reader --" + source),
                        platform.request(
                                "admin", "POST", "/tasks/executions", "name", "shop-full", "arguments", "--" + source),
                        platform.request(
                                "admin",
                                "POST",
                                "/tasks/schedules",
                                "scheduleName",
                                "s",
                                "taskDefinitionName",
                                "shop-full",
                                "properties",
                                "scheduler.cron.expression=@daily,app.table-sync." + source),
                        platform.request("admin", "POST", "/streams/deployments/shop-live")
                                .header("Content-Type", "application/json")
                                .POST(HttpRequest.BodyPublishers.ofString(
                                        "{\"app.*." + source.replace("=", "\":\"") + "\"}"))))
                .allSatisfy(request -> assertThat(platform.send(request).body())
                        .contains("--source-password-file")
                        .doesNotContain(TYPED_PASSWORD));
        Outcome typed = platform.shell("task create --name t --definition \"table-sync --" + source + "\"")
                .exits(1);
        assertThat(typed.out() + typed.err()).contains("--source-password-env");
    }

    @Test
    @Order(5)
    void theShellRunsEveryDefinitionFile() throws Exception {
        List<String> commands = new ArrayList<>(List.of("app import --uri "
                + LocalPlatform.DEFINITIONS.resolve("apps.properties").toUri()));
        commands.add("task launch shop-changes");
        for (String file : List.of("tasks.scdf", "streams.scdf", "schedules.scdf")) {
            commands.addAll(Files.readAllLines(LocalPlatform.DEFINITIONS.resolve(file)));
        }
        commands.addAll(List.of(
                "task schedule list",
                "task schedule destroy --name shop-every-quarter-hour",
                "task schedule destroy --name shop-nightly"));
        assertThat(platform.shell(commands.toArray(String[]::new)).exits(0).out())
                .contains("Successfully registered", "Europe/Berlin", "execution id 1");
        assertThat(platform.awaitEnd(1).get("exitMessage").asString()).startsWith("2 tables published: 70,000 rows");
    }

    @Test
    @Order(6)
    void theDashboardLaunchesATaskShowsItsStepsAndSchedulesIt(@TempDir Path profile) throws Exception {
        String page = platform.address() + "/dashboard/index.html#/tasks-jobs/";
        try (Browser browser = new Browser(profile)) {
            browser.open(
                    platform.address().replace("//", "//operator:" + platform.password("operator") + "@") + "/about");
            browser.open(page + "tasks/shop-full/launch");
            browser.click("(//button[normalize-space() = 'Edit'])[2]");
            assertThat(browser.text("//*[contains(@class, 'modal-body') and contains(., 'source-password-file')]"))
                    .containsSubsequence("source", "The database to read", "target", "channels", "splits");
            browser.screenshot("launch");
            browser.click("//*[contains(@class, 'modal-footer')]//button[normalize-space() = 'Cancel']");
            browser.click("//button[@id='btn-deploy-builder']");
            browser.text("//h1[contains(., 'xecution')]");
            JsonNode execution = platform.awaitEnd(platform.latestExecution("shop-full"));
            assertThat(execution.get("exitCode").asInt())
                    .as(execution.toString())
                    .isZero();

            browser.open(page + "job-executions/"
                    + execution.at("/jobExecutionIds/0").asLong());
            String split = "//a[contains(., 'shop_orders')]";
            browser.text(split);
            browser.text("//app-view-card[@id='task']//*[contains(text(), 'shop-full')]");
            browser.click("//app-view-card[@id='execution']//*[contains(text(), 'Task execution')]");
            browser.screenshot("steps");
            browser.click(split);
            assertThat(browser.text("//*[@class='row' and contains(., 'Writes')]"))
                    .containsPattern("Writes\\s+[1-9]\\d{3}");
            browser.screenshot("step");

            browser.open(page + "schedules/shop-changes/create");
            browser.type("//*[@formarrayname='names']//input", "often");
            browser.type("//form/clr-input-container//input", "*/2 * * * * *");
            browser.click("//button[contains(., 'Create schedule')]");
            assertThat(browser.text("//clr-dg-row[contains(., 'often')]")).contains("*/2 * * * * *");
            browser.screenshot("schedules");
        }
        await(
                "a launch is skipped",
                () -> platform.call("GET", "/tasks/schedules/often")
                        .at("/scheduleProperties/last")
                        .asString()
                        .endsWith("skipped: shop-changes was still running"));
        platform.call("DELETE", "/tasks/schedules/often");
        JsonNode scheduled = platform.awaitEnd(platform.latestExecution("shop-changes"));
        assertThat(scheduled.get("exitCode").asInt()).isZero();
        assertThat(scheduled.get("arguments").toString()).contains("--landfall.schedule.due=20");
        await(
                "the schedule's launches end",
                () -> platform.processes("platform/bin/task").isEmpty());
    }

    @Test
    @Order(7)
    void aKilledOrStoppedJobRestartsWithItsOwnPropertiesAndTheNextLaunchHasNone() throws Exception {
        try (Connection shop = platform.connect("shop");
                Statement lock = shop.createStatement();
                Connection warehouse = platform.connect("warehouse")) {
            shop.setAutoCommit(false);
            lock.execute("lock table products");
            long killed = platform.launch("shop-full", "app.table-sync.table=products,app.table-sync.name=again");
            String job = awaitJob(killed);
            platform.kill(Part.TASK);
            assertThat(platform.awaitEnd(killed).get("exitMessage").asString()).contains("Restart");
            assertThat(platform.call("GET", job).at("/jobExecution/status").asString())
                    .isEqualTo("FAILED");

            JsonNode unstarted = platform.awaitEnd(platform.launch("shop-full", "app.table-sync.channels=none"));
            assertThat(unstarted.get("exitMessage").asString()).contains("--channels");
            assertThat(unstarted.get("taskExecutionStatus").asString()).isEqualTo("ERROR");

            platform.call("PUT", job, "restart", "true");
            job = awaitJob(killed + 2);
            platform.call("POST", "/tasks/executions/" + (killed + 2));
            assertThat(platform.awaitEnd(killed + 2).get("exitCode").asInt()).isNotZero();
            shop.rollback();

            platform.call("PUT", job, "restart", "true");
            assertThat(platform.awaitEnd(killed + 3).get("exitCode").asInt()).isZero();
            assertThat(value(warehouse, "select count(*) from ods.again_products"))
                    .isEqualTo("200");
            assertThat(platform.awaitEnd(platform.launch("shop-full", ""))
                            .get("exitMessage")
                            .asString())
                    .startsWith("4 tables published");
        }
    }

    @Test
    @Order(8)
    void aStreamCreatesATableAndFollowsAnAddedColumn() throws Exception {
        platform.shell("stream deploy --name shop-live", "stream deploy --name shop-prices")
                .exits(0);
        awaitInWarehouse("select count(price) from examples.prices", "200");
        platform.call("DELETE", "/streams/deployments/shop-prices");
        awaitInWarehouse("select count(*) from ods.live_customers", "2000");
        changeShop("alter table customers add tier text; update customers set tier = 'gold' where id = 1");
        awaitInWarehouse("select tier from ods.live_customers where id = 1", "gold");
    }

    @Test
    @Order(9)
    void noSecretIsInAnyArgumentsReplyOrLog() throws Exception {
        List<String> secrets = new ArrayList<>(
                List.of(TYPED_PASSWORD, platform.postgres("").getUserInfo().split(":", 2)[1]));
        Stream.of("admin", "operator", "viewer", "skipper", "kafka")
                .map(platform::password)
                .forEach(secrets::add);
        Map<String, String> texts = new HashMap<>();
        platform.processes("")
                .forEach(process ->
                        texts.put("process " + process, process.info().toString()));
        for (String path : List.of(
                "/about",
                "/audit-records",
                "/tasks/executions",
                "/tasks/executions/2",
                "/jobs/executions",
                "/streams/deployments/manifest/shop-live/1",
                "/streams/deployments/shop-live",
                "/runtime/apps")) {
            HttpResponse<String> reply = platform.send(platform.request("viewer", "GET", path, "size", "1000"));
            assertThat(reply.statusCode()).as(path).isEqualTo(200);
            texts.put(path, reply.body());
        }
        try (Stream<Path> files = Files.walk(platform.folder().path())) {
            for (Path log : files.filter(file -> file.toString().endsWith(".log")
                            && Files.isRegularFile(file)
                            && !file.getParent().getParent().endsWith("kafka"))
                    .toList()) {
                texts.put(log.toString(), new String(Files.readAllBytes(log), UTF_8));
            }
        }
        texts.forEach((where, text) -> assertThat(secrets).as(where).noneMatch(text::contains));
    }

    @Test
    @Order(10)
    void upHealsKilledPartsAndDownThenUpBringsEverythingBack() throws Exception {
        platform.kill(Part.KAFKA);
        platform.kill(Part.SKIPPER);
        platform.up();
        assertThat(platform.processes("platform/bin/stream")).hasSize(2);
        changeShop("update customers set tier = 'silver' where id = 2");
        awaitInWarehouse("select tier from ods.live_customers where id = 2", "silver");

        OffsetDateTime due = OffsetDateTime.now(ZoneOffset.UTC).plusSeconds(10);
        platform.call(
                "POST",
                "/tasks/schedules",
                "scheduleName",
                "missed",
                "taskDefinitionName",
                "shop-changes",
                "properties",
                "scheduler.cron.zone=UTC,scheduler.cron.expression=%1$tS %1$tM %1$tH * * *".formatted(due));
        platform.kill(Part.DATAFLOW);
        platform.kill(Part.SKIPPER);
        platform.landfall("down").exits(0);
        assertThat(platform.processes("")).isEmpty();

        platform.up();
        changeShop("update customers set tier = 'bronze' where id = 3");
        assertThat(platform.call("GET", "/tasks/definitions/roles")
                        .get("dslText")
                        .asString())
                .isEqualTo("table-sync");
        assertThat(platform.send(platform.request(
                                "viewer",
                                "GET",
                                "/tasks/logs/"
                                        + platform.execution(1)
                                                .get("externalExecutionId")
                                                .asString()))
                        .body())
                .contains("2 tables published");
        await(
                "the stream shows as deployed",
                () -> platform.call("GET", "/streams/definitions/shop-live")
                        .get("status")
                        .asString()
                        .equals("deployed"));
        awaitInWarehouse("select tier from ods.live_customers where id = 3", "bronze");
        await(
                "the missed launch is made up for",
                () -> platform.call("GET", "/tasks/schedules/missed")
                        .at("/scheduleProperties/last")
                        .asString()
                        .startsWith("%1$tFT%1$tTZ launched".formatted(due)));
        platform.call("DELETE", "/streams/deployments/shop-live");
        await(
                "the stream's apps end",
                () -> platform.processes("platform/bin/stream").isEmpty());
    }

    private static int status(HttpRequest.Builder request) {
        return platform.send(request).statusCode();
    }

    private static String awaitJob(long execution) {
        await(
                "the job starts",
                () -> !platform.execution(execution).get("jobExecutionIds").isEmpty());
        return "/jobs/executions/"
                + platform.execution(execution).at("/jobExecutionIds/0").asLong();
    }

    private static void changeShop(String sql) throws SQLException {
        try (Connection shop = platform.connect("shop");
                Statement statement = shop.createStatement()) {
            statement.execute(sql);
        }
    }

    private static void awaitInWarehouse(String sql, String expected) throws SQLException {
        try (Connection warehouse = platform.connect("warehouse")) {
            await(sql + " gives " + expected, () -> value(warehouse, sql).equals(expected));
        }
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
