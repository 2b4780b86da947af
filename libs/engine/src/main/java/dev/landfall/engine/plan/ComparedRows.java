package dev.landfall.engine.plan;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitReader;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a source's table or of its copy, each as the texts of the columns that are compared.
 *
 * @param names the target's names for the columns of a converted batch, which itself may still have the source's
 */
record ComparedRows(Scan read, UnaryOperator<RowBatch> convert, List<String> names, List<String> columns) {
    List<List<@Nullable String>> rows(RowBatch batch) {
        RowBatch converted = convert.apply(batch);
        List<Integer> places = columns.stream().map(names::indexOf).toList();
        return IntStream.range(0, converted.size())
                .mapToObj(converted::texts)
                .map(texts -> places.stream().<@Nullable String>map(texts::get).toList())
                .toList();
    }

    SplitReader open() {
        return read.open(read.split(new SplitHints(1, 1, null)).splits().get(0));
    }

    void forEach(Consumer<List<@Nullable String>> action) {
        try (SplitReader reader = open()) {
            for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                rows(batch).forEach(action);
            }
        }
    }
}
