package dev.landfall.ledger.detached;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.ledger.DefaultLedger;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Starts and stops the server of the {@link DefaultLedger} for this process. The server starts when a ledger first needs
 * it. It normally stops with its last ledger, but a job that opens its ledger again and again holds it with {@link
 * #keepRunning}.
 */
public final class DefaultLedgerServer {
    /** Keeps the server from stopping until it is closed. Close it once. */
    public interface Hold extends AutoCloseable {
        @Override
        void close();
    }

    private static int holds;

    /** A use of the server that has ended, and is left open for as long as there is a hold. */
    private static DefaultLedger.@Nullable Database kept;

    private DefaultLedgerServer() {}

    /** Keeps the server running once something has started it. A job whose target holds its own ledger starts nothing. */
    public static synchronized Hold keepRunning() {
        holds++;
        return DefaultLedgerServer::endHold;
    }

    private static synchronized void endHold() {
        DefaultLedger.Database last = kept;
        if (--holds == 0 && last != null) {
            kept = null;
            last.close();
        }
    }

    static DefaultLedger find() {
        return ServiceLoader.load(DefaultLedger.class)
                .findFirst()
                .orElseThrow(() -> LandfallException.usage(
                        "This target cannot hold a ledger. Name a PostgreSQL or MySQL database for it with "
                                + EndpointOptions.LEDGER.url() + "."));
    }

    /** Ends one use of the server. */
    static synchronized void release(DefaultLedger.Database used) {
        if (holds > 0 && kept == null) {
            kept = used;
        } else if (!used.equals(kept)) {
            used.close();
        }
    }
}
