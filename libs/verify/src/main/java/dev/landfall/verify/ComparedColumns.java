package dev.landfall.verify;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.engine.plan.RowMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * The columns that are compared.
 *
 * @param schema in the target's types and under the source's names
 * @param key the indexes of the columns that identify a row: all of them, for rows with no key
 */
record ComparedColumns(TableSchema schema, List<Integer> key, boolean keyed, List<ValueForm> forms, long seed) {
    static ComparedColumns of(RowMapping mapping, List<String> key, TableSchema target) {
        List<Column> columns = new ArrayList<>();
        List<ValueForm> forms = new ArrayList<>();
        for (Column staged : mapping.staged().columns()) {
            Column source = mapping.rows().columns().get(columns.size());
            columns.add(source.withType(staged.type()));
            forms.add(ValueForm.of(
                    staged.type(),
                    source,
                    target.column(staged.name())
                            .orElseThrow(() -> LandfallException.retryable("%s lost its column %s during the check."
                                    .formatted(target.path(), staged.name())))));
        }
        List<String> names = mapping.staged().columnNames();
        List<Integer> indexes =
                (key.isEmpty() ? names : key).stream().map(names::indexOf).toList();
        return new ComparedColumns(
                mapping.rows().withColumns(columns), indexes, !key.isEmpty(), forms, new Random().nextLong());
    }

    int width() {
        return schema.columns().size();
    }

    List<DataType> types() {
        return schema.columns().stream().map(Column::type).toList();
    }
}
