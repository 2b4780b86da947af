package dev.landfall.connector.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The selected rows of one table, ready to be split and read. It must be thread-safe.
 *
 * <p>Only {@link #schema} and {@link #open} are required. Each of the other methods says which {@link
 * SourceCapabilities.Feature} it belongs to.
 */
public interface Scan {
    /** How the rows of a scan relate to those that were loaded before. */
    enum Scope {
        /** There is nothing to load, and the schema has no columns. */
        NOTHING,
        /**
         * The rows are new, or newer than the loaded rows with the same keys. If two of them have the same key, the one
         * that comes later, by split and then by row, wins.
         */
        ADDED,
        /** The rows are all that the table has. */
        WHOLE
    }

    /** A scan that has found nothing new. It may still move the position. */
    static Scan nothing(TablePath table, String position, List<String> notes) {
        return new EmptyScan(new TableSchema(table, List.of(), List.of(), null), position, notes);
    }

    /** The columns and the key of the rows that will be read. */
    TableSchema schema();

    /** Starts reading a split. A split of a resumable plan may have been made by another process. */
    SplitReader open(Split split);

    /** Sentences for the run's summary, with anything that the user should know about this scan. */
    default List<String> notes() {
        return List.of();
    }

    /**
     * Divides the rows so that each is in exactly one split, for {@code PARALLEL_SPLITS}. There is at least one split,
     * unless the scope is {@link Scope#NOTHING}. Under {@code OWN_POSITION} the plan must estimate zero rows exactly
     * when there are none.
     */
    default SplitPlan split(SplitHints hints) {
        return new SplitPlan(List.of(new Split(1, "", "all rows")), false, 0);
    }

    /**
     * Tells whether the splits of an earlier plan would now all be read as of one moment, for {@code RESUMABLE_SPLITS}.
     *
     * @param apart whether they would be read in different processes
     */
    default boolean canResume(boolean apart) {
        return true;
    }

    /**
     * Narrows this scan to the rows that may be new or changed, for {@code CURSOR}. The narrowed scan has a {@link
     * #position}. Successive scans must overlap rather than leave a gap, so a row can come twice, and a row whose
     * cursor is NULL comes every time.
     */
    default Scan since(Cursor cursor) {
        throw LandfallException.usage(schema().path() + " is read whole, so it can have no --cursor.");
    }

    /**
     * Where the next scan starts once every row of this one has been committed, for {@code CURSOR} and {@code
     * OWN_POSITION}. The source chooses the format. The ledger stores the text, so it must hold no secret. A cursor's
     * position is valid only if no split of the source's current snapshot was opened before {@link #since} was called.
     */
    default String position() {
        throw new UnsupportedOperationException("The scan of " + schema().path() + " has no position");
    }

    /**
     * Where a scan that {@link #since} has narrowed begins, and where the next will. Without this, all of a scan's rows are
     * remembered for a target that can only append. A source that can discard its position must say here when it does.
     */
    default CursorRange range() {
        return CursorRange.UNORDERED;
    }

    /**
     * Deletes from the source the rows that this {@link Cursor#ordered ordered} scan has certainly seen, and returns
     * their number. The engine calls it for {@code --purge-changes}, after the rows have been committed.
     */
    default long purge() {
        throw LandfallException.usage("This source is only ever read, so " + schema().path() + " cannot be purged.");
    }

    /** How these rows relate to those that were loaded before. The engine asks only under {@code OWN_POSITION}. */
    default Scope scope() {
        return Scope.WHOLE;
    }

    /**
     * The files whose earlier rows are replaced by this scan's, as {@link ControlColumns#SOURCE_FILE} names them, for
     * {@code OWN_POSITION}.
     */
    default List<String> superseded() {
        return List.of();
    }

    /**
     * The same records, read for a target table that already has these types in some of the inferred columns, for
     * {@code OWN_POSITION}. A value that does not fit its type makes a reject, and has no effect on how the other
     * values are read.
     */
    default Scan withTargetTypes(Map<String, TargetType> types) {
        return this;
    }

    /**
     * What another process needs to open this scan's splits, for {@code REMOTE_WORKERS}. This fixes the snapshot, as
     * opening a split does.
     */
    default ScanState exportState() {
        throw LandfallException.usage(schema().path() + " can be read only by the process that plans it.");
    }

    /** Rebuilds the scan that another process has handed over. It is called on a fresh scan of the same selection. */
    default Scan importState(ScanState state) {
        throw new UnsupportedOperationException(schema().path() + " cannot have been handed over");
    }

    /** A few of the rows, for a preview. */
    default RowBatch sample(int rows) {
        RowBatchBuilder some = new RowBatchBuilder(schema());
        try (SplitReader reader =
                open(split(new SplitHints(1, 1, null)).splits().get(0))) {
            RowBatch batch = reader.next();
            if (batch != null) {
                IntStream.range(0, Math.min(rows, batch.size())).forEach(row -> some.addRow(batch, row));
                batch.rejects().stream().limit(rows).forEach(some::rejectRow);
            }
        }
        return some.build();
    }
}
