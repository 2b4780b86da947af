package dev.landfall.engine.overlap;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The columns that digests are made of. Two digests can be compared only if their layouts are equal.
 *
 * @param columns for each name, how its values are spelt. Two types that spell a value alike have the same text here
 * @param key the columns that tell a row from the others, if any do
 */
record DigestLayout(SortedMap<String, String> columns, List<String> key) {
    static DigestLayout of(TableSchema rows, Collection<String> compared, List<String> key) {
        SortedMap<String, String> columns = new TreeMap<>();
        rows.columns().stream()
                .filter(column -> compared.contains(column.name()))
                .forEach(column -> columns.put(column.name(), spelling(column.type())));
        return new DigestLayout(columns, key);
    }

    private static String spelling(DataType type) {
        return switch (type.kind()) {
            case INT16, INT32, INT64 -> "integer";
            case VARCHAR, TEXT -> "text";
            case DECIMAL -> "decimal " + type.scale();
            case CHAR -> "char " + type.size();
            default -> type.kind().name();
        };
    }

    /** Whether rows of this layout have all that it takes to make the digests of another. */
    boolean covers(DigestLayout other) {
        return key.equals(other.key) && columns.entrySet().containsAll(other.columns.entrySet());
    }
}
