package dev.landfall.engine.target;

import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.connector.target.TableLoad;
import dev.landfall.ledger.CommitIntent;
import dev.landfall.ledger.CommitLog;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.RowDigests;
import dev.landfall.ledger.Run;
import java.util.List;
import java.util.Optional;

/** How a target's commits and the ledger's record of them are kept in agreement through a crash. Thread-safe. */
sealed interface CommitProtocol extends AutoCloseable permits SingleTransactionCommit, TwoPhaseCommit {
    /** One load under a protocol. */
    interface Participant {
        TableLoad load();

        /** Comes before the load begins, resumes or is joined. */
        default void recordAs(Load entry) {}

        StagedSplit openSplit(Load entry, Split split);

        /** Commits in the target, and records that in the ledger. */
        CommitResult commit(long runId, CommitIntent intent);
    }

    Ledger ledger();

    Participant newLoad(LoadSpec spec);

    /** The commits that were begun, and whose outcome the ledger does not have. */
    List<CommitIntent> pending();

    /** Finishes one of those, for a run that has claimed its table. */
    void recover(Run run, CommitIntent intent);

    /** Fails if the table has had commits that the ledger does not know. */
    void checkLedgerIsCurrent(TablePath table);

    /** A table's last commit, where the ledger keeps that. */
    Optional<CommitLog.LastCommit> lastCommit(TablePath table);

    RowDigests rowDigests();

    /** Makes a change to a table that the run has claimed, unless the ledger runs its statements as it records them. */
    void apply(Run run, TablePath table, SchemaChange change);

    @Override
    void close();
}
