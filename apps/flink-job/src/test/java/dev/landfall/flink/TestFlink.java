package dev.landfall.flink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.Await;
import dev.landfall.testkit.Programs;
import dev.landfall.testkit.TestServer;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;

/** A JobManager and two TaskManagers of two slots, each a process on loopback with none of Landfall's classes. */
final class TestFlink implements AutoCloseable {
    private static final Pattern FLINKS_OWN = Pattern.compile(
            "(flink-|slf4j-api|slf4j-simple|commons-(?!jexl|logging)|kryo|reflectasm|objenesis|minlog|snakeyaml-engine|javassist"
                    + "|snappy-java|lz4-java|async-profiler).*\\.jar");

    private final Path folder;
    private final int restPort = TestServer.freePort();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Process jobManager;
    private final List<Process> taskManagers = new ArrayList<>();

    /** The environment is the TaskManagers'. */
    TestFlink(Path folder, Map<String, String> environment) throws IOException {
        this.folder = folder;
        Files.writeString(folder.resolve("config.yaml"), """
                jobmanager.rpc.address: 127.0.0.1
                jobmanager.rpc.port: %d
                jobmanager.bind-host: 127.0.0.1
                rest.address: 127.0.0.1
                rest.bind-address: 127.0.0.1
                rest.port: %d
                taskmanager.host: 127.0.0.1
                taskmanager.bind-host: 127.0.0.1
                taskmanager.numberOfTaskSlots: 2
                taskmanager.cpu.cores: 1
                taskmanager.memory.task.heap.size: 256m
                taskmanager.memory.task.off-heap.size: 0m
                taskmanager.memory.framework.heap.size: 64m
                taskmanager.memory.framework.off-heap.size: 128m
                taskmanager.memory.managed.size: 16m
                taskmanager.memory.network.min: 16m
                taskmanager.memory.network.max: 16m
                taskmanager.memory.jvm-metaspace.size: 256m
                taskmanager.memory.jvm-overhead.min: 192m
                taskmanager.memory.jvm-overhead.max: 192m
                heartbeat.interval: 500ms
                heartbeat.timeout: 5min
                cluster.registration.error-delay: 200ms
                web.refresh-interval: 200ms
                io.tmp.dirs: %3$s
                web.tmpdir: %3$s
                """.formatted(TestServer.freePort(), restPort, folder));
        jobManager = start("jobmanager", "entrypoint.StandaloneSessionClusterEntrypoint", Map.of());
        for (int i = 1; i <= 2; i++) {
            taskManagers.add(start("taskmanager" + i, "taskexecutor.TaskManagerRunner", environment));
        }
    }

    private Process start(String name, String main, Map<String, String> environment) throws IOException {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> FLINKS_OWN
                        .matcher(Path.of(entry).getFileName().toString())
                        .matches())
                .collect(joining(File.pathSeparator));
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xmx512m",
                        "-XX:MaxMetaspaceSize=256m",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        classPath,
                        "org.apache.flink.runtime." + main,
                        "--configDir",
                        folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(name + ".log").toFile());
        // Flink's distribution opens these too.
        builder.command()
                .addAll(
                        1,
                        Stream.of("lang", "util", "util.concurrent", "net", "io", "nio")
                                .map(part -> "--add-opens=java.base/java." + part + "=ALL-UNNAMED")
                                .toList());
        builder.environment().putAll(environment);
        return builder.start();
    }

    void awaitFreeSlots(int slots) {
        Await.until("Flink has " + slots + " free slots", () -> {
            assertThat(jobManager.isAlive()).as(this::logs).isTrue();
            return get("/overview").path("slots-available").asInt(-1) == slots;
        });
    }

    String url() {
        return "http://127.0.0.1:" + restPort;
    }

    /** Missing while nothing listens. */
    JsonNode get(String path) {
        try {
            return JsonMapper.shared().readTree(send("GET", path));
        } catch (IOException e) {
            return JsonNodeFactory.instance.missingNode();
        }
    }

    void cancel(String job) throws IOException {
        send("PATCH", "/jobs/" + job + "?mode=cancel");
    }

    private String send(String method, String path) throws IOException {
        try {
            return http.send(
                            HttpRequest.newBuilder(URI.create(url() + path))
                                    .method(method, HttpRequest.BodyPublishers.noBody())
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .body();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    void awaitState(String job, String... states) {
        Await.until(
                "the job is one of " + List.of(states),
                () -> List.of(states)
                        .contains(get("/jobs/" + job + "/status").path("status").asString("")));
    }

    /** What the dashboard can show of a job. */
    String shown(String job) {
        return Stream.of("", "/config", "/plan", "/exceptions", "/accumulators", "/jobmanager/config")
                .map(page -> get("/jobs/" + job + page).toString())
                .collect(joining("\n"));
    }

    /** Every file of the cluster's that is no jar: its logs, and what its blob stores hold. */
    String files() throws IOException {
        StringBuilder all = new StringBuilder();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                try (InputStream in = Files.newInputStream(file)) {
                    String start = new String(in.readNBytes(2), ISO_8859_1);
                    all.append(start.equals("PK") ? "" : start + new String(in.readAllBytes(), ISO_8859_1));
                }
            }
        }
        return all.toString();
    }

    String logs() {
        StringBuilder all = new StringBuilder();
        for (String name : List.of("jobmanager", "taskmanager1", "taskmanager2")) {
            try {
                all.append(Files.readString(folder.resolve(name + ".log"), ISO_8859_1));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return all.toString();
    }

    void signalTaskManagers(String signal) {
        taskManagers.forEach(
                process -> Programs.run("sh", new byte[0], List.of("-c", "kill -" + signal + " " + process.pid())));
    }

    /** SIGKILL. */
    void killTaskManager() {
        taskManagers.remove(0).destroyForcibly().onExit().join();
    }

    void killTaskManagers() {
        while (!taskManagers.isEmpty()) {
            killTaskManager();
        }
    }

    @Override
    public void close() {
        killTaskManagers();
        jobManager.destroyForcibly().onExit().join();
    }
}
