package dev.landfall.ledger;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.Committable;
import java.util.List;
import java.util.Optional;

/**
 * The entries of a two-phase commit, in a ledger that is apart from its target. Each write fails unless the run still
 * holds the table. Thread-safe.
 */
public interface CommitLog {
    /** A table's latest commit, and the columns that the table had after it. */
    record LastCommit(CommitId id, TableSchema schema) {}

    SplitLog split(Load load, int split);

    /** What the writers of a load returned, in the order of their splits. */
    List<Committable> committables(CommitId id);

    /**
     * Records that a commit is about to be made, or fails if {@link #committed} would. From then on the load cannot be
     * given up, and its table takes no other, until it is recorded as committed or withdrawn.
     */
    void intend(long runId, CommitIntent intent);

    /** The commits whose outcome is not recorded. */
    List<CommitIntent> pending();

    /** Records that the target has made a commit, and with it the table's model, its position and its stream's offsets. */
    void committed(long runId, CommitIntent intent, RowCounts counts, TableSchema schema);

    /** Records that the target has refused a commit, and changed nothing. */
    void withdraw(long runId, CommitId id);

    Optional<LastCommit> last(TablePath table);
}
