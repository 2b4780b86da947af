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
 * One connection to a database's change log, for one thread. After {@link #check} and {@link #open} it is read event by
 * event, and tells the {@link Tables} what each means. Any failure ends it; the next one starts from the checkpoint.
 */
public interface SourceLog<S extends LogSchema> extends AutoCloseable {
    /** The log no longer goes back to the position. */
    final class Gap extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Gap(String message) {
            super(message);
        }
    }

    /**
     * A table as it is now, ready to be copied.
     *
     * @param sameColumns for each column of the table's earlier shape that is still there, its name now
     * @param reached whether the log has been read just as far as the copy must start
     * @param part whether the splits have only the rows that the target {@link LogSchema#lacksRows lacks}
     */
    record Look<S>(
            S shape,
            Map<String, String> sameColumns,
            Function<SplitHints, SplitPlan> splitter,
            Function<Split, SplitReader> reader,
            BooleanSupplier reached,
            Runnable release,
            boolean part) {
        public Look(
                S shape,
                Map<String, String> sameColumns,
                Function<SplitHints, SplitPlan> splitter,
                Function<Split, SplitReader> reader,
                BooleanSupplier reached,
                Runnable release) {
            this(shape, sameColumns, splitter, reader, reached, release, false);
        }
    }

    Class<S> shapeType();

    /** For the catalog. */
    Source source();

    /** Refuses a server or a login that will not do, with the statements that mend it. */
    void check(Consumer<String> notices);

    /**
     * A position to begin at. It is committed before {@link #open} makes anything on the source under its names.
     *
     * @param typed where to begin, or null for now
     * @param earlier the position that it takes the place of
     */
    String begin(@Nullable String typed, @Nullable String earlier);

    /** Waits a few seconds at most for whatever {@link #open} would wait for, and tells what that still is. */
    default Optional<String> obstacle(String position) {
        return Optional.empty();
    }

    void open(String position, Tables<S> tables);

    /** Handles the next event, and tells whether one came in time. */
    boolean read(Duration wait) throws InterruptedException;

    boolean betweenTransactions();

    /** Tells whether the log has been read up to the moment of this call. */
    BooleanSupplier now();

    /** Looks for what the log does not tell. The result is run once the log has been read up to a later {@link #now}. */
    Runnable survey();

    /**
     * Describes a table, or gives nothing if it is to be tried again later.
     *
     * @throws LandfallException {@code USAGE} if it cannot be captured as it is
     */
    Optional<Look<S>> look(CapturedTable<S> table);

    /** A table's shape for changes that start in the past, with no copy. */
    S adopt(TablePath table);

    /**
     * Reads the rows with these images' keys as they are now. Only a log that leaves out values is asked.
     *
     * @param landed whether the target has some version of each
     */
    default void reread(CapturedTable<S> table, List<RowImage> keys, boolean landed, Consumer<RowBatch> each) {
        throw new UnsupportedOperationException("This log has whole rows");
    }

    /** Tells the tables whatever it has put off. It is called ahead of each commit. */
    default void flush() {}

    /** Where reading stands, once it is safe to commit. */
    String position();

    /** The last {@link #position} has been committed. */
    default void acknowledge() {}

    /** How many bytes of its log the source keeps for this job alone. */
    default OptionalLong retained() {
        return OptionalLong.empty();
    }

    @Override
    void close();
}
