package dev.landfall.connector.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Types as users spell them in models and transforms: as SQL does, whichever database the target is. */
public final class TypeNames {

    private static final Pattern TYPE =
            Pattern.compile("([a-z][a-z0-9 ]*?) ?(?:\\( ?(\\d{1,8})(?: ?, ?(\\d{1,4}))? ?\\))?");

    private static final Pattern NESTED = Pattern.compile("(?is)(array|struct|map)\\s*<(.*)>");
    private static final Pattern FIELD =
            Pattern.compile("(?s)(?:\"((?:[^\"]++|\"\")++)\"|([^\\s:\"]++))(?:\\s*+:\\s*+|\\s++)(.+)");

    /** The first name of each is the one that a drafted model has. */
    private static final Map<TypeKind, List<String>> NAMES = new EnumMap<>(Map.ofEntries(
            Map.entry(TypeKind.BOOLEAN, List.of("boolean", "bool")),
            Map.entry(TypeKind.INT16, List.of("smallint", "int2", "tinyint")),
            Map.entry(TypeKind.INT32, List.of("integer", "int", "int4")),
            Map.entry(TypeKind.INT64, List.of("bigint", "long", "int8")),
            Map.entry(TypeKind.DECIMAL, List.of("numeric", "decimal")),
            Map.entry(TypeKind.FLOAT32, List.of("real", "float4")),
            Map.entry(TypeKind.FLOAT64, List.of("double", "double precision", "float", "float8")),
            Map.entry(TypeKind.CHAR, List.of("char")),
            Map.entry(TypeKind.VARCHAR, List.of("varchar")),
            Map.entry(TypeKind.TEXT, List.of("text", "string")),
            Map.entry(TypeKind.JSON, List.of("json")),
            Map.entry(TypeKind.JSONB, List.of("jsonb")),
            Map.entry(TypeKind.UUID, List.of("uuid")),
            Map.entry(TypeKind.DATE, List.of("date")),
            Map.entry(TypeKind.TIME, List.of("time")),
            Map.entry(TypeKind.LOCAL_DATETIME, List.of("timestamp", "datetime", "timestamp without time zone")),
            Map.entry(TypeKind.INSTANT, List.of("timestamptz", "instant", "timestamp with time zone")),
            Map.entry(TypeKind.INTERVAL, List.of("interval")),
            Map.entry(TypeKind.BYTES, List.of("bytes", "bytea", "blob"))));

    private TypeNames() {}

    /** Throws an {@link IllegalArgumentException} that says what is wrong. */
    public static DataType parse(String typed) {
        return parse(typed.strip(), 0);
    }

    private static DataType parse(String typed, int depth) {
        if (depth > DataType.MAX_DEPTH) {
            throw new IllegalArgumentException("a type may be nested at most " + DataType.MAX_DEPTH + " deep");
        }
        if (typed.endsWith("[]")) {
            return DataType.array(parse(typed.substring(0, typed.length() - 2).strip(), depth + 1));
        }
        Matcher nested = NESTED.matcher(typed);
        if (!nested.matches()) {
            return parseScalar(typed);
        }
        List<String> members = split(nested.group(2));
        String kind = nested.group(1).toLowerCase(Locale.ROOT);
        if (kind.equals("struct")) {
            return DataType.struct(
                    members.stream().map(field -> field(field, depth + 1)).toList());
        }
        if (members.size() != (kind.equals("map") ? 2 : 1)) {
            throw new IllegalArgumentException(typed + " should be like array<integer> or map<text, integer>");
        }
        DataType first = parse(members.get(0), depth + 1);
        return kind.equals("map") ? DataType.map(first, parse(members.get(1), depth + 1)) : DataType.array(first);
    }

    private static DataType.Member field(String typed, int depth) {
        Matcher parts = FIELD.matcher(typed);
        if (!parts.matches()) {
            throw new IllegalArgumentException("a struct's field should be like price: numeric(10,2), not " + typed);
        }
        String name = parts.group(1) == null ? parts.group(2) : parts.group(1).replace("\"\"", "\"");
        return new DataType.Member(name, parse(parts.group(3), depth));
    }

    /** Splits at the commas that lie outside all brackets and quotes. */
    private static List<String> split(String members) {
        List<String> parts = new ArrayList<>();
        int open = 0;
        int start = 0;
        boolean quoted = false;
        for (int i = 0; i < members.length(); i++) {
            char next = members.charAt(i);
            quoted ^= next == '"';
            open += quoted ? 0 : next == '<' || next == '(' ? 1 : next == '>' || next == ')' ? -1 : 0;
            if (next == ',' && open == 0 && !quoted) {
                parts.add(members.substring(start, i).strip());
                start = i + 1;
            }
        }
        parts.add(members.substring(start).strip());
        return parts;
    }

    private static DataType parseScalar(String typed) {
        Matcher parts = TYPE.matcher(typed.strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT));
        TypeKind kind = NAMES.entrySet().stream()
                .filter(names -> parts.matches() && names.getValue().contains(parts.group(1)))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no type " + typed + ". Use one of: "
                        + NAMES.values().stream().map(names -> names.get(0)).collect(joining(", "))
                        + ", array<TYPE>, struct<NAME: TYPE, ...>, map<TYPE, TYPE>"));
        if (parts.group(2) == null) {
            return kind == TypeKind.CHAR ? DataType.of(kind, 1) : DataType.of(kind);
        }
        int size = Integer.parseInt(parts.group(2));
        int scale = Integer.parseInt(requireNonNullElse(parts.group(3), "0"));
        boolean sound = switch (kind) {
            case DECIMAL -> size >= 1 && size <= 1000 && scale <= size;
            case CHAR, VARCHAR -> size >= 1 && size <= 10_485_760 && parts.group(3) == null;
            case TIME, LOCAL_DATETIME, INSTANT -> size <= 6 && parts.group(3) == null;
            default -> false;
        };
        if (!sound) {
            throw new IllegalArgumentException(parts.group(1) + " cannot have the size in " + typed);
        }
        return new DataType(kind, size, scale, "");
    }

    /** The name of a type that has no bounds. */
    public static String name(DataType type) {
        return type.kind().isNested()
                ? type.spellNested(TypeNames::name)
                : requireNonNull(NAMES.get(type.kind())).get(0);
    }
}
