package dev.landfall.cli.command;

import dev.landfall.cli.output.ProgressDisplay;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.util.StopSignal;
import dev.landfall.engine.export.Export;
import dev.landfall.engine.report.SyncReport;

/** {@code landfall sync} into files. */
final class ExportSync {
    private ExportSync() {}

    static int run(Options options, Terminal terminal) {
        if (options.isOn(SyncOptions.DRY_RUN)) {
            return OneSync.show(new Export(options, terminal::tell).preview(), options, terminal);
        }
        SyncReport report;
        try (ProgressDisplay progress = new ProgressDisplay(terminal)) {
            Export export = new Export(options, progress::notice);
            progress.follow(export::progress);
            try (StopSignal signal = new StopSignal(() -> export.stop("The run was stopped."))) {
                report = export.run();
            }
        }
        return OneSync.conclude(report, options, options, terminal);
    }
}
