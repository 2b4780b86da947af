package dev.landfall.cli.platform;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.embedded.EmbeddedWarehouse;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** {@code landfall down}. */
public final class DownCommand extends PlatformCommand {
    @Override
    public String name() {
        return "down";
    }

    @Override
    public String description() {
        return "Stop what up started, with its running tasks and streams. The next up brings the streams back.";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(SyncOptions.JSON);
    }

    @Override
    @SuppressWarnings("try")
    int run(Path home, Options options, Terminal terminal) throws IOException {
        int stopped = 0;
        if (PlatformFolder.existsIn(home)) {
            PlatformFolder folder = PlatformFolder.in(home);
            try (FileChannel lock = folder.lock()) {
                stopped = new Servers(folder, terminal).stop();
                EmbeddedWarehouse.release(folder.home());
            }
        }
        if (options.isOn(SyncOptions.JSON)) {
            terminal.print(JsonMapper.shared().createObjectNode().put("status", "down"));
        } else {
            terminal.print(stopped == 0 ? "The platform was not running." : "The platform is down.");
        }
        return 0;
    }
}
