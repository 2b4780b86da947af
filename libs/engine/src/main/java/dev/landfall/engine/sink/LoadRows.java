package dev.landfall.engine.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.Filtered;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.engine.overlap.Overlap;
import dev.landfall.engine.overlap.OverlapFilter;
import dev.landfall.engine.plan.ChangeLogRows;
import dev.landfall.engine.plan.SinkPlanner;
import dev.landfall.engine.write.BatchWriter;
import dev.landfall.ledger.TableRecord;
import org.jspecify.annotations.Nullable;

/**
 * Makes the rows of one load from its messages, in the columns of their {@linkplain SinkPlanner#loadHeader load header}.
 * For a target that can only append, it leaves out the rows that have landed before, and turns changes into a log.
 */
final class LoadRows implements AutoCloseable {
    private final TableSchema schema;
    private final boolean takeOver;
    private final boolean filtersOverlap;
    private final @Nullable OverlapFilter filter;
    private final @Nullable ChangeLogRows log;

    /** The range of the latest message that was not a piece of a whole scan. */
    private @Nullable CursorRange part;

    /**
     * @param header that of the first message, as it was sent
     * @param takeOver whether the user has said that rows are to be appended even if they may have landed before
     */
    LoadRows(SinkSession session, BatchHeader header, SinkPlanner.Plan plan, boolean takeOver) {
        SinkPlanner planner = session.planner();
        TablePath table = plan.table().staged().path();
        this.schema = planner.loadHeader(header).schema();
        this.takeOver = takeOver;
        this.filtersOverlap = planner.filtersOverlap(header);
        this.log = planner.appendsOnly() && ChangeLogRows.areChanges(header)
                ? new ChangeLogRows(schema, session.target().rowsCommitted(table))
                : null;
        CaptureEvent captured = header.captured();
        if (filtersOverlap) {
            this.filter = filter(session, plan, schema, header, goesOn(session, plan));
        } else if (log != null && captured != null && captured.step() == CaptureEvent.Step.RESUMED_COPY) {
            // The splits that were under way when the copy was broken off have been sent twice.
            this.filter = filter(session, plan, header.schema(), header, false);
            filter.beginPart(CursorRange.UNORDERED);
        } else {
            this.filter = null;
        }
    }

    private static boolean goesOn(SinkSession session, SinkPlanner.Plan plan) {
        TablePath table = plan.table().staged().path();
        TableRecord.Published last = session.target().ledger().table(table).published();
        return last != null
                && last.owner().fingerprint().equals(plan.sync().job().fingerprint())
                && session.target().exists(table);
    }

    private static OverlapFilter filter(
            SinkSession session, SinkPlanner.Plan plan, TableSchema rows, BatchHeader header, boolean continues) {
        return new Overlap(
                        session.target().rowDigests(),
                        plan.table().staged().path(),
                        new Overlap.Rows(rows, plan.mapping().usedColumns(), header.cursor()),
                        continues,
                        "Start the sink once with %s to have these rows appended, or give them up with 'landfall parked discard'."
                                .formatted(SyncOptions.TAKE_OVER))
                .filter(BatchWriter.ONLY_SPLIT);
    }

    RowBatch of(ChangeBatch message) {
        RowBatch rows = message.rows();
        if (log != null) {
            return log.of(
                    filter == null
                            ? message
                            : new ChangeBatch(message.header(), message.piece(), filter.newRows(rows)));
        } else if (filter == null) {
            return rows;
        }
        CursorRange range = requireNonNullElse(message.header().range(), CursorRange.UNORDERED);
        if (message.piece() == ChangeBatch.Piece.FIRST) {
            // A scan that begins at the first row only because the source has gained a column is never appended whole.
            filter.beginScan(range.chosenIf(
                    range.chosen() || (takeOver && (range.restarted() || range.start() != CursorRange.FIRST))));
            part = null;
        } else if (message.piece() == ChangeBatch.Piece.WHOLE && rows.size() > 0 && !range.equals(part)) {
            filter.beginPart(range);
            part = range;
        }
        return filter.newRows(withoutDeletes(rows));
    }

    /** A poll sends each row that its filter has dropped as a delete, with a mark after the other columns. */
    private RowBatch withoutDeletes(RowBatch rows) {
        int mark = schema.columns().size();
        if (rows.schema().columns().size() == mark) {
            return rows;
        }
        RowBatchBuilder out = new RowBatchBuilder(schema);
        int deletes = 0;
        for (RowCursor row = rows.cursor(); row.next(); ) {
            if (row.getBoolean(mark)) {
                deletes++;
            } else {
                out.beginRow();
                out.putValues(row, 0, mark);
                out.endRow();
            }
        }
        rows.rejects().forEach(out::rejectRow);
        return out.build()
                .withCounts(rows.zeroDates(), new Filtered(rows.filtered().dropped() + deletes, 0));
    }

    /** Follows the last message. */
    void finish(BatchWriter writer) {
        if (filtersOverlap) {
            writer.remember(requireNonNull(filter));
        }
    }

    @Override
    public void close() {
        if (filter != null) {
            filter.close();
        }
    }
}
