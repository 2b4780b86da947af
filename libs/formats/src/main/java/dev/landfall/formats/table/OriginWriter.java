package dev.landfall.formats.table;

import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one column of where rows came from. Neighbouring messages mostly share its value, which is then parsed once. */
final class OriginWriter {
    private final DataType type;
    private final RowBatchBuilder one;
    private @Nullable String last;
    private @Nullable RowBatch packed;

    OriginWriter(TableSchema table, Column column) {
        this.type = column.type();
        this.one = new RowBatchBuilder(new TableSchema(table.path(), List.of(column), List.of(), null));
    }

    void write(@Nullable String text, RowBatchBuilder out) {
        if (text == null || !text.equals(last)) {
            last = text;
            packed = null;
        } else if (packed == null) {
            one.beginRow();
            ValueParser.put(one, type, text);
            one.endRow();
            packed = one.buildSmall();
        }
        if (packed != null && packed.size() == 1) {
            out.putFields(packed);
        } else {
            ValueParser.put(out, type, text);
        }
    }
}
