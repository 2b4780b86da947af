package dev.landfall.cdc.flow;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Collects a table's changes into messages. Whole rows and deletes are sent in their order, and the sink keeps the last
 * change of each key. Cascades, and rows for which the log leaves out values, are gathered and sent after them.
 */
public final class ChangeBatcher {
    private static final CaptureEvent CHANGES = CaptureEvent.of(CaptureEvent.Step.CHANGES);

    /** @param reread whether the target may not have the missing values under this key */
    private record Partial(RowImage image, boolean reread) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Cascade(BatchHeader header, int[] places, Set<List<ByteBuffer>> parents, RowBatchBuilder rows) {}

    private final ChangeSender sender;
    private final TableSchema schema;
    private final BatchHeader header;
    private final RowBatchBuilder rows;
    private final int[] key;
    private final BitSet identifying = new BitSet();
    private final RowRereader<?> rereader;
    private final Map<List<ByteBuffer>, Partial> partials = new LinkedHashMap<>();
    private final Map<List<String>, Cascade> cascades = new LinkedHashMap<>();
    private final Map<List<ByteBuffer>, RowImage> unconfirmed = new LinkedHashMap<>();

    ChangeBatcher(ChangeSender sender, TableSchema schema, RowRereader<?> rereader) {
        this.sender = sender;
        this.schema = schema;
        this.rereader = rereader;
        this.header = sender.marked(schema, CHANGES);
        this.rows = new RowBatchBuilder(header.schema());
        this.key = places(schema.key());
        Arrays.stream(key.length == 0 ? places(schema.columnNames()) : key).forEach(identifying::set);
    }

    private int[] places(List<String> columns) {
        return columns.stream().mapToInt(schema.columnNames()::indexOf).toArray();
    }

    /**
     * Adds a change. An insert has no image before, and a delete has none after. An update needs no image before if its
     * key stays the same.
     *
     * @param reread whether to read from the source the values that the log leaves out
     */
    public void add(@Nullable RowImage before, @Nullable RowImage after, boolean reread) {
        sender.countPending(0);
        if (after == null) {
            delete(requireNonNull(before));
            return;
        }
        RowImage row = after.completedBy(before);
        boolean moved = before != null && (key.length == 0 || !row.sameIn(key, before));
        if (before != null && moved) {
            delete(before);
        }
        if (row.isWhole()) {
            write(row);
        } else {
            sender.countPending(row.size());
            partials.merge(
                    row.values(key),
                    new Partial(row, reread || moved),
                    (earlier, later) ->
                            new Partial(row.completedBy(earlier.image()), earlier.reread() || later.reread()));
        }
    }

    /** Marks a row to be read from the source at the next flush, and deleted if the source no longer has it. */
    public void confirm(@Nullable RowImage before, RowImage after) {
        RowImage row = after.completedBy(before);
        sender.countPending(row.size());
        unconfirmed.put(row.values(key), row);
    }

    private void write(RowImage row) {
        if (!partials.isEmpty()) {
            partials.remove(row.values(key));
        }
        // The parent has come back, and its cascade must not take this row.
        if (!cascades.isEmpty()
                && cascades.values().stream()
                        .anyMatch(cascade -> cascade.parents().contains(row.values(cascade.places())))) {
            flush();
        }
        sender.sentRows().add(schema.path(), row.hash(key));
        put(row, false);
    }

    private void delete(RowImage row) {
        if (!partials.isEmpty() && partials.containsKey(row.values(key))) {
            flush();
        }
        put(row, true);
    }

    private void put(RowImage row, boolean delete) {
        rows.beginRow();
        for (int column = 0; column < schema.columns().size(); column++) {
            if (delete && !identifying.get(column)) {
                rows.putNull();
            } else {
                row.put(column, rows);
            }
        }
        rows.putBoolean(delete);
        rows.endRow();
        if (rows.isFull()) {
            sender.send(header, rows);
        }
    }

    /**
     * Deletes the rows that refer to a deleted parent. Their columns have the values that the parent has at the given
     * indexes.
     */
    public void cascade(List<String> columns, RowImage parent, int[] parentPlaces) {
        Cascade cascade = cascades.computeIfAbsent(
                columns,
                unused -> new Cascade(
                        sender.marked(schema, new CaptureEvent(CaptureEvent.Step.CASCADE, columns)),
                        places(columns),
                        new HashSet<>(),
                        new RowBatchBuilder(header.schema())));
        sender.countPending(parent.size());
        cascade.parents().add(parent.values(parentPlaces));
        cascade.rows().beginRow();
        for (Column column : schema.columns()) {
            int part = columns.indexOf(column.name());
            if (part < 0) {
                cascade.rows().putNull();
            } else {
                parent.put(parentPlaces[part], cascade.rows());
            }
        }
        cascade.rows().putBoolean(true);
        cascade.rows().endRow();
    }

    void flush() {
        sender.send(header, rows);
        cascades.values().forEach(cascade -> sender.send(cascade.header(), cascade.rows()));
        cascades.clear();
        List<RowImage> unknown = new ArrayList<>();
        List<RowImage> doubtful = new ArrayList<>();
        List<RowImage> sure = new ArrayList<>();
        for (Partial partial : partials.values()) {
            RowImage image = partial.image();
            int hash = image.hash(key);
            (partial.reread() ? unknown : sender.sentRows().isInTarget(schema.path(), hash) ? sure : doubtful)
                    .add(image);
            sender.sentRows().add(schema.path(), hash);
        }
        partials.clear();
        sendPartials(sure);
        // A row that has since been deleted is sent as the log has it, because a soft delete keeps its last values.
        sendPartials(rereader.sendAllButGone(doubtful, true));
        if (!unknown.isEmpty()) {
            rereader.send(unknown, false, found -> {});
        }
        rereader.sendAllButGone(List.copyOf(unconfirmed.values()), false).forEach(gone -> put(gone, true));
        unconfirmed.clear();
        sender.send(header, rows);
    }

    private void sendPartials(Collection<RowImage> images) {
        images.stream().collect(Collectors.groupingBy(RowImage::known)).forEach(this::sendPartial);
    }

    private void sendPartial(List<Integer> columns, List<RowImage> images) {
        TableSchema some =
                schema.withColumns(columns.stream().map(schema.columns()::get).toList());
        BatchHeader partial = sender.header(some, true, CHANGES);
        RowBatchBuilder out = new RowBatchBuilder(some);
        for (RowImage image : images) {
            image.putRow(columns, out);
            if (out.isFull()) {
                sender.send(partial, out);
            }
        }
        sender.send(partial, out);
    }
}
