package dev.landfall.cdc.flow;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a database's change log. MySQL and PostgreSQL each implement it, and one thread uses it.
 *
 * <p>{@link Capture} calls {@link #check}, and {@link #begin} if the job needs a new position. A {@link CaptureSession}
 * then calls {@link #open}, and {@link #read} in a loop. The log decodes each event and applies it to the
 * {@link Tables}. For each commit the session calls {@link #flush} and {@link #position}, commits, and then calls
 * {@link #acknowledge}.
 *
 * <p>Any failure ends the connection. The next connection starts from the last checkpoint.
 */
public interface SourceLog<S extends LogSchema> extends AutoCloseable {
    /** Thrown when the log no longer reaches back to the position, so that changes may have been missed. */
    final class Gap extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Gap(String message) {
            super(message);
        }
    }

    /**
     * A table as it is now, with all that is needed to copy it.
     *
     * @param sameColumns the present name of each column of the table's earlier log schema that is still there
     * @param reached tells whether the log has been read up to the position at which the copy must start
     * @param part whether the splits have only the rows that the target {@link LogSchema#lacksRows lacks}
     */
    record CopyPlan<S>(
            S logSchema,
            Map<String, String> sameColumns,
            Function<SplitHints, SplitPlan> splitter,
            Function<Split, SplitReader> reader,
            BooleanSupplier reached,
            Runnable release,
            boolean part) {
        public CopyPlan(
                S logSchema,
                Map<String, String> sameColumns,
                Function<SplitHints, SplitPlan> splitter,
                Function<Split, SplitReader> reader,
                BooleanSupplier reached,
                Runnable release) {
            this(logSchema, sameColumns, splitter, reader, reached, release, false);
        }
    }

    Class<S> logSchemaType();

    /** Returns the same database as an ordinary source, for listing its tables. */
    Source source();

    /**
     * Fails if the server or the login is not set up for capture. The message gives the statements that set them up.
     */
    void check(Consumer<String> notices);

    /**
     * Returns a position at which to begin. It is committed before {@link #open} creates anything on the source under
     * the names that it contains.
     *
     * @param typed the position that the user gave, or null for the present
     * @param earlier the position that the new one replaces
     */
    String begin(@Nullable String typed, @Nullable String earlier);

    /** Waits a few seconds at most for whatever {@link #open} would wait for, and describes it if it is still there. */
    default Optional<String> obstacle(String position) {
        return Optional.empty();
    }

    void open(String position, Tables<S> tables);

    /** Handles the next event, and returns whether one came in time. */
    boolean read(Duration wait) throws InterruptedException;

    boolean betweenTransactions();

    /** Returns a test of whether the log has been read up to the moment of this call. */
    BooleanSupplier now();

    /**
     * Looks in the catalog for changes that the log does not show, and returns the action that applies them. The caller
     * runs the action once the log has been read up to a later {@link #now}.
     */
    Runnable checkCatalog();

    /**
     * Describes a table and prepares its copy. Returns nothing if the caller should try again later.
     *
     * @throws LandfallException {@code USAGE} if the table cannot be captured as it is
     */
    Optional<CopyPlan<S>> planCopy(CapturedTable<S> table);

    /** Returns the log schema of a table whose changes are followed from a past position, with no copy. */
    S adopt(TablePath table);

    /**
     * Reads the rows with these images' keys as they are now. This is called only for a log that leaves out values.
     *
     * @param inTarget whether the target has some version of each row
     */
    default void reread(CapturedTable<S> table, List<RowImage> keys, boolean inTarget, Consumer<RowBatch> each) {
        throw new UnsupportedOperationException("This log has whole rows");
    }

    /** Passes to the tables any changes that the log has deferred. It is called before each commit. */
    default void flush() {}

    /** Returns the position up to which the log has been read, once it is safe to commit. */
    String position();

    /** Tells the log that the last {@link #position} has been committed. */
    default void acknowledge() {}

    /** Returns how many bytes of log the source retains only for this job. */
    default OptionalLong retained() {
        return OptionalLong.empty();
    }

    @Override
    void close();
}
