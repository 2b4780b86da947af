package dev.landfall.cli.command;

import dev.landfall.cli.output.StopSignal;
import dev.landfall.cli.output.Terminal;
import dev.landfall.engine.alert.Webhook;
import dev.landfall.engine.metrics.FollowMetrics;
import dev.landfall.engine.metrics.MetricsServer;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.relay.FeedJob;
import dev.landfall.engine.relay.Relay;
import dev.landfall.engine.report.SyncReport;

/** {@code landfall sync} of a source without end. */
final class FeedSync {
    private FeedSync() {}

    /** The typed options are for the commands that the summary suggests; the others name the real target. */
    static int run(FeedJob job, Options typed, Options options, Terminal terminal) {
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
