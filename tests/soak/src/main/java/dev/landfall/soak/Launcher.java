package dev.landfall.soak;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts a scenario's processes as a user would: {@code ./landfall}, or a stream app's jar. */
final class Launcher implements AutoCloseable {
    private static final Path ROOT = Path.of(System.getProperty("landfall.root"));
    private static final String CONSUMER = "--spring.cloud.stream.kafka.bindings.input.consumer.configuration.";

    private final Scenario scenario;
    private final ScenarioServers site;
    private final Journal journal;
    private final List<Child> started = new ArrayList<>();
    private boolean closed;

    Launcher(Scenario scenario, ScenarioServers site, Journal journal) {
        this.scenario = scenario;
        this.site = site;
        this.journal = journal;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    synchronized Child start(Fault.Place role) throws IOException {
        if (closed) {
            throw new IllegalStateException("the campaign was stopped");
        }
        List<String> jvm = List.of(
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + site.disk(Fault.Place.TEMPORARY_SPACE).folder());
        List<String> command = new ArrayList<>();
        boolean stream = scenario.runner() == Scenario.Runner.STREAM;
        String source = scenario.source() == null
                ? site.drops().toString()
                : site.end(Fault.Place.SOURCE).url();
        String server = site.end(Fault.Place.TARGET).url();
        String target = scenario.folder() ? site.exports() + "/" : server;
        String name = !stream ? "landfall" : role == Fault.Place.SINK ? "ods-model-sync" : scenario.job().app;
        if (stream) {
            command.addAll(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx256m",
                    "-XX:+UseSerialGC"));
            command.addAll(jvm);
            command.addAll(List.of(
                    "-jar",
                    jar(name),
                    "--server.port=0",
                    "--spring.cloud.stream.kafka.binder.brokers=127.0.0.1:"
                            + site.kafka().wire().port()));
            command.addAll(
                    role == Fault.Place.SINK
                            // The short session only spares the wait for Kafka to miss a sink.
                            ? List.of(
                                    "--target=" + target,
                                    "--spring.cloud.stream.bindings.input.destination=shop",
                                    "--spring.cloud.stream.bindings.input.group=warehouse",
                                    CONSUMER + "session.timeout.ms=4000",
                                    CONSUMER + "heartbeat.interval.ms=500")
                            : List.of("--source=" + source, "--spring.cloud.stream.bindings.output.destination=shop"));
        } else {
            command.addAll(List.of(ROOT.resolve("landfall").toString(), "sync", source, target));
        }
        if (role == Fault.Place.SINK || !stream) {
            command.addAll(
                    scenario.folder() ? folderOptions(server) : List.of("--target-password-env=TARGET_PASSWORD"));
        }
        if (role == Fault.Place.LANDFALL) {
            command.addAll(jobOptions());
        }

        Path log = journal.newLog(name);
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        Map<String, String> environment = builder.environment();
        environment.put("LANDFALL_JAVA_OPTS", String.join(" ", jvm));
        environment.put("LANDFALL_HOME", journal.folder().resolve("home").toString());
        environment.put(
                "TARGET_PASSWORD", site.end(Fault.Place.TARGET).database().password());
        if (scenario.source() != null) {
            environment.put(
                    "SOURCE_PASSWORD", site.end(Fault.Place.SOURCE).database().password());
        }
        Child child = new Child(builder.start(), log);
        started.add(child);
        journal.note("started " + log.getFileName());
        return child;
    }

    private List<String> folderOptions(String ledger) {
        List<String> options = new ArrayList<>(
                List.of("--target-format=csv", "--ledger=" + ledger, "--ledger-password-env=TARGET_PASSWORD"));
        if (scenario.runner() != Scenario.Runner.TASK) {
            options.add("--roll-interval=1s");
        }
        return options;
    }

    private List<String> jobOptions() {
        List<String> options = new ArrayList<>(scenario.job().options());
        options.add("--name=shop");
        if (scenario.source() != null) {
            options.addAll(List.of("--source-password-env=SOURCE_PASSWORD", "--channels=2"));
        }
        if (scenario.runner() == Scenario.Runner.FOLLOW) {
            options.add("--follow");
        }
        if (scenario.runner() != Scenario.Runner.TASK && scenario.job() != Job.CAPTURE) {
            options.add("--interval=400ms");
        }
        return options;
    }

    private static String jar(String app) throws IOException {
        try (DirectoryStream<Path> jars =
                Files.newDirectoryStream(ROOT.resolve("app-" + app + "/app/target"), "*-app.jar")) {
            return jars.iterator().next().toString();
        }
    }

    /** Has each live JVM write its threads' stacks to its log. */
    void dumpThreads() {
        started.stream().filter(child -> !child.hasEnded()).forEach(child -> child.signal("QUIT"));
        Clock.sleep(1000);
    }

    @Override
    public synchronized void close() {
        closed = true;
        started.forEach(Child::kill);
    }
}
