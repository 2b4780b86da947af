package dev.landfall.ledger;

import dev.landfall.connector.source.Split;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.connector.target.SplitWriter;
import dev.landfall.connector.target.TableLoad;
import dev.landfall.connector.target.Target;

/**
 * A target whose database holds the ledger. Its two phases are ordinary transactions that also write the ledger's entries,
 * so the rows and the record of them can never disagree.
 */
public interface TransactionalTarget extends Target {
    Ledger ledger();

    @Override
    LedgerLoad newLoad(LoadSpec spec);

    /** A load whose commit also records itself in the ledger. */
    interface LedgerLoad extends TableLoad {
        /** Names the ledger's entry for this load. The engine calls this before it begins, resumes or joins the load. */
        void recordAs(Load load);

        @Override
        LedgerWriter writer(CommitId id, Split split);
    }

    /** A writer whose transaction also takes the split's rejects and its checkpoint. */
    interface LedgerWriter extends SplitWriter, SplitLog {
        @Override
        void close();
    }
}
