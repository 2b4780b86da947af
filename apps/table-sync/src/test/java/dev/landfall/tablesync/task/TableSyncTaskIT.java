package dev.landfall.tablesync.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.tablesync.task.DataFlow.Launch;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class TableSyncTaskIT {
    private final TestDatabase source = TestServer.mariadb().newDatabase("source");
    private final TestDatabase target = TestServer.postgres().newDatabase("warehouse");
    private final Map<String, String> definition = new HashMap<>(Map.of("name", "s"));
    private DataFlow dataFlow;

    @BeforeEach
    void define(@TempDir Path folder) throws IOException {
        dataFlow = new DataFlow(folder);
        for (var end : Map.of("source", source, "target", target).entrySet()) {
            TestDatabase database = end.getValue();
            definition.put(end.getKey(), database.url().replace(":" + database.password() + "@", "@"));
            definition.put(
                    end.getKey() + "-password-file",
                    Files.writeString(folder.resolve(end.getKey()), database.password())
                            .toString());
        }
        source.execute(
                "create table t (id int primary key, v text, d date)",
                "insert into t select seq, repeat('x', 500), null from seq_1_to_3000");
    }

    @AfterEach
    void endProcesses() {
        dataFlow.close();
        Leaks.assertNoneIn(target);
    }

    @Test
    void splitsAreStepsWhoseCountsAreRowsAndTheSameDefinitionLaunchesAgain() throws Exception {
        source.execute(
                "set sql_mode = ''",
                "update t set v = char(0) where id = 7",
                "update t set d = '2020-00-01' where id > 2998");
        definition.put("splits", "2");

        Launch first = dataFlow.launch(definition);
        assertThat(first.exits(3)).contains("the limit is 0", "First: ").doesNotContain("\tat ");
        Launch second = dataFlow.launch(definition, "--max-rejects=3");
        second.exits(0);

        assertThat(target.count("ods.s_t")).isEqualTo(2997);
        assertThat(dataFlow.steps(second))
                .containsExactly(
                        "copy COMPLETED 3000 2997 2 1",
                        "copy:ods.s_t:1 COMPLETED 1500 1499 0 1",
                        "copy:ods.s_t:2 COMPLETED 1500 1498 2 0",
                        "plan COMPLETED 0 0 0 0",
                        "publish COMPLETED 0 0 0 0");
        assertThat(dataFlow.jobs()).containsExactly("1 FAILED", "2 COMPLETED");
        assertThat(dataFlow.exit(first)).startsWith("3 0 tables published");
        assertThat(dataFlow.exit(second)).startsWith("0 1 table published: 2,997 rows written, 3 rejected");
        assertThat(dataFlow.contents()).doesNotContain(source.password(), dataFlow.repository.password());
    }

    @ParameterizedTest
    @CsvSource({"dashboard, STOPPED", "SIGTERM, STOPPED", "SIGKILL, FAILED"})
    void aStoppedJobPublishesNothingAndItsRestartCopiesWhatIsLeft(String how, String status) throws Exception {
        dataFlow.start(0, definition, List.of("--where=\"id <= 10\"")).exits(0);
        Launch stopped;
        try (Connection holder = target.connect();
                Statement statement = holder.createStatement()) {
            statement.execute("select pg_advisory_lock(42)");
            target.execute(
                    "create function gate() returns trigger language plpgsql as"
                            + " 'begin perform pg_advisory_xact_lock_shared(42); return new; end'",
                    "create trigger gate before update on _landfall.splits for each row when (new.split = 3)"
                            + " execute function gate()");
            stopped = dataFlow.launch(definition, "--splits=3", "--channels=1", "--take-over");
            Await.until(
                    "the last split waits",
                    () -> target.count(
                                    "pg_stat_activity where datname = current_database() and wait_event = 'advisory'")
                            > 0);
            switch (how) {
                case "dashboard" -> setJobStatus("STOPPING");
                case "SIGTERM" -> stopped.process().destroy();
                default -> stopped.process().destroyForcibly();
            }
            if (how.equals("SIGKILL")) {
                stopped.exits(128 + 9);
                setJobStatus("FAILED");
            } else {
                assertThat(stopped.exits(1)).doesNotContain("\tat ", "Unexpected");
                assertThat(dataFlow.exit(stopped))
                        .startsWith("1 0 tables published")
                        .contains("was stopped");
                assertThat(dataFlow.steps(stopped))
                        .anyMatch(step -> step.startsWith("copy:ods.s_t:3 STOPPED"))
                        .allMatch(step -> step.matches(".* (COMPLETED|STOPPED) .*"));
            }
        }
        assertThat(target.count("ods.s_t")).isEqualTo(10);

        Launch restarted = dataFlow.restart(stopped, definition);
        restarted.exits(0);

        assertThat(dataFlow.jobs()).containsExactly("1 " + status, "1 COMPLETED");
        assertThat(dataFlow.steps(restarted))
                .filteredOn(step -> step.startsWith("copy:"))
                .containsExactly("copy:ods.s_t:3 COMPLETED 1000 1000 0 0");
        assertThat(target.count("ods.s_t")).isEqualTo(3000);
    }

    private void setJobStatus(String status) {
        dataFlow.repository.execute(
                "update boot3_batch_job_execution set version = version + 1, status = '" + status + "'");
    }

    @Test
    void aOneOffPropertyHoldsForOneLaunchOnly() throws Exception {
        definition.putAll(Map.of("cursor", "id", "start-from", "2001"));

        Launch first = dataFlow.launch(definition);
        assertThat(first.exits(0)).contains("1,000 rows written");
        // Arguments copied from a finished job's restart make a launch like any other.
        Launch second = dataFlow.restart(first, definition);
        second.exits(0);

        assertThat(dataFlow.exit(second)).contains(" 0 rows written", "--start-from was left over");
        assertThat(dataFlow.jobs()).containsExactly("1 COMPLETED", "2 COMPLETED");
    }

    @Test
    void aRefusalIsRecordedWithoutThePasswordThatCausedIt() throws Exception {
        Launch launch = dataFlow.launch(definition, "--source=" + source.url());

        assertThat(launch.exits(2)).doesNotContain(source.password(), "\tat ");
        assertThat(dataFlow.exit(launch)).startsWith("2 ").contains("--source-password-file");
        assertThat(dataFlow.contents()).doesNotContain(source.password());
    }

    @Test
    void aSourceWithoutEndIsRefusedInFavourOfItsStreamApp() throws Exception {
        Launch launch = dataFlow.launch(definition, "--source=kafka://127.0.0.1:1", "--topic=clicks");

        assertThat(launch.exits(2)).contains("Deploy a stream that starts with broker-source");
    }

    @Test
    void theJarDescribesEveryOptionToTheDashboard() throws IOException {
        try (JarFile jar = new JarFile(DataFlow.jar().toFile())) {
            JsonNode form = JsonMapper.shared()
                    .readTree(jar.getInputStream(jar.getEntry("META-INF/spring-configuration-metadata.json")));
            Properties visible = new Properties();
            visible.load(jar.getInputStream(jar.getEntry("META-INF/dataflow-configuration-metadata.properties")));

            assertThat(form.get("properties").findValuesAsString("name"))
                    .containsExactly(visible.getProperty("configuration-properties.names")
                            .split(",", -1))
                    .contains("source", "max-rejects", "pre-sql")
                    .doesNotContain("follow");
            assertThat(form.findValuesAsString("description")).contains(SyncOptions.WHERE.description());
        }
    }

    @Test
    void aFailureIsPostedToAWebhookWhoseUrlIsNeverStored() throws Exception {
        List<String> posts = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            posts.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
        String hook = "http://127.0.0.1:" + server.getAddress().getPort() + "/s3cr3t";
        dataFlow.environment.put("HOOK", hook);
        source.execute("update t set v = char(0) where id = 7");
        try {
            assertThat(dataFlow.launch(definition, "--webhook=" + hook).exits(2))
                    .contains("--webhook-env")
                    .doesNotContain("s3cr3t");
            dataFlow.launch(definition, "--webhook-env=HOOK", "--look-back=1s").exits(2);
            assertThat(dataFlow.launch(definition, "--webhook-env=HOOK").exits(3))
                    .doesNotContain("s3cr3t");
        } finally {
            server.stop(0);
        }

        assertThat(dataFlow.contents()).doesNotContain("s3cr3t");
        assertThat(posts)
                .satisfiesExactly(
                        first -> assertThat(first).contains("--look-back needs --cursor"),
                        second -> assertThat(second).contains("reject-limit", "ods.s_t"));
    }

    @Test
    void anExportFailsOrCompletesWithItsFile(@TempDir Path out) throws Exception {
        source.execute("set sql_mode = ''", "update t set d = '2020-00-01' where id > 2998");
        definition.remove("target-password-file");
        definition.put("target", out + "/{table}.csv");

        dataFlow.launch(definition).exits(3);
        assertThat(out).isEmptyDirectory();
        Launch second = dataFlow.launch(definition, "--max-rejects=2");
        second.exits(0);

        assertThat(Files.readAllLines(out.resolve("t.csv"))).hasSize(2999);
        assertThat(dataFlow.steps(second)).contains("copy COMPLETED 3000 2998 2 0", "publish COMPLETED 0 0 0 0");
        assertThat(dataFlow.jobs()).containsExactly("1 FAILED", "2 COMPLETED");
    }

    @Test
    void aScheduledJobFileLoadsTheDayBeforeItWasDueAndItsPasswordIsNotStored(@TempDir Path folder) throws Exception {
        source.execute("update t set d = '2026-03-01' where id <= 7", "create table u select 1 as id");
        Path job = Files.writeString(folder.resolve("job.yaml"), """
                source: %s
                target: %s
                zone: Asia/Shanghai
                tables:
                  u:
                  t:
                    where: d = '${bizdate}' and id > ${least}
                """.formatted(source.url(), target.url()));

        String log = dataFlow.launch(
                        Map.of("job", job.toString(), "name", "d${bizdate:MMdd}"),
                        "--variable=least=${bizdate:d}",
                        "--logging.level.root=trace",
                        "--logging.level.org.springframework.boot.autoconfigure=info",
                        "--logging.level.org.springframework.beans=info",
                        "--landfall.schedule.due=2026-03-01T23:30:00+01:00")
                .exits(0);

        assertThat(target.count("ods.d0301_t")).isEqualTo(6);
        assertThat(dataFlow.jobs()).containsExactly("1 COMPLETED", "2 COMPLETED");
        assertThat(
                        log
                                + dataFlow.repository.rows(
                                        "select * from boot3_task_execution, boot3_task_execution_params, boot3_batch_job_execution_params"))
                .contains("2 tables published")
                .doesNotContain(source.password());
    }
}
