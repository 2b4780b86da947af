package dev.landfall.cdc.flow;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.TableSchema;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Reads some of a table's rows from the source as they are now, and sends them. If the rows cannot be read, the table
 * is copied again.
 */
record RowRereader<S extends LogSchema>(SourceLog<S> log, ChangeSender sender, CapturedTable<S> table) {
    /**
     * @param inTarget whether the target has some version of each row
     */
    boolean send(List<RowImage> keys, boolean inTarget, Consumer<RowBatch> each) {
        BatchHeader header = sender.header(table.schema(), false, CaptureEvent.of(CaptureEvent.Step.CHANGES));
        try {
            log.reread(
                    table,
                    keys,
                    inTarget,
                    each.andThen(rows -> sender.send(new ChangeBatch(header, ChangeBatch.Piece.WHOLE, rows))));
            return true;
        } catch (LandfallException e) {
            // If the source is down, this is never committed.
            table.copyAgain("values that its log leaves out cannot be read: "
                    + e.getMessage().replaceFirst("\\.$", ""));
            return false;
        }
    }

    /**
     * Sends the rows that the source still has, and returns the others. Returns no rows if the source could not be
     * read.
     */
    Collection<RowImage> sendAllButGone(List<RowImage> images, boolean inTarget) {
        if (images.isEmpty()) {
            return List.of();
        }
        TableSchema schema = table.schema();
        List<Integer> columns = schema.key().stream()
                .map(schema.columnNames()::indexOf)
                .sorted()
                .toList();
        RowBatchBuilder keys = new RowBatchBuilder(
                schema.withColumns(columns.stream().map(schema.columns()::get).toList()));
        images.forEach(image -> image.putRow(columns, keys));
        RowBatch packed = keys.build();
        Map<String, RowImage> gone = new LinkedHashMap<>();
        for (int row = 0; row < packed.size(); row++) {
            gone.put(packed.key(row), images.get((int) packed.position(row) - 1));
        }
        boolean read = send(images, inTarget, found -> {
            IntStream.range(0, found.size()).mapToObj(found::key).forEach(gone::remove);
            found.rejects().forEach(reject -> gone.remove(reject.key()));
        });
        return read ? gone.values() : List.of();
    }
}
