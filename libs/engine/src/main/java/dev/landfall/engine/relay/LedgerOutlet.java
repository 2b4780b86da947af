package dev.landfall.engine.relay;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Receipt;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.engine.feed.OpenTransaction;
import dev.landfall.engine.feed.Outlet;
import dev.landfall.engine.land.FeedLanding;
import dev.landfall.engine.land.Uncommitted;
import dev.landfall.engine.message.Arrival;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Commits rows and checkpoints to the target itself. Rows can be sent while the commit before them is under way. */
final class LedgerOutlet implements Outlet, AutoCloseable {

    private final FeedLanding landing;
    private final Object committing = new Object();

    private Uncommitted sent = new Uncommitted();
    private final OpenTransaction open = new OpenTransaction(System::nanoTime);
    private volatile @Nullable RuntimeException loss;

    LedgerOutlet(FeedLanding landing) {
        this.landing = landing;
    }

    @Override
    public Optional<String> checkpoint(String name) {
        return guarded(() -> landing.checkpoint(name));
    }

    @Override
    public boolean hasLandedAll(SourceName table) {
        return guarded(() -> landing.hasLandedAll(table));
    }

    @Override
    public List<SourceName> findIncomplete(Set<SourceName> tables) {
        return guarded(() -> landing.findIncomplete(tables));
    }

    @Override
    public void send(Arrival arrival) {
        if (guarded(() -> add(arrival))) {
            commit(null);
        }
    }

    /** Tells whether the commit is overdue. */
    private synchronized boolean add(Arrival arrival) {
        sent.add(arrival);
        open.add(arrival);
        return open.isOverdue();
    }

    @Override
    public void commit(String name, String checkpoint) {
        commit(new Receipt.Checkpoint(name, checkpoint));
    }

    private void commit(Receipt.@Nullable Checkpoint checkpoint) {
        synchronized (committing) {
            guarded(() -> {
                try (Uncommitted rows = takeSent()) {
                    landing.commit(rows, checkpoint);
                    return rows;
                }
            });
        }
    }

    @Override
    public void abort() {
        takeSent().close();
    }

    private synchronized Uncommitted takeSent() {
        Uncommitted taken = sent;
        sent = new Uncommitted();
        open.end();
        return taken;
    }

    private <T> T guarded(Supplier<T> work) {
        RuntimeException failure = loss;
        if (failure == null) {
            try {
                return work.get();
            } catch (RuntimeException e) {
                failure = e;
                loss = e;
            }
        }
        throw new Lost(failure);
    }

    /** A thread that the feed has left behind writes nothing more. */
    @Override
    public void close() {
        synchronized (committing) {
            loss = LandfallException.failed("The outlet is closed.");
            abort();
        }
    }
}
