package dev.landfall.reader.split;

import java.util.List;
import java.util.stream.IntStream;

/** The columns by which a table is split. A bound is one text for each of them. */
record SplitKey(List<SplitColumn> columns) {
    List<String> names() {
        return columns.stream().map(SplitColumn::name).toList();
    }

    /** The rows whose key compares so with the bound; all of them for an empty bound. */
    Rows narrow(Rows rows, Relation.Operator operator, List<String> bound) {
        if (bound.isEmpty()) {
            return rows;
        }
        return rows.where(rows.relation()
                .compare(
                        columns.stream().map(SplitColumn::expression).toList(),
                        operator,
                        IntStream.range(0, columns.size())
                                .mapToObj(i -> columns.get(i).literal().apply(bound.get(i)))
                                .toList()));
    }

    /** Only a key of one column can be NULL: longer ones are unique indexes on required columns. */
    Rows present(Rows rows) {
        return rows.where(columns.get(0).expression() + " is not null");
    }

    Rows absent(Rows rows) {
        return rows.where(rows.relation().isNull(columns.get(0).expression()));
    }
}
