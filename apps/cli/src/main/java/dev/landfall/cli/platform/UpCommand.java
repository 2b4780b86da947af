package dev.landfall.cli.platform;

import dev.landfall.cli.command.DemoCommand;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.embedded.EmbeddedWarehouse;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** {@code landfall up}. */
public final class UpCommand extends PlatformCommand {
    private static final Option<Integer> PORT = Option.one(
            "port", "PORT", Parsers.between(1, 65_535), "The dashboard's port. Default: the last one used, or 9393.");

    @Override
    public String name() {
        return "up";
    }

    @Override
    public String description() {
        return "Start Spring Cloud Data Flow on this machine, or whichever of its parts is not running.";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(PORT, SyncOptions.JSON);
    }

    @Override
    @SuppressWarnings("try")
    int run(Path home, Options options, Terminal terminal) throws IOException, InterruptedException {
        PlatformFolder folder = PlatformFolder.in(home);
        try (FileChannel lock = folder.lock()) {
            Installation installation = new Installation();
            Servers servers = new Servers(folder, terminal);
            Ports ports = servers.choosePorts(options.get(PORT));
            servers.start(installation, ports, startWarehouse(folder));
            Contents contents = new Contents(folder, ports, terminal);
            contents.register(installation.apps());
            contents.loadExamples(installation.definitions());
            contents.reviveStreams();
            report(folder, ports, options.isOn(SyncOptions.JSON), terminal);
        }
        return 0;
    }

    private static URI startWarehouse(PlatformFolder folder) throws IOException {
        try (EmbeddedWarehouse warehouse = EmbeddedWarehouse.open(folder.home())) {
            warehouse.keepRunning();
            warehouse.createDatabase("landfall_dataflow");
            warehouse.createDatabase("landfall_skipper");
            DemoCommand.generateIfMissing(warehouse);
            return URI.create(warehouse.url(EmbeddedWarehouse.DATABASE));
        }
    }

    private static void report(PlatformFolder folder, Ports ports, boolean json, Terminal terminal) {
        String dashboard = ports.server() + "/dashboard";
        Path passwordFile = folder.passwordFile("admin");
        if (json) {
            terminal.print(JsonMapper.shared()
                    .createObjectNode()
                    .put("status", "up")
                    .put("dashboard", dashboard)
                    .put("username", "admin")
                    .put("passwordFile", passwordFile.toString()));
            return;
        }
        """
        Dashboard  %s
        Username   admin
        Password   in %s

        Next:
          %3$s shell      then: task launch shop-full
          %3$s down
        """.formatted(dashboard, passwordFile, terminal.command()).lines().forEach(terminal::print);
    }
}
