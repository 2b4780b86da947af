package dev.landfall.cdc.flow;

import static java.util.stream.Collectors.toSet;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Turns captured rows and events into messages for the {@link Collector}, and counts the bytes that wait for the next
 * commit.
 */
final class ChangeSender {
    private final Collector collector;
    private final String name;
    private final String origin;
    private final SentRows sentRows;
    private long uncommitted;

    ChangeSender(Collector collector, String name, String origin) {
        this.collector = collector;
        this.name = name;
        this.origin = origin;
        this.sentRows = new SentRows(table -> collector.hasCommittedAll(new SourceName(name, table)));
    }

    Collector collector() {
        return collector;
    }

    SentRows sentRows() {
        return sentRows;
    }

    /** Returns the header for rows that each end in an extra column, which says whether the row is a delete. */
    BatchHeader marked(TableSchema schema, CaptureEvent captured) {
        List<Column> columns = new ArrayList<>(schema.columns());
        columns.add(ControlColumns.DELETE);
        return new BatchHeader(
                new SourceName(name, schema.path()),
                origin,
                schema.withColumns(columns),
                BatchHeader.Effect.ROWS,
                null,
                ControlColumns.DELETE.name(),
                false,
                captured);
    }

    BatchHeader header(TableSchema schema, boolean partial, CaptureEvent captured) {
        BatchHeader.Effect effect = switch (captured.step()) {
            case COPY, RESUMED_COPY, TRUNCATE -> BatchHeader.Effect.SNAPSHOT;
            default -> BatchHeader.Effect.ROWS;
        };
        // A history is no table of the source's, and must not be checked against one.
        String from = captured.step() == CaptureEvent.Step.HISTORY ? "history of " + origin : origin;
        return new BatchHeader(
                new SourceName(name, schema.path()), from, schema, effect, null, null, partial, captured);
    }

    /** Sends a message with no rows. */
    void sendEvent(TableSchema schema, ChangeBatch.Piece piece, CaptureEvent.Step step, String... names) {
        send(ChangeBatch.mark(header(schema, false, CaptureEvent.of(step, names)), piece));
    }

    void send(BatchHeader header, RowBatchBuilder rows) {
        if (!rows.isEmpty()) {
            send(new ChangeBatch(header, ChangeBatch.Piece.WHOLE, rows.build()));
        }
    }

    void send(ChangeBatch batch) {
        RowBatch rows = batch.rows();
        countPending(rows.byteSize()
                + rows.rejects().stream().mapToLong(Reject::size).sum());
        if (batch.piece() != ChangeBatch.Piece.WHOLE) {
            sentRows.addAll(batch.header().source().table());
        }
        collector.send(batch);
    }

    /** Counts something that will be sent before the next commit. */
    void countPending(long bytes) {
        uncommitted += bytes + 1;
    }

    boolean mayStoreKeys(TableSchema table) {
        return collector.mayStoreKeys(table);
    }

    /** See {@link Collector#findIncomplete}. */
    List<TablePath> findIncomplete(Stream<TablePath> tables) {
        return collector
                .findIncomplete(tables.map(table -> new SourceName(name, table)).collect(toSet()))
                .stream()
                .map(SourceName::table)
                .toList();
    }

    long uncommitted() {
        return uncommitted;
    }

    void commit(String checkpointName, String checkpoint) {
        collector.commit(checkpointName, checkpoint);
        sentRows.committed();
        uncommitted = 0;
    }
}
