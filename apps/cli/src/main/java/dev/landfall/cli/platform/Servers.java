package dev.landfall.cli.platform;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Brings the servers from whatever state they are in to running with today's jars and settings. */
final class Servers {
    private static final int DEFAULT_PORT = 9393;
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final long POLL_MILLIS = 250;

    private interface Readiness {
        boolean holds() throws IOException, InterruptedException;
    }

    private final PlatformFolder folder;
    private final Processes processes;
    private final Terminal terminal;

    Servers(PlatformFolder folder, Terminal terminal) {
        this.folder = folder;
        this.processes = new Processes(folder);
        this.terminal = terminal;
    }

    /** Keeps the ports of running servers, and the others' too unless something else has taken them. */
    Ports choosePorts(Optional<Integer> asked) throws IOException {
        Optional<Ports> saved = Ports.saved(folder);
        int dashboard = asked.or(() -> saved.map(Ports::dataflow)).orElse(DEFAULT_PORT);
        boolean ours = saved.isPresent() && saved.get().dataflow() == dashboard && processes.isRunning(Part.DATAFLOW);
        if (!ours && !Ports.isFree(dashboard)) {
            throw LandfallException.usage(
                    "Port %d is taken or not allowed. Choose another for the dashboard with --port."
                            .formatted(dashboard));
        }
        if (saved.isPresent() && isUsable(saved.get(), dashboard)) {
            return saved.get().withDataflow(dashboard);
        }
        return Ports.choose(dashboard);
    }

    private boolean isUsable(Ports ports, int dashboard) throws IOException {
        return !List.of(ports.skipper(), ports.kafka(), ports.controller()).contains(dashboard)
                && (Ports.isFree(ports.skipper()) || processes.isRunning(Part.SKIPPER))
                && ((Ports.isFree(ports.kafka()) && Ports.isFree(ports.controller()))
                        || processes.isRunning(Part.KAFKA));
    }

    void start(Installation installation, Ports ports, URI postgres) throws IOException, InterruptedException {
        Settings settings = new Settings(folder, ports, postgres);
        List<String> rebuilt = installation.rebuilt(folder);
        if (!rebuilt.isEmpty() || settings.differFor(Part.KAFKA) || settings.differFor(Part.SKIPPER)) {
            if (stop() > 0) {
                terminal.tell("Restarting the platform, since its build or its settings have changed.");
            }
        } else if (settings.differFor(Part.DATAFLOW)) {
            processes.stop(Part.DATAFLOW);
        }
        for (String jar : rebuilt) {
            installation.copy(jar, folder);
        }
        ports.save(folder);
        for (Part part : Part.values()) {
            settings.write(part);
        }
        startIfDown(
                Part.KAFKA,
                "-jar",
                jar(Installation.KAFKA),
                settings.file(Part.KAFKA).toString());
        startIfDown(Part.SKIPPER, "-cp", "jars/" + Installation.SKIPPER, Installation.ADDING_LAUNCHER);
        startIfDown(Part.DATAFLOW, "-jar", jar(Installation.DATAFLOW));

        Api skipper = new Api(folder, ports.skipper(), "skipper");
        Api dataflow = new Api(folder, ports.dataflow(), "admin");
        await(Part.KAFKA, () -> Ports.isListening(ports.kafka()));
        await(Part.SKIPPER, () -> skipper.find("/api/deployers").orElse("").contains("\"default\""));
        await(Part.DATAFLOW, () -> dataflow.find("/management/health/readiness").isPresent());
    }

    /** Stops those who start others first, and the broker after its clients. Returns how many processes there were. */
    int stop() throws IOException {
        return processes.stop(Part.DATAFLOW, Part.SKIPPER)
                + processes.stop(Part.TASK, Part.STREAM)
                + processes.stop(Part.KAFKA);
    }

    private void startIfDown(Part server, String... arguments) throws IOException, InterruptedException {
        if (processes.isRunning(server)) {
            return;
        }
        // A new server knows nothing of its predecessor's children, and would run them a second time.
        if (server != Part.KAFKA) {
            processes.stop(server == Part.SKIPPER ? Part.STREAM : Part.TASK);
        }
        terminal.tell("Starting " + server.title() + "...");
        processes.start(server, List.of(arguments));
    }

    private void await(Part server, Readiness ready) throws IOException, InterruptedException {
        long begun = System.nanoTime();
        while (true) {
            for (Part part : Part.SERVERS) {
                if (!processes.isRunning(part)) {
                    throw failure(part, "died");
                }
            }
            try {
                if (ready.holds()) {
                    return;
                }
            } catch (IOException notListeningYet) {
                // The deadline below ends the wait.
            }
            if (System.nanoTime() - begun > PATIENCE.toNanos()) {
                throw failure(server, "is not ready after " + PATIENCE.toMinutes() + " minutes");
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    private LandfallException failure(Part part, String what) {
        return LandfallException.failed("%s %s. Its log is %s".formatted(part.title(), what, folder.log(part.id())));
    }

    private String jar(String name) {
        return folder.jar(name).toString();
    }
}
