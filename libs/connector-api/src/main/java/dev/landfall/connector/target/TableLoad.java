package dev.landfall.connector.target;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Split;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One load of one table, which commits in two phases.
 *
 * <ol>
 *   <li>The engine calls {@link #begin}, and then {@link #writer} for each split, from any number of threads. Each writer
 *       stages its rows where readers do not see them, and returns a {@link Committable}, which the ledger stores.
 *   <li>When all splits are staged, the engine records in the ledger that it is about to commit, and calls {@link #commit}.
 * </ol>
 *
 * <p>If the process dies in the first phase, the next run either resumes the load or calls {@link Target#abort}. If it
 * dies in the second, nobody knows how far the commit got. The next run then makes a new {@code TableLoad} from the
 * stored {@link LoadSpec}, asks {@link #isCommitted}, and if the answer is no calls {@link #commit} again, with no call
 * of {@link #begin}. That is why a commit must be idempotent.
 */
public interface TableLoad {
    /** How the engine may divide a load's rows. */
    enum Splitting {
        ANY,
        /** The splits, one after another, must have the rows in the source's order. */
        IN_ORDER,
        /** There should be just one split, if the source allows that. */
        NONE
    }

    /** Starts staging a split. An earlier attempt may have staged some of it, and those rows must not be committed. */
    SplitWriter writer(CommitId id, Split split);

    /**
     * Makes the spec's schema changes, and shows the staged rows to readers. Repeating a commit that was cut short must
     * finish it. Repeating one that has finished must change nothing, even after a later commit to the table.
     *
     * <p>An exception means that the outcome is unknown, and the commit is tried again until it ends. To give up a commit
     * that has changed nothing, return {@link Commit#refused}.
     */
    CommitResult commit(Commit commit);

    /** Whether a commit has finished. The engine asks only about the table's latest. */
    boolean isCommitted(CommitId id);

    /** Fails if the load must not be made, as when it would overwrite a user's data. A dry run calls this too. */
    default void check() {}

    default Splitting splitting() {
        return Splitting.ANY;
    }

    /** Takes the place of {@link #writer} in a load that has no other split, so that nothing will have to be joined. */
    default SplitWriter onlyWriter(CommitId id, Split split) {
        return writer(id, split);
    }

    /** Makes an empty place for the rows. It should fail now if they could not be committed, as for want of a privilege. */
    default void begin(CommitId id) {}

    /** Whether the splits that an interrupted run staged are all still there. If not, the load starts over. */
    default boolean canResume(CommitId id, List<Committable> staged) {
        return false;
    }

    /** Takes the place of {@link #begin} for a load that goes on after an interruption. */
    default void resume(CommitId id) {}

    /** Takes the place of {@link #begin} in a worker, which writes splits of a load that another process commits. */
    default void join(CommitId id) {}

    /** The statements that will create or alter the table, if the target has more to show than {@link Target#ddl} gives. */
    default Optional<List<String>> ddl() {
        return Optional.empty();
    }

    /** How many rows a {@link Write.Replace} would remove now, if the target can tell more than {@link Target#countRows} does. */
    default OptionalLong rowsToReplace() {
        return OptionalLong.empty();
    }

    /** The other tables that this table's foreign keys refer to. They are committed first. */
    default List<TablePath> parents() {
        return List.of();
    }

    /** The tables to which this table passes on the rows that it is given. Their rows count as its own. */
    default List<TablePath> routedTo() {
        return List.of();
    }
}
