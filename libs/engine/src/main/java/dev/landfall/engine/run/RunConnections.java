package dev.landfall.engine.run;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.engine.source.Sources;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.Run;
import org.jspecify.annotations.Nullable;

/**
 * Holds a run's connections and its lock in the ledger. They can be closed, and are opened again when they are next
 * needed.
 */
final class RunConnections {
    private final Options options;
    private volatile @Nullable SourceAndTarget opened;
    private volatile @Nullable Run run;
    private volatile @Nullable Long runId;
    private @Nullable String server;
    private boolean reached;
    private boolean hasDisconnected;

    RunConnections(Options options) {
        this.options = options;
    }

    /** Returns the source and the target, and connects to them if need be. */
    SourceAndTarget opened() {
        SourceAndTarget open = opened;
        if (open == null) {
            open = SourceAndTarget.open(options);
            opened = open;
            String identity = open.source().identity();
            if (server != null && !server.equals(identity)) {
                disconnect();
                throw LandfallException.failed("The source's address now leads to another server.");
            }
            server = identity;
            // Opening files or an API asks nothing of them. They are first reached when the tables are chosen.
            reached |= !Sources.can(options, Feature.OWN_POSITION);
        }
        return open;
    }

    /** Returns the ledger's run. It is started at the first call, and continued after a reconnection. */
    Run run() {
        Run held = run;
        if (held == null) {
            Ledger ledger = opened().target().ledger();
            Long id = runId;
            held = id == null
                    ? ledger.startRun(EndpointOptions.SOURCE.resolve(options).recorded())
                    : ledger.continueRun(id);
            run = held;
            runId = held.id();
            if (id == null && options.isOn(CursorOptions.FOLLOW)) {
                heartbeat(null);
            }
        }
        return held;
    }

    /**
     * Records the run's heartbeat. While the run is disconnected, this uses a connection of its own. Any thread may
     * call this.
     */
    void heartbeat(@Nullable String problem) {
        boolean limitsRejects = options.has(RunOptions.MAX_REJECTS);
        Run held = run;
        Long id = runId;
        if (held != null) {
            held.heartbeat(limitsRejects, problem);
        } else if (id != null) {
            try (ManagedTarget target = ManagedTarget.open(options, 1)) {
                target.ledger().monitoring().heartbeat(id, limitsRejects, problem);
            }
        }
    }

    /**
     * Whether the source and the target have both answered. After that, a failure to reach one is an outage, and not a
     * wrong address.
     */
    boolean hasReachedBoth() {
        return reached || runId != null;
    }

    boolean isUp() {
        return run != null;
    }

    @Nullable
    Long runId() {
        return runId;
    }

    /** Breaks whatever the connections are doing. Any thread may call this. */
    void interrupt() {
        SourceAndTarget open = opened;
        if (open != null) {
            open.close();
        }
    }

    boolean hasDisconnected() {
        return hasDisconnected;
    }

    void disconnect() {
        hasDisconnected = true;
        Run held = run;
        run = null;
        if (held != null) {
            held.close();
        }
        interrupt();
        opened = null;
    }
}
