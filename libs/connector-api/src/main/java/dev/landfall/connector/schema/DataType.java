package dev.landfall.connector.schema;

import java.util.Locale;

/**
 * A logical type with its bounds.
 *
 * @param size characters, bytes or bits; a decimal's precision; a time's digits after the second; or {@link #UNBOUNDED}
 * @param scale a bounded decimal's digits after the point, otherwise 0
 * @param nativeName PostgreSQL's spelling of a {@link TypeKind#NATIVE} type; for another kind empty, or a
 *     target's own spelling where it has several types of that kind
 */
public record DataType(TypeKind kind, int size, int scale, String nativeName) {
    public static final int UNBOUNDED = -1;

    public static DataType of(TypeKind kind) {
        return of(kind, UNBOUNDED);
    }

    public static DataType of(TypeKind kind, int size) {
        return new DataType(kind, size, 0, "");
    }

    public static DataType decimal(int precision, int scale) {
        return new DataType(TypeKind.DECIMAL, precision, scale, "");
    }

    public static DataType nativeType(String name) {
        return new DataType(TypeKind.NATIVE, UNBOUNDED, 0, name);
    }

    public boolean bounded() {
        return size != UNBOUNDED;
    }

    @Override
    public String toString() {
        if (!nativeName.isEmpty()) {
            return nativeName;
        }
        String name = kind.name().toLowerCase(Locale.ROOT);
        if (!bounded()) {
            return name;
        }
        return name + "(" + size + (kind == TypeKind.DECIMAL ? "," + scale : "") + ")";
    }
}
