package dev.landfall.formats.table;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Input;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Packs records as rows, each followed by where it came from. Not thread-safe. */
final class Packer {

    /** The values of the origin's columns, as text and packed. */
    record Origin(List<@Nullable String> texts, @Nullable RowBatch packed) {}

    private final TableSchema schema;
    private final CellWriter[] writers;
    private final List<Column> originColumns;
    private final List<OriginWriter> originWriters;
    private final boolean numbered;
    private final RowBatchBuilder rows;

    Packer(TableSchema schema, List<CellWriter> writers, RowBatchBuilder rows) {
        this.schema = schema;
        this.writers = writers.toArray(CellWriter[]::new);
        this.numbered = schema.columns().get(schema.columns().size() - 1).equals(ControlColumns.SOURCE_LINE);
        this.originColumns =
                schema.columns().subList(writers.size(), schema.columns().size() - (numbered ? 1 : 0));
        this.originWriters = originColumns.stream()
                .map(column -> new OriginWriter(schema, column))
                .toList();
        this.rows = rows;
    }

    /** Packs records until the batch is full, and returns whether there may be more. */
    boolean fill(InputRecords records, Input input, List<@Nullable String> texts) {
        Origin origin = origin(texts);
        while (!rows.isFull()) {
            Cells cells = records.next();
            if (cells == null) {
                return false;
            }
            pack(cells, origin, input);
        }
        return true;
    }

    private Origin origin(List<@Nullable String> texts) {
        RowBatchBuilder one = new RowBatchBuilder(schema.withColumns(originColumns));
        one.beginRow();
        put(texts, one);
        one.endRow();
        RowBatch row = one.build();
        return new Origin(texts, row.size() == 1 ? row : null);
    }

    /** @param input null for a message, whose origin says where it was */
    void pack(Cells cells, Origin origin, @Nullable Input input) {
        rows.beginRow();
        long line = cells.line() + (input == null ? 0 : input.linesBefore());
        Cells.Fault fault = cells.fault();
        if (fault != null) {
            Map<String, @Nullable String> known = new LinkedHashMap<>();
            schema.columnNames().forEach(name -> known.put(name, null));
            for (int i = 0; i < originColumns.size(); i++) {
                known.put(originColumns.get(i).name(), origin.texts().get(i));
            }
            if (numbered) {
                known.put(ControlColumns.SOURCE_LINE.name(), Long.toString(line));
            }
            rows.rejectRow(Reject.ofRecord(rows.position(), where(input, line) + fault.reason(), fault.bytes(), known));
            return;
        }
        for (CellWriter writer : writers) {
            writer.write(cells);
        }
        RowBatch packed = origin.packed();
        if (packed == null) {
            put(origin.texts(), rows);
        } else {
            rows.putFields(packed);
        }
        if (numbered) {
            rows.putLong(line);
        }
        rows.locateFault(() -> where(input, line));
        rows.endRow();
    }

    private static String where(@Nullable Input input, long line) {
        return input == null ? "" : input.name() + ", line " + line + ": ";
    }

    private void put(List<@Nullable String> texts, RowBatchBuilder out) {
        for (int i = 0; i < originColumns.size(); i++) {
            originWriters.get(i).write(texts.get(i), out);
        }
    }
}
