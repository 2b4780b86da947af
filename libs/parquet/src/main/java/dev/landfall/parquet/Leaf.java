package dev.landfall.parquet;

import java.util.List;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * A leaf of a file's schema, which has one chunk in each row group.
 *
 * @param path the names from the table's column down to the leaf
 * @param maxDefinition the definition level of a value that is not NULL
 * @param maxRepetition how many lists or maps enclose the leaf
 */
record Leaf(List<String> path, SchemaElement element, int maxDefinition, int maxRepetition) {
    /** The {@link #width} of values that each have their length before them. */
    static final int VARIABLE = -1;

    Type type() {
        return element.getType();
    }

    /** The bytes of one value in the plain encoding. A boolean counts as one byte, though a page packs it in a bit. */
    int width() {
        return switch (type()) {
            case BOOLEAN -> 1;
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> Long.BYTES + Integer.BYTES;
            case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
            case BYTE_ARRAY -> VARIABLE;
        };
    }

    String name() {
        return String.join(".", path);
    }
}
