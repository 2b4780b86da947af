package dev.landfall.cdc.flow;

import static java.util.stream.Collectors.toSet;

import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.Reject;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.row.RowBatchBuilder;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.engine.feed.Outlet;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Captured;
import dev.landfall.engine.message.Heading;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Makes messages of what a log tells, and knows how much awaits its commit. */
final class Sender {
    private final Outlet outlet;
    private final String name;
    private final String origin;
    private final SentRows sentRows;
    private long uncommitted;

    Sender(Outlet outlet, String name, String origin) {
        this.outlet = outlet;
        this.name = name;
        this.origin = origin;
        this.sentRows = new SentRows(table -> outlet.hasLandedAll(new SourceName(name, table)));
    }

    SentRows sentRows() {
        return sentRows;
    }

    /** The heading of rows that each end in a mark, which tells whether it is a delete. */
    Heading marked(TableSchema schema, Captured captured) {
        List<Column> columns = new ArrayList<>(schema.columns());
        columns.add(ControlColumns.DELETE);
        return new Heading(
                new SourceName(name, schema.path()),
                origin,
                schema.withColumns(columns),
                Heading.Effect.ROWS,
                null,
                ControlColumns.DELETE.name(),
                false,
                captured);
    }

    Heading heading(TableSchema schema, boolean partial, Captured captured) {
        Heading.Effect effect = switch (captured.step()) {
            case COPY, RESUMED_COPY, TRUNCATE -> Heading.Effect.SNAPSHOT;
            default -> Heading.Effect.ROWS;
        };
        // A history is no table of the source's, and must not be checked against one.
        String from = captured.step() == Captured.Step.HISTORY ? "history of " + origin : origin;
        return new Heading(new SourceName(name, schema.path()), from, schema, effect, null, null, partial, captured);
    }

    /** Sends a message with no rows. */
    void mark(TableSchema schema, Arrival.Piece piece, Captured.Step step, String... names) {
        send(Arrival.mark(heading(schema, false, Captured.of(step, names)), piece));
    }

    void send(Heading heading, RowBatchBuilder rows) {
        if (!rows.isEmpty()) {
            send(new Arrival(heading, Arrival.Piece.WHOLE, rows.build()));
        }
    }

    void send(Arrival arrival) {
        RowBatch rows = arrival.rows();
        hold(rows.offset(rows.size())
                + rows.rejects().stream().mapToLong(Reject::size).sum());
        if (arrival.piece() != Arrival.Piece.WHOLE) {
            sentRows.addAll(arrival.heading().source().table());
        }
        outlet.send(arrival);
    }

    /** Counts something that will be sent before the next commit. */
    void hold(long bytes) {
        uncommitted += bytes + 1;
    }

    boolean mayStoreKeys(TableSchema table) {
        return outlet.mayStoreKeys(table);
    }

    /** See {@link Outlet#findIncomplete}. */
    List<TablePath> findIncomplete(Stream<TablePath> tables) {
        return outlet
                .findIncomplete(tables.map(table -> new SourceName(name, table)).collect(toSet()))
                .stream()
                .map(SourceName::table)
                .toList();
    }

    long uncommitted() {
        return uncommitted;
    }

    void commit(String checkpointName, String checkpoint) {
        outlet.commit(checkpointName, checkpoint);
        sentRows.committed();
        uncommitted = 0;
    }
}
