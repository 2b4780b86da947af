package dev.landfall.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** {@code ./landfall} as a process of its own. */
public final class LandfallProcess implements AutoCloseable {
    private final Process process;
    private final Path out;
    private final Path err;

    public LandfallProcess(ProcessBuilder command) throws IOException {
        out = Files.createTempFile("landfall", ".out");
        err = Files.createTempFile("landfall", ".err");
        process =
                command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    }

    public LandfallProcess(Map<String, String> environment, String... arguments) throws IOException {
        this(launcher(environment, arguments));
    }

    public LandfallProcess(String... arguments) throws IOException {
        this(Map.of(), arguments);
    }

    private static ProcessBuilder launcher(Map<String, String> environment, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("landfall.root"), "landfall").toString());
        builder.command().addAll(List.of(arguments));
        builder.environment().putAll(environment);
        return builder;
    }

    public static Outcome run(Map<String, String> environment, String... arguments) throws Exception {
        try (LandfallProcess process = new LandfallProcess(environment, arguments)) {
            return process.await();
        }
    }

    /** An environment in which errors have stack traces, and the libraries log all that they can. */
    public static Map<String, String> verbose(Map<String, String> environment) {
        Map<String, String> all = new HashMap<>(environment);
        all.put("LANDFALL_DEBUG", "1");
        all.put("LANDFALL_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Dorg.slf4j.simpleLogger.defaultLogLevel=trace");
        return all;
    }

    public long pid() {
        return process.pid();
    }

    public void signal(String name) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    /** What it has written to standard error so far. */
    public String err() throws IOException {
        return Files.readString(err);
    }

    /** SIGKILL. */
    public void kill() throws InterruptedException {
        assertThat(process.destroyForcibly().waitFor()).isEqualTo(128 + 9);
    }

    public Outcome await() throws Exception {
        return await(Duration.ofMinutes(3));
    }

    public Outcome await(Duration patience) throws Exception {
        assertThat(process.waitFor(patience.toSeconds(), TimeUnit.SECONDS))
                .as("the process ends")
                .isTrue();
        return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly();
        Files.delete(out);
        Files.delete(err);
    }
}
