package dev.landfall.formats.model;

import dev.landfall.connector.convert.DatePattern;
import dev.landfall.connector.schema.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table as a user has declared it, and where each column is found in a record.
 *
 * @param records a path to the records, as {@code --records} takes it
 * @param pattern a regular expression for lines, as {@code --pattern} takes it
 */
public record Model(
        @Nullable String table,
        @Nullable String comment,
        List<String> key,
        @Nullable String records,
        @Nullable String pattern,
        List<Field> columns) {

    /**
     * One column.
     *
     * @param type null to infer it
     * @param from the name of its field, header or regular-expression group; or a group's number
     * @param path a JSONPath or an XPath from the record
     * @param format how its dates are written
     * @param optional whether a header may lack it
     */
    public record Field(
            String name,
            @Nullable DataType type,
            String from,
            @Nullable String path,
            @Nullable DatePattern format,
            boolean optional,
            @Nullable String comment) {

        /** What readers call its value. No field of a record has a NUL in its name. */
        public String field() {
            return path == null ? from : "\0" + name + "\0";
        }
    }

    public Model withTable(String other) {
        return new Model(other, comment, key, records, pattern, columns);
    }

    /** Whether no column's type depends on the data. */
    public boolean isTyped() {
        return columns.stream().allMatch(column -> column.type() != null);
    }
}
