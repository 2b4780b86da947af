package dev.landfall.cli.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.connection.Home;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.embedded.EmbeddedWarehouse;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.json.JsonMapper;

/** Fills running servers: the apps, the example definitions, and the streams that were deployed. */
final class Contents {
    private static final Duration TIME_TO_DEPLOY = Duration.ofMinutes(3);

    private final PlatformFolder folder;
    private final Ports ports;
    private final Terminal terminal;

    Contents(PlatformFolder folder, Ports ports, Terminal terminal) {
        this.folder = folder;
        this.ports = ports;
        this.terminal = terminal;
    }

    void register(List<Installation.App> apps) throws IOException, InterruptedException {
        Api dataflow = new Api(folder, ports.dataflow(), "admin");
        for (Installation.App app : apps) {
            String uri = folder.jar(app.copyName()).toUri().toASCIIString();
            String path = "/apps/%s/%s/%s".formatted(app.type(), app.name(), app.version());
            Optional<String> registered = dataflow.find(path)
                    .map(reply ->
                            JsonMapper.shared().readTree(reply).path("uri").asString());
            if (!registered.equals(Optional.of(uri))) {
                dataflow.send("POST", path + "?force=true&uri=" + URLEncoder.encode(uri, UTF_8));
                dataflow.send("PUT", path);
            }
        }
    }

    /** Only once, so that an example which the user has destroyed or rewritten stays so. */
    void loadExamples(Path definitions) throws IOException, InterruptedException {
        Path loaded = folder.config("examples-loaded");
        if (Files.exists(loaded)) {
            return;
        }
        terminal.tell("Loading the example definitions...");
        String tables = Files.readString(definitions.resolve("tables.sql"));
        try (EmbeddedWarehouse server = EmbeddedWarehouse.open(folder.home());
                Database warehouse = Database.open(
                        Endpoint.parse(Endpoint.Role.TARGET, server.url(EmbeddedWarehouse.DATABASE)),
                        PostgresDialect.INSTANCE,
                        1)) {
            warehouse.transact(session -> session.execute(tables));
        }
        List<String> commands = new ArrayList<>();
        for (String file : List.of("tasks.scdf", "streams.scdf")) {
            commands.addAll(Files.readAllLines(definitions.resolve(file)));
        }
        Path log = folder.log("examples");
        int exitCode = new Shell(folder, ports, "admin")
                .run(commands, shell -> shell.redirectErrorStream(true).redirectOutput(log.toFile()));
        if (exitCode != 0) {
            throw LandfallException.failed("The example definitions could not be loaded. The shell's log is " + log);
        }
        Home.write(loaded, "");
    }

    /** A stream that cannot start is for the user to fix in the dashboard, so it does not fail the command. */
    void reviveStreams() throws IOException, InterruptedException {
        Api skipper = new Api(folder, ports.skipper(), "skipper");
        skipper.send("POST", "/landfall/revive");
        long begun = System.nanoTime();
        String states = skipper.send("GET", "/landfall/states");
        if (states.contains(" deploying")) {
            terminal.tell("Starting the deployed streams...");
        }
        while (states.contains(" deploying") && System.nanoTime() - begun < TIME_TO_DEPLOY.toNanos()) {
            Thread.sleep(500);
            states = skipper.send("GET", "/landfall/states");
        }
        states.lines()
                .filter(line -> !line.endsWith(" deployed"))
                .forEach(line -> terminal.tell("Stream app %s. Its log is on the stream's page in the dashboard."
                        .formatted(line.replace(" ", " is in the state "))));
    }
}
