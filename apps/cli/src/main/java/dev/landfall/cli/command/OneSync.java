package dev.landfall.cli.command;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.option.Options;

/** Runs a sync whose options have been read already. */
final class OneSync {
    private OneSync() {}

    static int run(Options typed, Terminal terminal) {
        return JobSyncs.run(typed, terminal);
    }
}
