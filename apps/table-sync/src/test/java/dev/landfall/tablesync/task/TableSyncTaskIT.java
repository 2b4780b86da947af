package dev.landfall.tablesync.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the task's executable jar, with its task and job repositories in a real database. */
class TableSyncTaskIT {
    private final TestDatabase source = TestServer.mariadb().newDatabase("source");
    private final TestDatabase target = TestServer.postgres().newDatabase("warehouse");
    private final TestDatabase repository = TestServer.postgres().newDatabase("repository");

    private String hook = "";

    @TempDir
    Path folder;

    private String launch(int exitCode, String sourceUrl, String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-jar",
                jar().toString(),
                "--source=" + sourceUrl,
                "--source-password-env=FROM",
                "--target=" + withoutPassword(target),
                "--target-password-env=TO",
                "--name=s",
                "--spring.datasource.url=jdbc:postgresql://127.0.0.1:" + repository.port() + "/" + repository.name(),
                "--spring.datasource.username=" + repository.user(),
                "--spring.batch.jdbc.initialize-schema=always"));
        command.addAll(List.of(options));
        Path log = folder.resolve("log");
        ProcessBuilder task =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        task.environment()
                .putAll(Map.of(
                        "FROM",
                        source.password(),
                        "TO",
                        target.password(),
                        "HOOK",
                        hook,
                        "SPRING_DATASOURCE_PASSWORD",
                        repository.password()));
        int exited = task.start().waitFor();
        assertThat(exited).as(Files.readString(log)).isEqualTo(exitCode);
        return Files.readString(log);
    }

    private static Path jar() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("target"))) {
            return files.filter(file -> file.toString().endsWith("-task.jar"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    private static String withoutPassword(TestDatabase database) {
        return database.url().replace(":" + database.password() + "@", "@");
    }

    @Test
    void splitsAreStepsWhoseCountsAreRowsAndTheSameLaunchWorksAgain() throws Exception {
        source.execute(
                "set sql_mode = ''",
                "create table t (id int primary key, v text, d date)",
                "insert into t select seq, if(seq = 7, char(0), repeat('x', 500)), if(seq > 2998, '2020-00-01', null) from seq_1_to_3000");

        assertThat(launch(3, withoutPassword(source), "--splits=2"))
                .contains("--max-rejects 0")
                .doesNotContain("\tat ");
        launch(0, withoutPassword(source), "--splits=2", "--max-rejects=3");

        assertThat(target.count("ods.s_t")).isEqualTo(2997);
        assertThat(
                        repository.column(
                                "select concat_ws(' ', step_name, status, read_count, write_count, read_skip_count, write_skip_count)"
                                        + " from batch_step_execution where job_execution_id = 2 order by step_name collate \"C\""))
                .containsExactly(
                        "copy COMPLETED 3000 2997 2 1",
                        "copy:ods.s_t:1 COMPLETED 1500 1499 0 1",
                        "copy:ods.s_t:2 COMPLETED 1500 1498 2 0",
                        "plan COMPLETED 0 0 0 0",
                        "publish COMPLETED 0 0 0 0");
        assertThat(repository.column("select status from batch_job_execution order by job_execution_id"))
                .containsExactly("FAILED", "COMPLETED");
        assertThat(repository.column(
                        "select exit_code || ' ' || exit_message from task_execution order by task_execution_id"))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("3 0 tables published"),
                        second -> assertThat(second).startsWith("0 1 table published: 2,997 rows written, 3 rejected"));
        assertThat(repository.count("task_task_batch")).isEqualTo(2);
    }

    @Test
    void aPasswordInAnArgumentIsRefusedBeforeAnythingStoresIt() throws Exception {
        assertThat(launch(2, source.url())).contains("--source-password-file").doesNotContain(source.password());
        assertThat(launch(2, withoutPassword(source), "--shard=" + source.url()))
                .contains("--shard cannot hold a password")
                .doesNotContain(source.password());

        assertThat(repository.count("pg_tables where schemaname = 'public'")).isZero();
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
        hook = "http://127.0.0.1:" + server.getAddress().getPort() + "/s3cr3t";
        source.execute("create table t (v text)", "insert into t values (char(0))");
        try {
            assertThat(launch(2, withoutPassword(source), "--webhook=" + hook))
                    .contains("--webhook-env")
                    .doesNotContain("s3cr3t");
            assertThat(repository.count("pg_tables where schemaname = 'public'"))
                    .isZero();
            launch(2, withoutPassword(source), "--webhook-env=HOOK", "--look-back=1s");
            assertThat(launch(3, withoutPassword(source), "--webhook-env=HOOK")).doesNotContain("s3cr3t");
        } finally {
            server.stop(0);
        }

        assertThat(posts)
                .satisfiesExactly(
                        first -> assertThat(first).contains("--look-back needs --cursor"),
                        second -> assertThat(second).contains("reject-limit", "ods.s_t"));
    }
}
