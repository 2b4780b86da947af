package dev.landfall.files.fields;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SplitReader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Packs a text file's records. */
final class TextRows implements SplitReader {
    private final TextFile file;
    private final List<Field> fields;
    private final List<DataType> types;
    private final RowBatchBuilder out;
    private final Set<String> nullTexts;
    /** Each field's place from 0, or -1 for a constant. */
    private final int[] places;

    private final int needed;
    private final boolean all;

    /** @param all whether the fields stand for a whole line, so that a longer one would lose something */
    TextRows(TextFile file, TableSchema schema, List<Field> fields, boolean all, TextSettings settings) {
        this.file = file;
        this.fields = fields;
        this.types = fields.stream().map(Field::dataType).toList();
        this.out = new RowBatchBuilder(schema);
        this.nullTexts = settings.nullTexts();
        this.places = fields.stream()
                .mapToInt(field -> field.origin() == Field.Origin.PLACE ? Integer.parseInt(field.argument()) - 1 : -1)
                .toArray();
        this.needed = IntStream.of(places).max().orElseThrow() + 1;
        this.all = all;
    }

    @Override
    public @Nullable RowBatch next() {
        for (List<String> record; !out.isFull() && (record = file.next()) != null; ) {
            add(record);
        }
        return out.isEmpty() ? null : out.build();
    }

    private void add(List<String> record) {
        out.beginRow();
        int width = record.size();
        if (width < needed || (all && width > needed)) {
            out.rejectRow(Reject.ofRecord(
                    out.position(),
                    file.place() + "The row has %s fields, not %s.".formatted(width, needed),
                    JsonMapper.shared().writeValueAsBytes(record),
                    Map.of()));
            return;
        }
        for (int i = 0; i < places.length; i++) {
            String text = places[i] < 0 ? fields.get(i).argument() : record.get(places[i]);
            FieldTable.put(out, fields.get(i), types.get(i), nullTexts.contains(text) ? null : text);
        }
        out.locateFault(() -> file.place());
        out.endRow();
    }

    @Override
    public void close() {
        file.close();
    }
}
