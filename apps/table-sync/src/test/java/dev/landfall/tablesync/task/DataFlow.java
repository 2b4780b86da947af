package dev.landfall.tablesync.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.json.JsonMapper;

/** Launches the task's executable jar as Data Flow 2.11.5 and its local deployer do, with a repository like theirs. */
public final class DataFlow implements AutoCloseable {
    public final TestDatabase repository = TestServer.postgres().newDatabase("repository");

    public final Map<String, String> environment = new HashMap<>();

    private final Path folder;
    private final List<Process> processes = new ArrayList<>();

    /** One process of the task. */
    public record Launch(long id, Process process, Path log) {
        /** Waits for the end, and returns the log. */
        public String exits(int code) throws Exception {
            assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("the task ends").isTrue();
            assertThat(process.exitValue()).as(Files.readString(log)).isEqualTo(code);
            Leaks.assertNoneIn("the task's log", Files.readString(log));
            return Files.readString(log);
        }
    }

    public DataFlow(Path folder) throws IOException {
        this.folder = folder;
        for (String project : List.of("batch/core", "cloud/task")) {
            repository.execute(new ClassPathResource("org/springframework/" + project + "/schema-postgresql.sql")
                    .getContentAsString(UTF_8)
                    .replaceAll("(?i)(table|sequence|references) (?=BATCH_|TASK_)", "$1 BOOT3_"));
        }
        repository.execute(
                "alter sequence boot3_batch_job_instance_seq rename to boot3_batch_job_seq",
                "alter table boot3_task_lock drop column expired_after");
    }

    static Path jar() throws IOException {
        try (Stream<Path> files = Files.list(Path.of(System.getProperty("landfall.root"), "apps/table-sync/target"))) {
            return files.filter(file -> file.toString().endsWith("-task.jar"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    public Launch launch(Map<String, String> definition, String... arguments) throws IOException {
        long id = Long.parseLong(repository.value("insert into boot3_task_execution (task_execution_id, task_name)"
                + " values (nextval('boot3_task_seq'), 'nightly') returning task_execution_id"));
        Map<String, String> schema = Map.of(
                "spring.cloud.task.initialize-enabled", "false",
                "spring.batch.jdbc.table-prefix", "BOOT3_BATCH_",
                "spring.cloud.task.tablePrefix", "BOOT3_TASK_",
                "spring.cloud.task.schemaTarget", "boot3");
        Map<String, String> properties = new HashMap<>(definition);
        properties.putAll(schema);
        properties.put("spring.cloud.task.name", "nightly");
        properties.put(
                "spring.datasource.url", "jdbc:postgresql://127.0.0.1:" + repository.port() + "/" + repository.name());
        properties.put("spring.datasource.username", repository.user());
        List<String> all = new ArrayList<>(List.of(arguments));
        schema.forEach((name, value) -> all.add("--app.table-sync." + name + "=" + value));
        // The Kubernetes deployer passes this one as an argument.
        all.add("--spring.datasource.password=" + repository.password());
        all.add("--spring.cloud.task.executionid=" + id);
        return start(id, properties, all);
    }

    /** Gives the arguments that the launch stored, and its job's parameters. */
    Launch restart(Launch earlier, Map<String, String> definition) throws IOException {
        return launch(definition, repository.column("""
                select task_param from boot3_task_execution_params
                 where task_execution_id = %1$d and task_param !~ '^--(app|spring)[.]'
                union all
                select parameter_name || '=' || parameter_value || ',' || parameter_type
                  from boot3_batch_job_execution_params join boot3_task_task_batch using (job_execution_id)
                 where task_execution_id = %1$d""".formatted(earlier.id())).toArray(String[]::new));
    }

    Launch start(long id, Map<String, String> properties, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                jar().toString()));
        command.addAll(arguments);
        Path log = folder.resolve(id + ".log");
        ProcessBuilder task =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        task.environment()
                .putAll(Map.of(
                        "SPRING_APPLICATION_JSON",
                        JsonMapper.shared().writeValueAsString(properties),
                        "LANDFALL_HOME",
                        folder.toString(),
                        "NAME",
                        "unrelated",
                        "KEY",
                        "unrelated"));
        task.environment().putAll(environment);
        Process process = task.start();
        processes.add(process);
        return new Launch(id, process, log);
    }

    /** Each job execution's instance and status. */
    public List<String> jobs() {
        return repository.column("select concat_ws(' ', job_instance_id, status) from boot3_batch_job_execution"
                + " order by job_execution_id");
    }

    /** The name, status and counts of a launch's steps. */
    public List<String> steps(Launch launch) {
        return repository.column(
                "select concat_ws(' ', step_name, status, read_count, write_count, read_skip_count, write_skip_count)"
                        + " from boot3_batch_step_execution join boot3_task_task_batch using (job_execution_id)"
                        + " where task_execution_id = " + launch.id() + " order by step_name collate \"C\"");
    }

    String exit(Launch launch) {
        return repository.value("select exit_code || ' ' || exit_message from boot3_task_execution"
                + " where end_time is not null and task_execution_id = " + launch.id());
    }

    /** Every value in the repository. */
    String contents() {
        return repository.value("select schema_to_xml('public', true, false, '')");
    }

    @Override
    public void close() {
        processes.forEach(Process::destroyForcibly);
        Leaks.assertNoneIn(repository);
    }
}
