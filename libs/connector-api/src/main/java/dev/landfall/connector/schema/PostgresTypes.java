package dev.landfall.connector.schema;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** PostgreSQL's built-in types as logical types, and back. */
public final class PostgresTypes {
    private static final Pattern SPELLING = Pattern.compile("([a-z ]+?)(?:\\((\\d+)(?:,(-?\\d+))?\\))?( with.*)?");
    private static final Pattern SAFE_NATIVE_NAME =
            Pattern.compile("(?:\"char\"|\"bit\"|[a-z][a-z0-9_ ]*(?:\\(\\d+(?:,-?\\d+)?\\))?[a-z ]*)(?:\\[])?");
    private static final int MAX_VARCHAR = 10_485_760;

    /** Each kind as format_type spells it, with %s where its bounds go. */
    private static final Map<TypeKind, String> NAMES = Map.ofEntries(
            Map.entry(TypeKind.BOOLEAN, "boolean"),
            Map.entry(TypeKind.INT16, "smallint"),
            Map.entry(TypeKind.INT32, "integer"),
            Map.entry(TypeKind.INT64, "bigint"),
            Map.entry(TypeKind.DECIMAL, "numeric%s"),
            Map.entry(TypeKind.FLOAT32, "real"),
            Map.entry(TypeKind.FLOAT64, "double precision"),
            Map.entry(TypeKind.CHAR, "character%s"),
            Map.entry(TypeKind.VARCHAR, "character varying%s"),
            Map.entry(TypeKind.TEXT, "text"),
            Map.entry(TypeKind.JSON, "json"),
            Map.entry(TypeKind.JSONB, "jsonb"),
            Map.entry(TypeKind.UUID, "uuid"),
            Map.entry(TypeKind.BITS, "bit%s"),
            Map.entry(TypeKind.DATE, "date"),
            Map.entry(TypeKind.TIME, "time%s without time zone"),
            Map.entry(TypeKind.LOCAL_DATETIME, "timestamp%s without time zone"),
            Map.entry(TypeKind.INSTANT, "timestamp%s with time zone"),
            Map.entry(TypeKind.INTERVAL, "interval%s"),
            Map.entry(TypeKind.BYTES, "bytea"));

    private static final Map<String, TypeKind> KINDS = NAMES.entrySet().stream()
            .collect(Collectors.toMap(entry -> entry.getValue().replace("%s", ""), Map.Entry::getKey));

    private PostgresTypes() {}

    /** The logical type of a type as {@code format_type} spells it. */
    public static DataType parse(String spelling) {
        if (spelling.equals("bpchar")) {
            return DataType.of(TypeKind.CHAR);
        }
        Matcher parts = SPELLING.matcher(spelling);
        TypeKind kind = parts.matches() ? KINDS.get(parts.group(1) + requireNonNullElse(parts.group(4), "")) : null;
        if (kind == null) {
            return DataType.nativeType(spelling);
        }
        if (parts.group(2) == null) {
            return DataType.of(kind);
        }
        int size = Integer.parseInt(parts.group(2));
        return new DataType(kind, size, parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)), "");
    }

    /** The type of the column that PostgreSQL gets for a logical type, as {@code format_type} spells it. */
    public static String spell(DataType type) {
        if (type.kind().isNested()) {
            // PostgreSQL's arrays of arrays must be rectangular, so only an array of scalars can be one of its own.
            boolean scalars = type.kind() == TypeKind.ARRAY
                    && !type.element().kind().isNested()
                    && !type.element().nativeName().endsWith("[]");
            return scalars ? spell(type.element()) + "[]" : "jsonb";
        }
        String name = NAMES.get(type.kind());
        if (name == null) {
            if (!SAFE_NATIVE_NAME.matcher(type.nativeName()).matches()) {
                throw LandfallException.failed(type.nativeName() + " is not one of PostgreSQL's built-in types.");
            }
            return type.nativeName();
        }
        if (type.kind() == TypeKind.CHAR && !type.bounded()) {
            return "bpchar";
        }
        if (type.kind() == TypeKind.DECIMAL && type.bounded()) {
            return "numeric(" + type.size() + "," + type.scale() + ")";
        }
        if (type.kind() == TypeKind.VARCHAR && type.bounded()) {
            // MySQL allows lengths that PostgreSQL does not.
            return type.size() > MAX_VARCHAR ? "text" : "character varying(" + Math.max(type.size(), 1) + ")";
        }
        return name.replace("%s", type.bounded() ? "(" + type.size() + ")" : "");
    }
}
