package dev.landfall.engine.relay;

import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.engine.follow.OpenTransaction;
import dev.landfall.engine.plan.OwnTables;
import dev.landfall.engine.sink.CheckpointedSink;
import dev.landfall.engine.sink.TransactionBuffer;
import dev.landfall.ledger.Offsets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Commits rows to the target and checkpoints to its ledger. More rows can be sent while a commit is under way. */
final class LedgerCollector implements Collector, AutoCloseable {

    private final Options options;
    private final CheckpointedSink sink;
    private final Object committing = new Object();

    private TransactionBuffer sent = new TransactionBuffer();
    private final OpenTransaction open = new OpenTransaction(System::nanoTime);
    private volatile @Nullable RuntimeException loss;

    LedgerCollector(Options options, CheckpointedSink sink) {
        this.options = options;
        this.sink = sink;
    }

    @Override
    public Optional<String> checkpoint(String name) {
        return guarded(() -> sink.checkpoint(name));
    }

    @Override
    public boolean hasCommittedAll(SourceName table) {
        return guarded(() -> sink.hasCommittedAll(table));
    }

    @Override
    public List<SourceName> findIncomplete(Set<SourceName> tables) {
        return guarded(() -> sink.findIncomplete(tables));
    }

    @Override
    public List<SourceTable> withoutOwnTables(Source source, List<SourceTable> tables) {
        return new OwnTables(options, source).withoutLoaded(tables);
    }

    @Override
    public void send(ChangeBatch changeBatch) {
        if (guarded(() -> add(changeBatch))) {
            commit(null);
        }
    }

    /** Buffers a batch, and returns whether the transaction has been open too long. */
    private synchronized boolean add(ChangeBatch changeBatch) {
        sent.add(changeBatch);
        open.add(changeBatch);
        return open.isOverdue();
    }

    @Override
    public void commit(String name, String checkpoint) {
        commit(new Offsets.Checkpoint(name, checkpoint));
    }

    private void commit(Offsets.@Nullable Checkpoint checkpoint) {
        synchronized (committing) {
            guarded(() -> {
                try (TransactionBuffer rows = takeSent()) {
                    sink.commit(rows, checkpoint);
                    return rows;
                }
            });
        }
    }

    @Override
    public void abort() {
        takeSent().close();
    }

    private synchronized TransactionBuffer takeSent() {
        TransactionBuffer taken = sent;
        sent = new TransactionBuffer();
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

    /** After this every call fails, so a thread that the change source has left running can write nothing more. */
    @Override
    public void close() {
        synchronized (committing) {
            loss = LandfallException.failed("The collector is closed.");
            abort();
        }
    }
}
