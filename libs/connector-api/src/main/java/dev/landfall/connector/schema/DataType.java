package dev.landfall.connector.schema;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A logical type with its bounds.
 *
 * @param size characters, bytes or bits; a decimal's precision; a time's digits after the second; or {@link #UNBOUNDED}
 * @param scale a bounded decimal's digits after the point, otherwise 0
 * @param nativeName PostgreSQL's spelling of a {@link TypeKind#NATIVE} type; for another kind empty, or a
 *     target's own spelling where it has several types of that kind
 * @param members an array's element, a struct's fields, or a map's key and value. A type that is not nested has none,
 *     except for the one that {@link #withStructure} gives it.
 */
public record DataType(
        TypeKind kind,
        int size,
        int scale,
        String nativeName,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Member> members) {
    public static final int UNBOUNDED = -1;

    /** How many arrays, structs and maps may lie within one another. */
    public static final int MAX_DEPTH = 32;

    /** A part of a nested type. Its values may be NULL, unless it is a map's key. */
    public record Member(String name, DataType type) {
        public Member {
            Objects.requireNonNull(name);
            Objects.requireNonNull(type.kind());
            Objects.requireNonNull(type.nativeName());
        }
    }

    /** Throws an {@link IllegalArgumentException} that says what is wrong with a nested type. */
    public DataType(TypeKind kind, int size, int scale, String nativeName, @Nullable List<Member> members) {
        this.kind = kind;
        this.size = size;
        this.scale = scale;
        this.nativeName = nativeName;
        this.members = members == null ? List.of() : List.copyOf(members);
        int count = this.members.size();
        if ((kind == TypeKind.ARRAY && count != 1) || (kind == TypeKind.MAP && count != 2)) {
            throw new IllegalArgumentException("an array has one element type, and a map has a key and a value type");
        }
        if (count > 1 && this.members.stream().map(Member::name).distinct().count() < count) {
            throw new IllegalArgumentException("a struct has two fields of the same name");
        }
        if (count > 0 && depth() > MAX_DEPTH) {
            throw new IllegalArgumentException("a type may be nested at most " + MAX_DEPTH + " deep");
        }
    }

    public DataType(TypeKind kind, int size, int scale, String nativeName) {
        this(kind, size, scale, nativeName, List.of());
    }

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

    public static DataType array(DataType element) {
        return new DataType(TypeKind.ARRAY, UNBOUNDED, 0, "", List.of(new Member("element", element)));
    }

    public static DataType struct(List<Member> fields) {
        return new DataType(TypeKind.STRUCT, UNBOUNDED, 0, "", fields);
    }

    public static DataType map(DataType key, DataType value) {
        return new DataType(
                TypeKind.MAP, UNBOUNDED, 0, "", List.of(new Member("key", key), new Member("value", value)));
    }

    public boolean bounded() {
        return size != UNBOUNDED;
    }

    /** The type of an array's elements. */
    public DataType element() {
        return members.get(0).type();
    }

    /** The type of a map's keys. */
    public DataType key() {
        return members.get(0).type();
    }

    /** The type of a map's values. */
    public DataType value() {
        return members.get(1).type();
    }

    /** The type of the nth value within a value of this nested type. A map's keys and values alternate. */
    public DataType memberAt(int index) {
        return members.get(index % members.size()).type();
    }

    /** The place of a struct's field, or -1 if it has none of that name. */
    public int indexOf(String field) {
        for (int i = 0; i < members.size(); i++) {
            if (members.get(i).name().equals(field)) {
                return i;
            }
        }
        return -1;
    }

    /**
     * This type of text, with the note that its values are PostgreSQL's spelling of a nested type. The note is for
     * {@link NestedTypes#structureOf} alone, and the two types are equal.
     */
    public DataType withStructure(DataType structure) {
        return new DataType(kind, size, scale, nativeName, List.of(new Member("structure", structure)));
    }

    private int depth() {
        return (kind.isNested() ? 1 : 0)
                + members.stream()
                        .mapToInt(member -> member.type().depth())
                        .max()
                        .orElse(0);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DataType that
                && kind == that.kind
                && size == that.size
                && scale == that.scale
                && Objects.equals(nativeName, that.nativeName)
                && (!kind.isNested() || members.equals(that.members));
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, size, scale, nativeName);
    }

    @Override
    public String toString() {
        if (!nativeName.isEmpty()) {
            return nativeName;
        }
        if (kind.isNested()) {
            return spellNested(DataType::toString);
        }
        String name = kind.name().toLowerCase(Locale.ROOT);
        if (!bounded()) {
            return name;
        }
        return name + "(" + size + (kind == TypeKind.DECIMAL ? "," + scale : "") + ")";
    }

    /** Such as {@code struct<id: int32, "unit price": array<decimal>>}. */
    String spellNested(Function<DataType, String> spelling) {
        return members.stream()
                .map(member ->
                        (kind == TypeKind.STRUCT ? quoted(member.name()) + ": " : "") + spelling.apply(member.type()))
                .collect(joining(", ", kind.name().toLowerCase(Locale.ROOT) + "<", ">"));
    }

    private static String quoted(String name) {
        return name.matches("\\w+") ? name : '"' + name.replace("\"", "\"\"") + '"';
    }
}
