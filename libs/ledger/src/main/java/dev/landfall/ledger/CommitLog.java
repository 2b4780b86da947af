package dev.landfall.ledger;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.Committable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The ledger entries of a two-phase commit, for a ledger that is apart from its target.
 *
 * <p>The engine records each staged split with {@link #split}. It then calls {@link #intend}, commits in the target,
 * and calls {@link #committed}, or {@link #withdraw} if the target refused. After a crash, {@link #pending} lists the
 * commits to finish. Each write fails unless the run still holds the table. Implementations are thread-safe.
 */
public interface CommitLog {
    /**
     * A table's latest commit.
     *
     * @param schema the columns that the table has had since the commit
     * @param growing whether the table's job adds rows to it, rather than replacing them each time
     * @param rows how many rows all commits to the table have written or rejected
     */
    record LastCommit(CommitId id, TableSchema schema, boolean growing, long rows) {}

    SplitLog split(Load load, int split);

    /** Returns what the writers of a load prepared, in the order of their splits. */
    List<Committable> committables(CommitId id);

    /**
     * Records that a commit is about to be made, or fails if {@link #committed} would fail. From then on the load
     * cannot be given up, and its table accepts no other load, until the commit is recorded as committed or withdrawn.
     */
    void intend(long runId, CommitIntent intent);

    /** Returns the commits whose outcome is not recorded. */
    List<CommitIntent> pending();

    /** Records that the target has made a commit, and with it the table's model, its position and its stream's offsets. */
    void committed(long runId, CommitIntent intent, RowCounts counts, TableSchema schema);

    /**
     * Records a load that had nothing for the target, and so needed no commit there. Its position and offsets are still
     * stored.
     */
    void committedNothing(long runId, CommitIntent intent);

    /** Records the columns that a table has after a change that was made apart from a load, or that it has been dropped. */
    void altered(long runId, TablePath table, @Nullable TableSchema schema);

    /** Records that the target has refused a commit, and changed nothing. */
    void withdraw(long runId, CommitId id);

    Optional<LastCommit> last(TablePath table);

    RowDigests rowDigests();
}
