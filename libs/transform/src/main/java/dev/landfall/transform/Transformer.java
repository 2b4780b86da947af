package dev.landfall.transform;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Filtered;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.row.Value;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Transforms the batches of one table, their rejects included. For each row it runs the {@link Pipeline}'s operations,
 * and then writes the row, drops it, turns it into a delete, or rejects it. Not thread-safe.
 */
public final class Transformer {

    private static final Value DELETE = Field.encode("D");

    private final TableSchema source;
    private final Pipeline pipeline;
    private final List<Slot> key;
    private final List<Slot> deletesBy;
    private final int operation;
    private final boolean retracts;
    private final boolean addsMark;
    private final TableSchema schema;
    private final RejectRows rejects;
    private final WithheldRecords withheld;
    private final MisspeltSteps misspeltSteps;
    private final RowBatchBuilder out;
    private final Row row;
    private int dropped;
    private int deleting;

    /** @param secretive whether a step hides something that a record which was not taken apart may hold */
    Transformer(
            TableSchema source,
            Pipeline pipeline,
            List<Slot> key,
            TransformContext context,
            boolean secretive,
            WithheldRecords withheld,
            MisspeltSteps misspeltSteps) {
        this.withheld = withheld;
        this.misspeltSteps = misspeltSteps;
        this.source = source;
        this.pipeline = pipeline;
        this.key = key;
        this.deletesBy = Keys.ofDeletes(pipeline, source, key, context);
        this.operation = context.operation() == null ? -1 : source.columnNames().indexOf(context.operation());
        this.retracts = context.retracts()
                && !key.isEmpty()
                && pipeline.operations().stream().anyMatch(Operation.Keep.class::isInstance);
        this.addsMark = retracts && operation < 0;
        this.schema = new TableSchema(
                source.path(),
                Stream.concat(
                                pipeline.outputs().stream().map(Slot::column),
                                addsMark ? Stream.of(ControlColumns.DELETE) : Stream.empty())
                        .toList(),
                key.stream().map(Slot::name).toList(),
                source.comment());
        this.rejects = new RejectRows(source, pipeline, key, secretive, addsMark);
        this.out = new RowBatchBuilder(schema);
        this.row = new Row(pipeline.slots());
    }

    /** That of the rows which come out. It ends in {@link ControlColumns#DELETE} if filtered rows become deletes. */
    public TableSchema schema() {
        return schema;
    }

    /** Whether it would change nothing. */
    boolean isIdle() {
        return pipeline.operations().isEmpty()
                && schema.equals(source)
                && !rejects.withholdsRecords()
                && pipeline.outputs().stream().allMatch(slot -> slot.is(slot.name()));
    }

    /** The source's name for a column that comes out, if no step changes it or reads it. */
    Optional<String> untouched(String column) {
        return pipeline.outputs().stream()
                .filter(slot -> slot.name().equals(column) && slot.effects().isEmpty())
                .flatMap(slot -> Stream.ofNullable(slot.carries()))
                .filter(name -> pipeline.operations().stream()
                        .flatMap(step -> step.inputs().stream())
                        .noneMatch(input -> input.inputs().contains(name)))
                .findFirst();
    }

    /** The source's name for a column that comes out, unless a step has computed it. */
    Optional<String> carried(String column) {
        return pipeline.named(column).map(Slot::carries);
    }

    /** Whether a column of the source comes out under its name, and as it came. */
    boolean keeps(String column) {
        return pipeline.outputs().stream()
                .anyMatch(slot -> slot.name().equals(column) && column.equals(slot.carries()) && slot.before() == null);
    }

    boolean losesKey() {
        return key.isEmpty() && !source.key().isEmpty();
    }

    /** Fails if the rows can no longer be matched as their source's were. */
    public void checkKeepsKey() {
        if (losesKey()) {
            throw LandfallException.usage(Keys.lost(source) + " Keep it, and change it only by hash or cast.");
        }
    }

    /** For a source whose tables and columns are not known beforehand. */
    public MisspeltSteps misspeltSteps() {
        return misspeltSteps;
    }

    /** Whether an expression has had to read this column, which the rows have yet to show. */
    public boolean hasNeeded(String column) {
        return pipeline.expressions().haveNeeded(column);
    }

    /** Whether the values of this column of the source's are to be kept from view. */
    boolean conceals(String column) {
        return rejects.conceals(column);
    }

    /** The names that the columns by which deletes match have afterwards. */
    public List<String> deletesBy() {
        return deletesBy.stream().map(Slot::name).toList();
    }

    /** The rows keep their positions. */
    public RowBatch apply(RowBatch batch) {
        dropped = 0;
        deleting = 0;
        int next = 0;
        for (RowCursor given = batch.cursor(); given.next(); ) {
            long position = batch.position(given.row());
            for (; next < batch.rejects().size() && batch.rejects().get(next).position() < position; next++) {
                take(batch.rejects().get(next));
            }
            row.load(given);
            settle(position, null);
        }
        batch.rejects().subList(next, batch.rejects().size()).forEach(this::take);
        withheld.flush();
        return out.build().withCounts(batch.zeroDates(), batch.filtered().plus(new Filtered(dropped, deleting)));
    }

    private void take(Reject reject) {
        if (rejects.load(reject, row)) {
            settle(reject.position(), reject);
        } else {
            out.rejectRow(rejects.unparsed(reject, withheld));
        }
    }

    /** A row that its reader rejected is good after all, if only a column that is not needed was at fault. */
    private void settle(long position, @Nullable Reject rejected) {
        boolean keyedDelete = !deletesBy.isEmpty() && isDelete();
        boolean kept = row.run(pipeline.operations(), !keyedDelete, retracts);
        boolean keyKnown = row.knows(deletesBy);
        if (!kept && retracts && keyKnown) {
            deleting++;
            put(position, true);
        } else if (!kept) {
            dropped++;
        } else if (keyedDelete && keyKnown && rejected == null) {
            put(position, true);
        } else if (row.isSound(pipeline.outputs()) && (rejected == null || rejects.blamesColumn(rejected))) {
            put(position, false);
        } else {
            out.rejectRow(rejects.of(position, row, rejected));
        }
    }

    private boolean isDelete() {
        Value value = operation < 0 ? null : row.value(operation);
        return value != null
                && value.text(source.columns().get(operation).type()).strip().matches("(?i)true|d|delete");
    }

    /** A delete keeps only what it matches by. */
    private void put(long position, boolean delete) {
        out.beginRow(position);
        for (Slot slot : pipeline.outputs()) {
            Value value = row.value(slot.index());
            if (delete && slot.index() == operation) {
                value = slot.column().type().kind() == TypeKind.BOOLEAN ? Value.TRUE : DELETE;
            } else if (delete && !deletesBy.contains(slot)) {
                value = null;
            }
            out.putValue(value);
        }
        if (addsMark) {
            out.putBoolean(delete);
        }
        out.endRow();
    }
}
