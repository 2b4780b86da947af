package dev.landfall.engine.plan;

import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.formats.table.InferredColumns;
import dev.landfall.transform.RejectRows;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Packs a change source's rows again, in the types that {@link InferredTypes} has found in their table. Where the table
 * has text, a row that its source rejected for an odd value is loaded after all. Not thread-safe.
 */
final class InferredTypeConverter {

    private final TableSchema to;
    private final List<Integer> key;
    private final RowBatchBuilder out;
    private final Map<Integer, Consumer<@Nullable String>> retyped = new HashMap<>();

    /** @param key the indexes of the columns by which rows replace one another */
    InferredTypeConverter(TableSchema from, TableSchema to, List<Integer> key) {

        this.to = to;
        this.key = key;
        this.out = new RowBatchBuilder(to);
        for (int i = 0; i < to.columns().size(); i++) {
            Column column = to.columns().get(i);
            if (!column.type().equals(from.columns().get(i).type())) {
                retyped.put(
                        i,
                        column.type().kind().isText()
                                ? text -> ValueParser.put(out, column.type(), text)
                                : InferredColumns.parser(column.type(), out));
            }
        }
    }

    /** A reject's place among the good rows is not known, so one that has the key of a good row stays a reject. */
    RowBatch apply(RowBatch batch) {
        Set<List<@Nullable String>> keys = new HashSet<>();
        for (RowCursor row = batch.cursor(); row.next(); ) {
            add(row, batch.position(row.row()));
            if (!key.isEmpty() && !batch.rejects().isEmpty()) {
                keys.add(keyOf(batch.texts(row.row())));
            }
        }
        for (Reject reject : batch.rejects()) {
            readAgain(reject)
                    .filter(row -> !keys.contains(keyOf(row.texts(0))))
                    .ifPresentOrElse(row -> out.addRow(row, 0), () -> out.rejectRow(reject));
        }
        return out.build().withCounts(batch.zeroDates(), batch.filtered());
    }

    private void add(RowCursor row, long position) {
        out.beginRow(position);
        for (int i = 0; i < row.size(); i++) {
            Consumer<@Nullable String> parser = retyped.get(i);
            if (parser == null || row.isNull(i)) {
                out.putValue(row, i);
            } else {
                parser.accept(row.getString(i));
            }
        }
        out.endRow();
    }

    /** The reject as a row, if the value at fault is now text. A second odd value would not print as it came. */
    private Optional<RowBatch> readAgain(Reject reject) {
        int blamed = to.columnNames().indexOf(String.valueOf(reject.column()));
        if (!retyped.containsKey(blamed)
                || !to.columns().get(blamed).type().kind().isText()) {
            return Optional.empty();
        }
        return RejectRows.texts(reject, to.columnNames()).flatMap(texts -> {
            RowBatchBuilder one = new RowBatchBuilder(to);
            one.beginRow();
            IntStream.range(0, texts.size())
                    .forEach(i -> ValueParser.put(one, to.columns().get(i).type(), texts.get(i)));
            one.endRow();
            return Optional.of(one.buildSmall())
                    .filter(row -> row.size() == 1 && row.texts(0).equals(texts));
        });
    }

    private List<@Nullable String> keyOf(List<@Nullable String> texts) {
        return key.stream().<@Nullable String>map(texts::get).toList();
    }
}
