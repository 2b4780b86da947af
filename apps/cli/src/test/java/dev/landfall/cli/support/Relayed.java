package dev.landfall.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.metrics.FollowMetrics;
import dev.landfall.engine.metrics.MetricsServer;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.engine.relay.Relay;
import dev.landfall.engine.report.ReportJson;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** A sync of a source without end, running in this JVM. */
public final class Relayed implements AutoCloseable {
    private final List<String> notices = new CopyOnWriteArrayList<>();
    private final List<SyncReport> alarms = new CopyOnWriteArrayList<>();
    private final FollowMetrics metrics = new FollowMetrics();
    private final Relay relay;
    private final FutureTask<SyncReport> task;

    public Relayed(Options options, ChangeSourceJob job) {
        relay = new Relay(options, job, notices::add, alarms::add, metrics);
        task = new FutureTask<>(relay::run);
        new Thread(task, "relay").start();
    }

    /** Each option is written {@code name=value}. */
    public static Relayed of(String source, String target, String... options) {
        Options all = options(target, options).with(EndpointOptions.SOURCE.url(), List.of(source));
        return new Relayed(all, ChangeSourceJob.of(all).orElseThrow());
    }

    public static Options options(String target, String... options) {
        Map<String, List<String>> typed = new HashMap<>(Map.of("target", List.of(target)));
        for (String option : options) {
            String[] parts = option.split("=", 2);
            typed.computeIfAbsent(parts[0], name -> new ArrayList<>()).add(parts[1]);
        }
        return Options.of(OptionCatalog.ALL, typed);
    }

    public String notices() {
        return String.join("\n", notices);
    }

    /** The value of a metric that has no label, as {@code --metrics-port} serves it; -1 while there is none. */
    public long metric(String name) {
        int port = TestServer.freePort();
        MetricsServer server = new MetricsServer(InetSocketAddress.createUnresolved("127.0.0.1", port), metrics);
        try (server;
                InputStream page = URI.create("http://127.0.0.1:" + port + "/metrics")
                        .toURL()
                        .openStream()) {
            return new String(page.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith(name + " "))
                    .mapToLong(line -> (long) Double.parseDouble(line.substring(name.length() + 1)))
                    .findFirst()
                    .orElse(-1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<SyncReport> alarms() {
        return alarms;
    }

    /** Waits for something that the running sync is to bring about. */
    public void await(String what, BooleanSupplier done) {
        Await.until(what, () -> {
            assertThat(task.isDone() ? awaitEnd() : null)
                    .as("an early end, after: %s", notices)
                    .isNull();
            return done.getAsBoolean();
        });
    }

    public SyncReport awaitEnd() {
        try {
            SyncReport report = task.get(1, TimeUnit.MINUTES);
            Leaks.assertNoneIn("what a sync said", notices() + ReportJson.of(report));
            return report;
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            throw new AssertionError("The sync did not end, after: " + notices, e);
        }
    }

    /** As SIGTERM does. */
    public SyncReport stop() {
        relay.stop();
        return awaitEnd();
    }

    @Override
    public void close() {
        stop();
    }
}
