package dev.landfall.engine.target;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.connector.target.TableLoad;
import dev.landfall.ledger.CommitIntent;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.Load;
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

    /** Fails if the table has had commits that the ledger does not know, and the load would add to their rows. */
    void checkLedgerIsCurrent(LoadSpec spec);

    /** The columns that a table had after its last commit, where the ledger keeps them. */
    Optional<TableSchema> committedSchema(TablePath table);

    @Override
    void close();
}
