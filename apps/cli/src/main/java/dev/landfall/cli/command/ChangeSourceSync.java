package dev.landfall.cli.command;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.util.StopSignal;
import dev.landfall.engine.alert.Webhook;
import dev.landfall.engine.metrics.FollowMetrics;
import dev.landfall.engine.metrics.MetricsServer;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.engine.relay.Relay;
import dev.landfall.engine.report.SyncReport;

/** {@code landfall sync} of a source without end. */
final class ChangeSourceSync {
    private ChangeSourceSync() {}

    /** The typed options are for the commands that the summary suggests; the others name the real target. */
    static int run(ChangeSourceJob job, Options typed, Options options, Terminal terminal) {
        FollowMetrics metrics = new FollowMetrics();
        Relay relay = new Relay(options, job, terminal::tell, Webhook.of(typed, terminal::tell)::troubled, metrics);
        SyncReport report;
        try (StopSignal signal = new StopSignal(relay::stop);
                MetricsServer server = options.get(SyncOptions.METRICS_PORT)
                        .map(address -> new MetricsServer(address, metrics))
                        .orElse(null)) {
            report = relay.run();
        }
        return OneSync.conclude(report, typed, options, terminal);
    }
}
