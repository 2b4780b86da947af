package dev.landfall.engine.feed;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Captured;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.message.UnreadableMessage;
import dev.landfall.engine.options.CaptureOptions;
import dev.landfall.engine.transform.Doubts;
import dev.landfall.engine.transform.RejectRows;
import dev.landfall.engine.transform.Situation;
import dev.landfall.engine.transform.Transformer;
import dev.landfall.engine.transform.Transforms;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Transforms rows and rejects, before they reach a broker or a ledger. */
final class TransformingOutlet implements ForwardingOutlet {
    /**
     * @param ofValues why no value of these rows may leave, if none may
     * @param ofRows why none of those so far may even be filtered
     */
    private record Shape(
            Heading given,
            Set<String> leftOut,
            Heading sent,
            Transformer transformer,
            Optional<LandfallException> ofValues,
            Supplier<Optional<LandfallException>> ofRows) {}

    private final Outlet next;
    private final Transforms transforms;
    private final boolean marksOrigin;
    private final Map<SourceName, Shape> latest = new ConcurrentHashMap<>();

    /** @param marksOrigin whether the rows land in another process, which knows the transforms only by their origin */
    TransformingOutlet(Outlet next, Transforms transforms, boolean marksOrigin) {
        this.next = next;
        this.transforms = transforms;
        this.marksOrigin = marksOrigin;
    }

    @Override
    public void send(Arrival arrival) {
        Heading heading = arrival.heading();
        RowBatch rows = arrival.rows();
        if (UnreadableMessage.isSource(heading.source())) {
            next.send(transforms.conceals() ? UnreadableMessage.withheld(arrival) : arrival);
            return;
        }
        Shape shape = latest.compute(
                heading.source(),
                (table, known) -> known != null
                                && known.given().equals(heading)
                                && known.leftOut().equals(arrival.leftOut())
                        ? known
                        : shape(heading, arrival.leftOut()));
        Optional<LandfallException> doubtOfRows;
        synchronized (shape.transformer()) {
            rows = shape.transformer().apply(rows);
            doubtOfRows = shape.ofRows().get();
        }
        if (shape.ofValues().isPresent()
                && (rows.size() > 0 || !rows.rejects().stream().allMatch(RejectRows::isWithheld))) {
            throw shape.ofValues().get();
        } else if (rows.size() > 0 || !rows.filtered().equals(arrival.rows().filtered())) {
            doubtOfRows.ifPresent(doubt -> {
                throw doubt;
            });
        }
        next.send(new Arrival(shape.sent(), arrival.piece(), rows, arrival.leftOut()));
    }

    private Shape shape(Heading given, Set<String> leftOut) {
        TableSchema schema = given.schema();
        Captured captured = given.captured();
        Captured.Step step = captured == null ? null : captured.step();
        List<String> names = captured == null ? List.of() : captured.names();
        if (step == Captured.Step.HISTORY) {
            throw CaptureOptions.historyKeepsValues();
        } else if (step == Captured.Step.RENAME_COLUMN) {
            transforms.slips().checkNotRenamed(schema.path(), names.subList(0, 1), names.subList(1, 2));
        }
        boolean changes = given.effect() == Heading.Effect.ROWS
                && (given.operation() != null || given.partial() || step == Captured.Step.CHANGES);
        boolean cascade = step == Captured.Step.CASCADE;
        // A notice that a table is dropped, left out or held need not know its columns.
        boolean partial = given.partial()
                || step == Captured.Step.DROP_TABLE
                || step == Captured.Step.LEAVE_OUT
                || step == Captured.Step.HOLD;
        Situation.Columns columns = partial
                ? Situation.Columns.SOME
                : captured != null ? Situation.Columns.MOVING : Situation.Columns.SO_FAR;
        Transformer transformer = transforms.bind(
                schema, new Situation(columns, given.operation(), changes, cascade ? names : List.of()));
        transformer.checkKeepsKey();
        if (columns == Situation.Columns.MOVING) {
            transforms.slips().checkNoneIsMissed(schema);
        }
        TableSchema made = transformer.schema();
        Heading sent = new Heading(
                given.source(),
                given.origin() + (marksOrigin ? transforms.origin(schema.path()) : ""),
                made,
                given.effect(),
                given.cursor(),
                given.operation() == null && made.columns().contains(ControlColumns.DELETE)
                        ? ControlColumns.DELETE.name()
                        : given.operation(),
                given.partial(),
                cascade ? new Captured(Captured.Step.CASCADE, transformer.deletesBy()) : captured,
                given.superseded());
        if (captured != null) {
            // A capture has checked the steps against its source's catalog.
            return new Shape(given, leftOut, sent, transformer, Optional.empty(), Optional::empty);
        } else if (partial && leftOut.isEmpty()) {
            return new Shape(
                    given, leftOut, sent, transformer, transformer.doubts().ofMaskedKey(), Optional::empty);
        }
        Doubts doubts = (leftOut.isEmpty() ? transformer : bindWhole(given, leftOut)).doubts();
        return new Shape(
                given,
                leftOut,
                sent,
                transformer,
                doubts.ofMasks(),
                () -> doubts.ofRows(column -> partial || transformer.hasNeeded(column)));
    }

    /** The steps as they would be on a row that left nothing out. */
    private Transformer bindWhole(Heading given, Set<String> leftOut) {
        List<Column> columns = Stream.concat(
                        given.schema().columns().stream(),
                        leftOut.stream().map(name -> Column.of(name, DataType.of(TypeKind.TEXT))))
                .toList();
        return transforms.bind(
                given.schema().withColumns(columns),
                new Situation(Situation.Columns.SO_FAR, given.operation(), true, List.of()));
    }

    @Override
    public Outlet next() {
        return next;
    }

    @Override
    public boolean mayStoreKeys(TableSchema table) {
        return !transforms.concealsKey(table);
    }

    /** A filter may have kept a row out. */
    @Override
    public boolean hasLandedAll(SourceName table) {
        return false;
    }
}
