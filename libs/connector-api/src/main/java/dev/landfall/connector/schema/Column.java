package dev.landfall.connector.schema;

import org.jspecify.annotations.Nullable;

/**
 * One column of a table.
 *
 * @param declaredType the type as its own database spells it
 * @param defaultValue the default as its own database spells it
 */
public record Column(
        String name,
        DataType type,
        String declaredType,
        boolean nullable,
        @Nullable String defaultValue,
        @Nullable String comment) {

    /** A nullable column with no default and no comment. */
    public static Column of(String name, DataType type) {
        return new Column(name, type, type.toString(), true, null, null);
    }

    public Column withName(String newName) {
        return new Column(newName, type, declaredType, nullable, defaultValue, comment);
    }

    public Column withType(DataType newType) {
        return new Column(name, newType, newType.toString(), nullable, defaultValue, comment);
    }

    /** With another logical type, and declared as it was. */
    public Column readAs(DataType newType) {
        return new Column(name, newType, declaredType, nullable, defaultValue, comment);
    }

    public Column withComment(String newComment) {
        return new Column(name, type, declaredType, nullable, defaultValue, newComment);
    }

    public Column withNullable(boolean newNullable) {
        return new Column(name, type, declaredType, newNullable, defaultValue, comment);
    }
}
