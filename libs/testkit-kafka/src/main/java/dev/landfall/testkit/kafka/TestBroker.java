package dev.landfall.testkit.kafka;

import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;

/** A broker in a process of its own, so that it can be killed. */
public final class TestBroker implements AutoCloseable {
    private static @Nullable TestBroker shared;

    private final Path folder;
    private final int port = TestServer.freePort();
    private final int controllerPort = TestServer.freePort();
    private volatile Process process;

    /** Starts a broker that keeps its data and its log in the folder. */
    public TestBroker(Path folder) {
        this.folder = folder;
        this.process = launch();
        Runtime.getRuntime().addShutdownHook(new Thread(this::kill));
        awaitListening();
    }

    /** The broker that all tests in this JVM share. One that kills it must restart it, and none closes it. */
    public static synchronized TestBroker shared() {
        if (shared == null) {
            try {
                shared = new TestBroker(Files.createTempDirectory(
                        Files.createDirectories(Path.of("target").toAbsolutePath()), "kafka"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    public int port() {
        return port;
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    /** What any client needs to reach it. */
    public Map<String, Object> settings() {
        return new HashMap<>(Map.of("bootstrap.servers", address(), "enable.metrics.push", false));
    }

    public Admin admin() {
        return Admin.create(settings());
    }

    /** As {@code kill -9} does. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** A clean shutdown. */
    public void stop() {
        process.destroy();
        process.onExit().join();
    }

    public void restart() {
        process = launch();
        awaitListening();
    }

    private Process launch() {
        try {
            return new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx512m",
                            "-XX:+UseSerialGC",
                            "-XX:TieredStopAtLevel=1",
                            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                            "-cp",
                            System.getProperty("java.class.path"),
                            BrokerMain.class.getName(),
                            folder.toString(),
                            Integer.toString(port),
                            Integer.toString(controllerPort))
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(Files.createDirectories(folder)
                            .resolve("broker.log")
                            .toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void awaitListening() {
        Await.listening(process, port, folder.resolve("broker.log"));
    }

    @Override
    public void close() {
        kill();
    }
}
