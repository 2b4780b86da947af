package dev.landfall.engine.follow;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.messages.UnreadableMessage;
import dev.landfall.transform.MisspeltSteps;
import dev.landfall.transform.RejectRows;
import dev.landfall.transform.TransformContext;
import dev.landfall.transform.Transformer;
import dev.landfall.transform.Transforms;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Transforms rows and rejects, before they reach a broker or a ledger. */
final class TransformingCollector implements ForwardingCollector {
    /**
     * How the batches of one table are transformed for as long as their header stays the same.
     *
     * @param valueError the error to throw before any value is sent, if a mask seems to be misspelt
     * @param rowError the error to throw before any row is sent or filtered, if another step seems to be misspelt
     */
    private record Shape(
            BatchHeader given,
            Set<String> leftOut,
            BatchHeader sent,
            Transformer transformer,
            Optional<LandfallException> valueError,
            Supplier<Optional<LandfallException>> rowError) {}

    private final Collector next;
    private final Transforms transforms;
    private final boolean marksOrigin;
    private final Map<SourceName, Shape> latest = new ConcurrentHashMap<>();

    /** @param marksOrigin whether to add the transforms to the origin, which is how another process learns of them */
    TransformingCollector(Collector next, Transforms transforms, boolean marksOrigin) {
        this.next = next;
        this.transforms = transforms;
        this.marksOrigin = marksOrigin;
    }

    @Override
    public void send(ChangeBatch changeBatch) {
        BatchHeader header = changeBatch.header();
        RowBatch rows = changeBatch.rows();
        if (UnreadableMessage.isSource(header.source())) {
            next.send(transforms.conceals() ? UnreadableMessage.withheld(changeBatch) : changeBatch);
            return;
        }
        Shape shape = latest.compute(
                header.source(),
                (table, known) -> known != null
                                && known.given().equals(header)
                                && known.leftOut().equals(changeBatch.leftOut())
                        ? known
                        : shape(header, changeBatch.leftOut()));
        Optional<LandfallException> rowError;
        synchronized (shape.transformer()) {
            rows = shape.transformer().apply(rows);
            rowError = shape.rowError().get();
        }
        if (shape.valueError().isPresent()
                && (rows.size() > 0 || !rows.rejects().stream().allMatch(RejectRows::isWithheld))) {
            throw shape.valueError().get();
        } else if (rows.size() > 0 || !rows.filtered().equals(changeBatch.rows().filtered())) {
            rowError.ifPresent(error -> {
                throw error;
            });
        }
        next.send(new ChangeBatch(shape.sent(), changeBatch.piece(), rows, changeBatch.leftOut()));
    }

    private Shape shape(BatchHeader given, Set<String> leftOut) {
        TableSchema schema = given.schema();
        CaptureEvent captured = given.captured();
        CaptureEvent.Step step = captured == null ? null : captured.step();
        List<String> names = captured == null ? List.of() : captured.names();
        if (step == CaptureEvent.Step.HISTORY) {
            throw CaptureOptions.historyKeepsValues();
        } else if (step == CaptureEvent.Step.RENAME_COLUMN) {
            transforms.unmatchedSteps().checkNotRenamed(schema.path(), names.subList(0, 1), names.subList(1, 2));
        }
        boolean changes = given.effect() == BatchHeader.Effect.ROWS
                && (given.operation() != null || given.partial() || step == CaptureEvent.Step.CHANGES);
        boolean cascade = step == CaptureEvent.Step.CASCADE;
        // A notice that a table is dropped, left out or held need not know its columns.
        boolean partial = given.partial()
                || step == CaptureEvent.Step.DROP_TABLE
                || step == CaptureEvent.Step.LEAVE_OUT
                || step == CaptureEvent.Step.HOLD;
        TransformContext.Columns columns = partial
                ? TransformContext.Columns.SOME
                : captured != null ? TransformContext.Columns.MOVING : TransformContext.Columns.SO_FAR;
        Transformer transformer = transforms.bind(
                schema, new TransformContext(columns, given.operation(), changes, cascade ? names : List.of()));
        transformer.checkKeepsKey();
        if (columns == TransformContext.Columns.MOVING) {
            transforms.unmatchedSteps().checkNoneIsMissed(schema);
        }
        TableSchema made = transformer.schema();
        BatchHeader sent = new BatchHeader(
                given.source(),
                given.origin() + (marksOrigin ? transforms.origin(schema.path()) : ""),
                made,
                given.effect(),
                given.cursor(),
                given.operation() == null && made.columns().contains(ControlColumns.DELETE)
                        ? ControlColumns.DELETE.name()
                        : given.operation(),
                given.partial(),
                cascade ? new CaptureEvent(CaptureEvent.Step.CASCADE, transformer.deletesBy()) : captured,
                given.superseded(),
                given.range());
        if (captured != null) {
            // A capture has checked the steps against its source's catalog.
            return new Shape(given, leftOut, sent, transformer, Optional.empty(), Optional::empty);
        } else if (partial && leftOut.isEmpty()) {
            return new Shape(
                    given,
                    leftOut,
                    sent,
                    transformer,
                    transformer.misspeltSteps().ofMaskedKey(),
                    Optional::empty);
        }
        MisspeltSteps misspelt = (leftOut.isEmpty() ? transformer : bindWhole(given, leftOut)).misspeltSteps();
        return new Shape(
                given,
                leftOut,
                sent,
                transformer,
                misspelt.ofMasks(),
                () -> misspelt.ofRows(column -> partial || transformer.hasNeeded(column)));
    }

    /** Binds the steps to the columns that a row would have if it left nothing out. */
    private Transformer bindWhole(BatchHeader given, Set<String> leftOut) {
        List<Column> columns = Stream.concat(
                        given.schema().columns().stream(),
                        leftOut.stream().map(name -> Column.of(name, DataType.of(TypeKind.TEXT))))
                .toList();
        return transforms.bind(
                given.schema().withColumns(columns),
                new TransformContext(TransformContext.Columns.SO_FAR, given.operation(), true, List.of()));
    }

    @Override
    public Collector next() {
        return next;
    }

    @Override
    public boolean mayStoreKeys(TableSchema table) {
        return !transforms.concealsKey(table);
    }

    /** A filter may have kept a row out. */
    @Override
    public boolean hasCommittedAll(SourceName table) {
        return false;
    }
}
