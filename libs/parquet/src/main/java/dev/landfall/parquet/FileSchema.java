package dev.landfall.parquet;

import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;

import dev.landfall.connector.schema.DataType;
import dev.landfall.formats.record.BadInput;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** A file's schema as columns of Landfall's types. It follows the format's rules for the older forms of lists and maps. */
final class FileSchema {
    /**
     * A column, or a member of a nested one.
     *
     * @param definition the definition level from which on the value is not NULL
     * @param repetition for an array or a map, the repetition level of each element after the first
     * @param firstLeaf the first of the leaves that hold its values
     * @param endLeaf the leaf after the last of them
     * @param scalar null if the type is nested
     */
    record Node(
            String name,
            DataType type,
            int definition,
            int repetition,
            int firstLeaf,
            int endLeaf,
            List<Node> members,
            @Nullable LeafType scalar) {}

    /** An element with its children, and with the levels of a value that is present there. */
    private record Element(
            SchemaElement stated, int definition, int repetition, int firstLeaf, int endLeaf, List<Element> children) {
        boolean isRepeated() {
            return stated.getRepetition_type() == REPEATED;
        }
    }

    private final List<Leaf> leaves = new ArrayList<>();
    private final LeafTypes leafTypes;
    private final List<DataType> noted;
    private final List<Node> columns;

    FileSchema(FileMetaData footer) {
        leafTypes = new LeafTypes(footer);
        noted = StoredTypes.noted(footer);
        Iterator<SchemaElement> stated = footer.getSchema().iterator();
        List<Element> top = children(stated.next(), stated, List.of(), 0, 0);
        PageValues.require(!stated.hasNext());
        columns = top.stream().map(this::field).toList();
    }

    List<Node> columns() {
        return columns;
    }

    List<Leaf> leaves() {
        return leaves;
    }

    /** The footer lists the elements depth first, each group with the number of its children. */
    private List<Element> children(
            SchemaElement group, Iterator<SchemaElement> rest, List<String> path, int definition, int repetition) {
        if (path.size() > 2 * DataType.MAX_DEPTH) {
            throw new BadInput("its column %s is nested more than %d levels deep, which is the limit"
                    .formatted(path.get(0), DataType.MAX_DEPTH));
        }
        List<Element> children = new ArrayList<>();
        for (int i = 0; i < group.getNum_children(); i++) {
            SchemaElement child = rest.next();
            List<String> childPath = new ArrayList<>(path);
            childPath.add(child.getName());
            int childDefinition = definition + (child.getRepetition_type() == REQUIRED ? 0 : 1);
            int childRepetition = repetition + (child.getRepetition_type() == REPEATED ? 1 : 0);
            int first = leaves.size();
            if (child.getNum_children() <= 0) {
                Leaf leaf = new Leaf(childPath, child, childDefinition, childRepetition);
                PageValues.require(child.isSetType() && child.getType_length() >= 0 && leaf.width() != 0);
                leaves.add(leaf);
            }
            List<Element> below = children(child, rest, childPath, childDefinition, childRepetition);
            children.add(new Element(child, childDefinition, childRepetition, first, leaves.size(), below));
        }
        return children;
    }

    /** A repeated field that no list or map encloses is an array, which is never NULL and has no NULL in it. */
    private Node field(Element element) {
        if (!element.isRepeated()) {
            return value(element);
        }
        Node item = value(element);
        return nested(element, DataType.array(item.type()), element.definition() - 1, element, List.of(item));
    }

    /** One occurrence of an element, whether or not it repeats. */
    private Node value(Element element) {
        SchemaElement stated = element.stated();
        if (element.children().isEmpty()) {
            LeafType scalar = leafTypes.of(stated, noted.isEmpty() ? null : noted.get(element.firstLeaf()));
            return new Node(
                    stated.getName(),
                    scalar.type(),
                    element.definition(),
                    0,
                    element.firstLeaf(),
                    element.endLeaf(),
                    List.of(),
                    scalar);
        }
        Element only = element.children().get(0);
        boolean wrapsRepeated = element.children().size() == 1 && only.isRepeated();
        if (wrapsRepeated && isMap(stated) && only.children().size() == 2) {
            List<Node> entry = only.children().stream().map(this::field).toList();
            DataType type = DataType.map(entry.get(0).type(), entry.get(1).type());
            return nested(element, type, element.definition(), only, entry);
        } else if (wrapsRepeated && (isList(stated) || isMap(stated))) {
            Node item = isOwnElement(only, stated)
                    ? value(only)
                    : value(only.children().get(0));
            return nested(element, DataType.array(item.type()), element.definition(), only, List.of(item));
        }
        List<Node> fields = element.children().stream().map(this::field).toList();
        DataType type = DataType.struct(fields.stream()
                .map(field -> new DataType.Member(field.name(), field.type()))
                .toList());
        return nested(element, type, element.definition(), element, fields);
    }

    /** Whether a list has the older form, in which the repeated field is the element and no mere wrapper of it. */
    private static boolean isOwnElement(Element repeated, SchemaElement list) {
        String name = repeated.stated().getName();
        return repeated.children().size() != 1
                || repeated.children().get(0).isRepeated()
                || name.equals("array")
                || name.equals(list.getName() + "_tuple");
    }

    private static boolean isList(SchemaElement group) {
        return group.getConverted_type() == ConvertedType.LIST
                || (group.isSetLogicalType() && group.getLogicalType().isSetLIST());
    }

    private static boolean isMap(SchemaElement group) {
        return group.getConverted_type() == ConvertedType.MAP
                || group.getConverted_type() == ConvertedType.MAP_KEY_VALUE
                || (group.isSetLogicalType() && group.getLogicalType().isSetMAP());
    }

    private static Node nested(Element element, DataType type, int definition, Element repeated, List<Node> members) {
        return new Node(
                element.stated().getName(),
                type,
                definition,
                repeated.repetition(),
                element.firstLeaf(),
                element.endLeaf(),
                members,
                null);
    }
}
