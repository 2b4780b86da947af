package dev.landfall.engine.target;

import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.ledger.CommitIntent;
import dev.landfall.ledger.CommitLog;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.RowDigests;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.TransactionalTarget;
import java.util.List;
import java.util.Optional;

/** For a target that holds the ledger. Rows and entries commit in one transaction, so no commit is ever in doubt. */
record SingleTransactionCommit(TransactionalTarget target) implements CommitProtocol {
    @Override
    public Ledger ledger() {
        return target.ledger();
    }

    @Override
    public Participant newLoad(LoadSpec spec) {
        return new Transactional(target.newLoad(spec));
    }

    private record Transactional(TransactionalTarget.LedgerLoad load) implements Participant {
        @Override
        public void recordAs(Load entry) {
            load.recordAs(entry);
        }

        @Override
        public StagedSplit openSplit(Load entry, Split split) {
            TransactionalTarget.LedgerWriter writer = load.writer(entry.commitId(), split);
            return new StagedSplit(writer, writer);
        }

        @Override
        public CommitResult commit(long runId, CommitIntent intent) {
            return load.commit(intent.commit(List.of()));
        }
    }

    @Override
    public List<CommitIntent> pending() {
        return List.of();
    }

    @Override
    public void recover(Run run, CommitIntent intent) {
        throw new IllegalStateException("No commit can be in doubt");
    }

    @Override
    public void checkLedgerIsCurrent(TablePath table) {}

    @Override
    public Optional<CommitLog.LastCommit> lastCommit(TablePath table) {
        return Optional.empty();
    }

    @Override
    public RowDigests rowDigests() {
        throw new IllegalStateException("A target that holds the ledger finds the rows that it has by itself");
    }

    @Override
    public void apply(Run run, TablePath table, SchemaChange change) {}

    @Override
    public void close() {}
}
