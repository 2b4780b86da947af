package dev.landfall.formats.connect;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the messages of one schema and key become the rows of one table. */
final class Layout {
    /** The field by which Debezium's unwrapping transform marks a delete. */
    static final String DELETED = "__deleted";

    private static final int MAX_COLUMNS = 4096;

    /**
     * All that a layout depends on.
     *
     * @param keySchema null if the key has no schema, or there is no key
     * @param omitted the columns whose values the message does not have
     */
    record Shape(
            SourceName name,
            ConnectSchema row,
            @Nullable ConnectSchema keySchema,
            List<String> key,
            Set<String> omitted,
            boolean timesAreSpans) {}

    private final Shape shape;
    private final List<Field> fields = new ArrayList<>();
    private final TableSchema schema;
    private final TableSchema changeSchema;

    Layout(Shape shape) {
        this.shape = shape;
        Map<String, ConnectSchema> all = new LinkedHashMap<>(shape.row().fields());
        if (marksDeletes(shape.row())) {
            all.remove(DELETED);
        }
        ConnectSchema keySchema = shape.keySchema();
        if (keySchema != null) {
            keySchema.fields().forEach((name, field) -> {
                if (!all.computeIfAbsent(name, absent -> field).readsLike(field)) {
                    throw new Malformed("its key and its value give " + name + " different types");
                }
            });
        }
        all.keySet().removeAll(shape.omitted());
        if (all.isEmpty() || all.size() > MAX_COLUMNS) {
            throw new Malformed("its schema has " + all.size() + " fields, and a table takes 1 to " + MAX_COLUMNS);
        }
        if (all.containsKey(ControlColumns.DELETE.name())) {
            throw new Malformed("its field " + ControlColumns.DELETE.name() + " has a name that Landfall reserves");
        }
        all.forEach((name, field) -> fields.add(Field.of(name, field, shape.timesAreSpans())));
        List<Column> columns = fields.stream().map(Field::column).toList();
        schema = new TableSchema(
                shape.name().table(), columns, shape.key(), shape.row().doc());
        changeSchema = schema.withColumns(Stream.concat(columns.stream(), Stream.of(ControlColumns.DELETE))
                .toList());
    }

    /** Whether Landfall wrote the struct. Then all of it is data, whatever it looks like. */
    static boolean isOwn(ConnectSchema row) {
        return row.parameter(Names.TABLE) != null;
    }

    static boolean marksDeletes(ConnectSchema row) {
        return row.fields().containsKey(DELETED) && !isOwn(row);
    }

    Shape shape() {
        return shape;
    }

    List<Field> fields() {
        return fields;
    }

    TableSchema schema() {
        return schema;
    }

    TableSchema changeSchema() {
        return changeSchema;
    }
}
