package dev.landfall.streamtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.Await;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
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
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A stream app's executable jar as a process. */
final class App implements AutoCloseable {
    static final Path ROOT = Path.of(System.getProperty("landfall.root"));

    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private final int port = TestServer.freePort();
    private final Path log;
    private final Process process;

    App(String name, Map<String, String> environment, List<String> arguments) throws IOException {
        log = Files.createTempFile(name, ".log");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-jar",
                jar(name).toString(),
                "--server.port=" + port));
        command.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        process = builder.start();
    }

    private static Path jar(String name) throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve("app-" + name + "/app/target"))) {
            return files.filter(file -> file.toString().endsWith("-app.jar"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    String log() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void awaitLog(String text) {
        Await.until("the app logs " + text, () -> {
            boolean alive = process.isAlive();
            boolean logged = log().contains(text);
            assertThat(logged || alive).as("the app runs").isTrue();
            return logged;
        });
    }

    /** The status, and then the body. */
    String get(String path) {
        HttpResponse<String> response = HTTP.sendAsync(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
        return response.statusCode() + " " + response.body();
    }

    /** Searches what a running app shows to anyone on its machine. */
    void assertShowsNoSecret() {
        Leaks.assertNoneIn(process.toHandle());
        for (String endpoint : List.of("health", "prometheus")) {
            String reply = get("/actuator/" + endpoint);
            assertThat(reply).startsWith("200 ");
            Leaks.assertNoneIn(endpoint, reply);
        }
        for (String endpoint : List.of("env", "configprops", "heapdump", "loggers")) {
            assertThat(get("/actuator/" + endpoint)).startsWith("404 ");
        }
    }

    void signal(String name) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    int awaitExit() throws InterruptedException {
        assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("the app ends").isTrue();
        return process.exitValue();
    }

    @Override
    public void close() throws IOException {
        kill();
        String logged = log();
        System.out.println(logged.replaceAll("(?m)^\\S+ +(TRACE|DEBUG) .*\n", ""));
        Files.delete(log);
        Leaks.assertNoneIn("an app's log", logged);
    }
}
