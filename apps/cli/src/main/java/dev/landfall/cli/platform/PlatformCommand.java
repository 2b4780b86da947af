package dev.landfall.cli.platform;

import dev.landfall.cli.command.Command;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.connection.Home;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;

/** A command that works on the platform in Landfall's home. */
abstract class PlatformCommand implements Command {
    abstract int run(Path home, Options options, Terminal terminal) throws IOException, InterruptedException;

    @Override
    public final int run(Options options, Terminal terminal) {
        try {
            return run(Home.path(), options, terminal);
        } catch (IOException e) {
            // A file system exception's message is often just the path.
            String cause = e instanceof FileSystemException || e.getMessage() == null ? e.toString() : e.getMessage();
            throw new LandfallException(LandfallException.Kind.FAILED, name() + " failed: " + cause, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw LandfallException.failed(name() + " was interrupted.");
        }
    }
}
