package dev.landfall.connector.schema;

import java.util.function.UnaryOperator;

/**
 * Helps a target to choose how it stores arrays, structs and maps. The engine makes the conversions.
 *
 * <p>PostgreSQL's arrays and composites travel as text, because only text keeps an array's bounds and any number of
 * dimensions. A target that would rather have their structure asks for it here.
 */
public final class NestedTypes {
    private NestedTypes() {}

    /**
     * For a target that has nested types: the array or struct that PostgreSQL's text stands for, or else the type as it
     * is. A row is rejected if its array has other dimensions than the type, or a lower bound other than 1.
     */
    public static DataType structureOf(DataType type) {
        if (type.kind().isNested()) {
            return type;
        }
        if (!type.members().isEmpty()) {
            return type.members().get(0).type();
        }
        String name = type.nativeName();
        return type.kind() == TypeKind.NATIVE && name.endsWith("[]")
                ? DataType.array(PostgresTypes.parse(name.substring(0, name.length() - "[]".length())))
                : type;
    }

    /** For a target that writes JSON: JSON for every type that has a structure, or else the type as it is. */
    public static DataType jsonIfStructured(DataType type) {
        return structureOf(type).kind().isNested() ? DataType.of(TypeKind.JSON) : type;
    }

    /** Replaces each type that is not nested, at whatever depth it lies. */
    public static DataType mapScalars(DataType type, UnaryOperator<DataType> replacement) {
        if (!type.kind().isNested()) {
            return replacement.apply(type);
        }
        return new DataType(
                type.kind(),
                type.size(),
                type.scale(),
                "",
                type.members().stream()
                        .map(member -> new DataType.Member(member.name(), mapScalars(member.type(), replacement)))
                        .toList());
    }
}
