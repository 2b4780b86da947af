package dev.landfall.engine.run;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.engine.source.Sources;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.Run;
import org.jspecify.annotations.Nullable;

/** A run's connections and its hold on the ledger, which can be cut and made again. */
final class RunConnections {
    private final Options options;
    private volatile @Nullable SourceAndTarget ends;
    private volatile @Nullable Run run;
    private volatile @Nullable Long runId;
    private @Nullable String server;
    private boolean reached;
    private boolean wasCut;

    RunConnections(Options options) {
        this.options = options;
    }

    /** The source and the target, connected if they were not. */
    SourceAndTarget ends() {
        SourceAndTarget open = ends;
        if (open == null) {
            open = SourceAndTarget.open(options);
            ends = open;
            String identity = open.source().identity();
            if (server != null && !server.equals(identity)) {
                cut();
                throw LandfallException.failed("The source's address now leads to another server.");
            }
            server = identity;
            // Files and APIs are first asked while the tables are chosen.
            reached |= !Sources.can(options, Feature.OWN_POSITION);
        }
        return open;
    }

    /** The run, started or taken up again if need be. */
    Run run() {
        Run held = run;
        if (held == null) {
            Ledger ledger = ends().target().ledger();
            Long id = runId;
            held = id == null
                    ? ledger.startRun(EndpointOptions.SOURCE.resolve(options).recorded())
                    : ledger.continueRun(id);
            run = held;
            runId = held.id();
            if (id == null && options.isOn(CursorOptions.FOLLOW)) {
                beat(null);
            }
        }
        return held;
    }

    /** Gives the run's heartbeat, on a connection of its own while the link is cut. Any thread may call this. */
    void beat(@Nullable String trouble) {
        boolean limitsRejects = options.has(SyncOptions.MAX_REJECTS);
        Run held = run;
        Long id = runId;
        if (held != null) {
            held.beat(limitsRejects, trouble);
        } else if (id != null) {
            try (ManagedTarget target = ManagedTarget.open(options, 1)) {
                target.ledger().monitoring().beat(id, limitsRejects, trouble);
            }
        }
    }

    /** Whether both ends have answered, after which a failure to reach one is an outage and no slip in its address. */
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
        SourceAndTarget open = ends;
        if (open != null) {
            open.close();
        }
    }

    boolean wasCut() {
        return wasCut;
    }

    void cut() {
        wasCut = true;
        Run held = run;
        run = null;
        if (held != null) {
            held.close();
        }
        interrupt();
        ends = null;
    }
}
