package dev.landfall.engine.plan;

import dev.landfall.connector.convert.RowConverter;
import dev.landfall.connector.packed.Fields;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.packed.ValueText;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TypeKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Turns a source's rows into those that a table takes: picks their columns, and converts their values. */
public final class RowProcessor {
    private static final Map<String, Boolean> DELETES = Map.of(
            "i", false, "insert", false, "c", false, "r", false, "u", false, "update", false, "d", true, "delete",
            true);

    /** Rows in the table's types, and the rejects that making them caused. */
    public record Processed(RowBatch rows, List<Reject> rejects) {}

    private final RowMapping mapping;
    private final RowConverter converter;
    private final boolean takesAllColumns;
    private final int[] origins;

    /** So many columns at the left are taken just as they are, unless the row is a delete. */
    private final int leading;

    private final BitSet key = new BitSet();
    private final BitSet nullIfEmpty = new BitSet();
    private final int[] offsets;
    private final int[] lengths;

    RowProcessor(RowMapping mapping) {
        List<String> names = mapping.source().columnNames();
        this.mapping = mapping;
        this.converter = mapping.converter();
        IntStream.range(0, mapping.origins().size())
                .filter(mapping::nullsEmptyText)
                .forEach(nullIfEmpty::set);
        this.takesAllColumns = mapping.rows().columnNames().equals(names) && nullIfEmpty.isEmpty();
        this.origins = mapping.origins().stream().mapToInt(Integer::intValue).toArray();
        this.leading = (int) IntStream.range(0, origins.length)
                .takeWhile(column ->
                        origins[column] == column && column != mapping.operation() && !nullIfEmpty.get(column))
                .count();
        this.offsets = new int[names.size()];
        this.lengths = new int[names.size()];
        mapping.source().key().forEach(column -> key.set(names.indexOf(column)));
    }

    /** A batch that fits as it is passes untouched. */
    public Processed process(RowBatch batch) {
        RowBatch picked = takesAllColumns ? batch : pick(batch);
        RowBatch converted = converter.convert(picked);
        List<Reject> rejects = new ArrayList<>(takesAllColumns ? List.of() : rejectsOf(picked));
        if (!converter.isIdentity()) {
            rejects.addAll(converted.rejects());
        }
        return new Processed(converted, rejects);
    }

    /** The rejects that come with a batch of the source's rows, without the values that are left out. */
    public List<Reject> rejectsOf(RowBatch batch) {
        return mapping.excluded().from(batch.rejects(), mapping.source().path());
    }

    private RowBatch pick(RowBatch batch) {
        RowBatchBuilder out = new RowBatchBuilder(mapping.rows());
        out.reserve(batch.offset(batch.size()));
        for (int row = 0; row < batch.size(); row++) {
            Fields fields = new Fields(batch.data(), batch.offset(row));
            for (int i = 0; i < offsets.length; i++) {
                lengths[i] = fields.next() ? fields.length() : Packed.NULL;
                offsets[i] = fields.offset();
            }
            out.beginRow(batch.position(row));
            Boolean delete = mapping.operation() < 0 ? Boolean.FALSE : DELETES.get(operation(batch));
            if (delete == null) {
                out.rejectRow(batch.reject(
                        row,
                        name(mapping.operation()),
                        "The operation is none of I, U, D, insert, update and delete."));
            } else if (delete || fits(batch, row, out)) {
                put(batch, delete, out);
            }
        }
        return out.build();
    }

    private boolean fits(RowBatch batch, int row, RowBatchBuilder out) {
        for (int column : mapping.homeless()) {
            if (lengths[column] != Packed.NULL) {
                out.rejectRow(
                        batch.reject(
                                row,
                                name(column),
                                mapping.staged().path()
                                        + " has no such column. Add it, or use --map-column, --exclude-column or --on-schema-change evolve."));
                return false;
            }
        }
        return true;
    }

    private void put(RowBatch batch, boolean delete, RowBatchBuilder out) {
        int taken = delete ? 0 : leading;
        if (taken > 0) {
            out.putFields(
                    batch.data(),
                    offsets[0] - Integer.BYTES,
                    offsets[taken - 1] + Math.max(0, lengths[taken - 1]),
                    taken);
        }
        for (int column = taken; column < origins.length; column++) {
            int origin = origins[column];
            if (origin == mapping.operation()) {
                out.putBoolean(delete);
            } else if (origin == RowMapping.PADDED
                    || lengths[origin] == Packed.NULL
                    || (nullIfEmpty.get(column) && isEmpty(batch, origin))
                    || (delete && !key.isEmpty() && !key.get(origin))) {
                out.putNull();
            } else {
                out.putBytes(batch.data(), offsets[origin], lengths[origin]);
            }
        }
        out.endRow();
    }

    /** A CHAR is padded, so one that is empty has spaces. */
    private boolean isEmpty(RowBatch batch, int column) {
        return lengths[column] == 0
                || (mapping.source().columns().get(column).type().kind() == TypeKind.CHAR
                        && IntStream.range(0, lengths[column]).allMatch(i -> batch.data()[offsets[column] + i] == ' '));
    }

    private String operation(RowBatch batch) {
        int column = mapping.operation();
        TypeKind kind = mapping.source().columns().get(column).type().kind();
        if (lengths[column] != Packed.NULL
                && mapping.source().columns().get(column).equals(ControlColumns.DELETE)) {
            return batch.data()[offsets[column]] == 0 ? "u" : "d";
        }
        return lengths[column] == Packed.NULL
                ? ""
                : ValueText.of(kind, batch.data(), offsets[column], lengths[column])
                        .strip()
                        .toLowerCase(Locale.ROOT);
    }

    private String name(int column) {
        return mapping.source().columns().get(column).name();
    }
}
