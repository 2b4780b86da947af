package dev.landfall.engine.plan;

import dev.landfall.connector.convert.RowConverter;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TypeKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Turns a source's rows into the rows that a target table takes, as a {@link RowMapping} says. It picks their columns
 * and converts their values. One thread uses it.
 */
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
        out.reserve(batch.byteSize());
        for (RowCursor row = batch.cursor(); row.next(); ) {
            out.beginRow(batch.position(row.row()));
            Boolean delete = mapping.operation() < 0 ? Boolean.FALSE : DELETES.get(operation(row));
            if (delete == null) {
                out.rejectRow(row.reject(
                        mapping.operation(), "The operation is none of I, U, D, insert, update and delete."));
            } else if (delete || fits(row, out)) {
                put(row, delete, out);
            }
        }
        return out.build();
    }

    private boolean fits(RowCursor row, RowBatchBuilder out) {
        for (int column : mapping.unmapped()) {
            if (!row.isNull(column)) {
                out.rejectRow(
                        row.reject(
                                column,
                                mapping.staged().path()
                                        + " has no such column. Add it, or use --map-column, --exclude-column or --on-schema-change evolve."));
                return false;
            }
        }
        return true;
    }

    private void put(RowCursor row, boolean delete, RowBatchBuilder out) {
        int taken = delete ? 0 : leading;
        out.putValues(row, 0, taken);
        for (int column = taken; column < origins.length; column++) {
            int origin = origins[column];
            if (origin == mapping.operation()) {
                out.putBoolean(delete);
            } else if (origin == RowMapping.PADDED
                    || row.isNull(origin)
                    || (nullIfEmpty.get(column) && isEmpty(row, origin))
                    || (delete && !key.isEmpty() && !key.get(origin))) {
                out.putNull();
            } else {
                out.putValue(row, origin);
            }
        }
        out.endRow();
    }

    /** A CHAR is padded, so one that is empty has spaces. */
    private static boolean isEmpty(RowCursor row, int column) {
        return row.getUtf8(column).length() == 0
                || (row.type(column).kind() == TypeKind.CHAR
                        && row.getString(column).chars().allMatch(letter -> letter == ' '));
    }

    private String operation(RowCursor row) {
        int column = mapping.operation();
        if (row.isNull(column)) {
            return "";
        }
        if (mapping.source().columns().get(column).equals(ControlColumns.DELETE)) {
            return row.getBoolean(column) ? "d" : "u";
        }
        return row.getString(column).strip().toLowerCase(Locale.ROOT);
    }
}
