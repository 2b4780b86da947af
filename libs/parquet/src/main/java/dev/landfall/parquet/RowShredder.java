package dev.landfall.parquet;

import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;

import dev.landfall.connector.row.ValueGetters;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;

/** Makes a table's Parquet schema, and takes its rows apart into the levels and values of that schema's leaves. */
final class RowShredder {
    private final List<SchemaElement> elements = new ArrayList<>();
    private final List<DataType> leafTypes = new ArrayList<>();
    private final List<ChunkWriter> leaves = new ArrayList<>();
    private final FieldWriter[] columns;

    /** Writes one of some values. The repetition level is that of the first entry which it makes in each leaf. */
    @FunctionalInterface
    private interface FieldWriter {
        void write(ValueGetters values, int index, int repetition);
    }

    /** A field's path, and the levels of a value that is present there. */
    private record Place(List<String> path, FieldRepetitionType kind, int definition, int repetition) {
        Place child(String name, FieldRepetitionType childKind) {
            List<String> longer = new ArrayList<>(path);
            longer.add(name);
            return new Place(
                    longer,
                    childKind,
                    definition + (childKind == REQUIRED ? 0 : 1),
                    repetition + (childKind == REPEATED ? 1 : 0));
        }

        String name() {
            return path.get(path.size() - 1);
        }
    }

    RowShredder(TableSchema schema) {
        Place root = new Place(List.of(), REQUIRED, 0, 0);
        elements.add(
                new SchemaElement("schema").setNum_children(schema.columns().size()));
        columns = new FieldWriter[schema.columns().size()];
        for (int i = 0; i < columns.length; i++) {
            Column column = schema.columns().get(i);
            columns[i] = field(root.child(column.name(), OPTIONAL), column.type());
        }
    }

    ChunkWriter[] leaves() {
        return leaves.toArray(ChunkWriter[]::new);
    }

    /** A footer with no rows. */
    FileMetaData footer() {
        return new FileMetaData(1, elements, 0, List.of())
                .setCreated_by(StoredTypes.CREATED_BY)
                .setKey_value_metadata(List.of(StoredTypes.note(leafTypes)))
                .setColumn_orders(Collections.nCopies(leaves.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    }

    /** Adds one column of a row to its leaves. */
    void write(ValueGetters row, int column) {
        columns[column].write(row, column, 0);
    }

    private FieldWriter field(Place place, DataType type) {
        if (!type.kind().isNested()) {
            return leaf(place, type);
        }
        int first = leaves.size();
        FieldWriter present = switch (type.kind()) {
            case ARRAY -> array(place, type);
            case MAP -> map(place, type);
            default -> struct(place, type);
        };
        List<ChunkWriter> below = leavesSince(first);
        return (values, index, repetition) -> {
            if (values.isNull(index)) {
                addLevels(below, repetition, place.definition() - 1);
            } else {
                present.write(values, index, repetition);
            }
        };
    }

    private FieldWriter leaf(Place place, DataType type) {
        SchemaElement element = StoredTypes.element(place.name(), type).setRepetition_type(place.kind());
        Leaf leaf = new Leaf(place.path(), element, place.definition(), place.repetition());
        ChunkWriter chunk = new ChunkWriter(leaf);
        ValueEncoders.Encoder encoder = ValueEncoders.of(type, leaf);
        elements.add(element);
        leafTypes.add(type.kind() == TypeKind.NATIVE ? DataType.of(TypeKind.TEXT) : type);
        leaves.add(chunk);
        return (values, index, repetition) -> {
            if (values.isNull(index)) {
                chunk.addLevels(repetition, place.definition() - 1);
            } else {
                encoder.write(values, index, chunk.addValue(repetition));
            }
        };
    }

    private FieldWriter struct(Place place, DataType type) {
        group(place, type.members().size());
        List<FieldWriter> fields = new ArrayList<>();
        type.members().forEach(member -> fields.add(field(place.child(member.name(), OPTIONAL), member.type())));
        return (values, index, repetition) -> {
            ValueGetters struct = values.getStruct(index);
            for (int i = 0; i < fields.size(); i++) {
                fields.get(i).write(struct, i, repetition);
            }
        };
    }

    private FieldWriter array(Place place, DataType type) {
        int first = leaves.size();
        group(place, 1).setLogicalType(LogicalType.LIST(new ListType())).setConverted_type(ConvertedType.LIST);
        Place list = place.child("list", REPEATED);
        group(list, 1);
        FieldWriter element = field(list.child("element", OPTIONAL), type.element());
        List<ChunkWriter> below = leavesSince(first);
        return (values, index, repetition) -> writeEach(values.getArray(index), element, below, list, repetition);
    }

    private FieldWriter map(Place place, DataType type) {
        int first = leaves.size();
        group(place, 1).setLogicalType(LogicalType.MAP(new MapType())).setConverted_type(ConvertedType.MAP);
        Place entry = place.child("key_value", REPEATED);
        group(entry, 2);
        FieldWriter key = field(entry.child("key", REQUIRED), type.key());
        List<ChunkWriter> belowKey = leavesSince(first);
        FieldWriter value = field(entry.child("value", OPTIONAL), type.value());
        List<ChunkWriter> belowValue = leavesSince(first + belowKey.size());
        return (values, index, repetition) -> {
            writeEach(values.getMapKeys(index), key, belowKey, entry, repetition);
            writeEach(values.getMapValues(index), value, belowValue, entry, repetition);
        };
    }

    private static void writeEach(
            ValueGetters members, FieldWriter writer, List<ChunkWriter> below, Place repeated, int repetition) {
        if (members.size() == 0) {
            addLevels(below, repetition, repeated.definition() - 1);
        }
        for (int i = 0; i < members.size(); i++) {
            writer.write(members, i, i == 0 ? repetition : repeated.repetition());
        }
    }

    private static void addLevels(List<ChunkWriter> chunks, int repetition, int definition) {
        for (ChunkWriter chunk : chunks) {
            chunk.addLevels(repetition, definition);
        }
    }

    private SchemaElement group(Place place, int fields) {
        SchemaElement group =
                new SchemaElement(place.name()).setRepetition_type(place.kind()).setNum_children(fields);
        elements.add(group);
        return group;
    }

    private List<ChunkWriter> leavesSince(int first) {
        return List.copyOf(leaves.subList(first, leaves.size()));
    }
}
