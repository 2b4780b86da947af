package dev.landfall.writer.mysql;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.jdbc.mysql.MySqlServer;
import dev.landfall.jdbc.mysql.MySqlTypes;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** Chooses the type that each column has in the target. */
record StoredTypes(MySqlServer server) {
    static final int MAX_VARCHAR = 16_383;
    static final int MAX_VARBINARY = 65_000;

    static final int MAX_PRECISION = 65;
    static final int MAX_SCALE = 30;
    private static final int MICROSECOND_DIGITS = 6;

    /**
     * The spellings that only MySQL and MariaDB give to such values. A text type is not among them, since its limit is in
     * bytes of an unknown character set; nor a label with a question mark, which the catalog puts for any emoji.
     */
    private static final Pattern KEPT = Pattern.compile(
            "((tiny|small|medium|big)?int|decimal|float|double)(\\(\\d+(,\\d+)?\\))?( unsigned)?( zerofill)?"
                    + "|(year|time|datetime|timestamp|char|binary)(\\(\\d+\\))?|(tiny|medium)?blob"
                    + "|geometry(collection)?|geomcollection|(multi)?(point|linestring|polygon)"
                    + "|(enum|set)\\((?:'[^'\\\\?]*+',?)++\\)");

    private static final Pattern MAPPABLE = Pattern.compile(
            KEPT + "|(varchar|varbinary|bit)\\(\\d+\\)|(tiny|medium|long)?text|longblob|date|json|uuid|inet[46]");
    private static final Map<String, String> SYNONYMS = Map.of(
            "integer", "int",
            "numeric", "decimal",
            "real", "double",
            "bool", "tinyint(1)",
            "boolean", "tinyint(1)");
    private static final Map<String, String> DEFAULT_BOUNDS =
            Map.of("decimal", "decimal(10,0)", "char", "char(1)", "binary", "binary(1)", "bit", "bit(1)");

    /** The model with each column's declared type as the target spells it. */
    TableSchema stored(TableSchema model) {
        Map<String, SqlType> types = new LinkedHashMap<>();
        model.columns()
                .forEach(column ->
                        types.put(column.name(), choose(column, model.key().contains(column.name()))));
        SizeLimits.fitKey(types, model.key());
        SizeLimits.fitRow(types, model.key());
        return model.withColumns(model.columns().stream()
                .map(column -> typed(column, requireNonNull(types.get(column.name()))))
                .toList());
    }

    Column typed(Column column, SqlType type) {
        return new Column(
                column.name(),
                logical(type),
                type.toString(),
                column.nullable(),
                column.defaultValue(),
                column.comment());
    }

    private DataType logical(SqlType type) {
        if (type.is("json") && server.mariadb()) {
            return DataType.of(TypeKind.JSON);
        }
        return type.hasLabels() ? DataType.of(TypeKind.TEXT) : MySqlTypes.parse(type.toString());
    }

    /** A logical type that remembers its spelling, since several of MySQL's types share each. */
    DataType spelt(SqlType type) {
        DataType logical = logical(type);
        return new DataType(logical.kind(), logical.size(), logical.scale(), type.toString());
    }

    /** Reads a type as a user writes it. */
    DataType parse(String typed) {
        String[] parts = typed.strip().split("(?=')", 2);
        String start = parts[0].toLowerCase(Locale.ROOT)
                .replaceAll(" +", " ")
                .replaceAll(" ?([(,]) ?| (\\))", "$1$2")
                .replace("double precision", "double");
        String name = start.split("[ (]", 2)[0];
        String spelling = SYNONYMS.getOrDefault(name, name) + start.substring(name.length());
        spelling = DEFAULT_BOUNDS.getOrDefault(spelling, spelling) + (parts.length > 1 ? parts[1] : "");
        // FLOAT(p) is a FLOAT or a DOUBLE, depending on p.
        if (!MAPPABLE.matcher(spelling).matches() || spelling.matches("float\\(\\d+\\).*|.*\\(\\d{7,}.*")) {
            throw LandfallException.usage(typed + " is not the name of a built-in type.");
        }
        return spelt(SqlType.of(spelling));
    }

    private SqlType choose(Column column, boolean inKey) {
        DataType type = column.type();
        String declared = column.declaredType();
        if (declared.equals(type.nativeName()) && (type.kind() != TypeKind.NATIVE || isOwnAddress(declared))) {
            return SqlType.of(declared);
        }
        boolean kept = KEPT.matcher(declared).matches()
                // On some servers a TIMESTAMP that cannot be NULL sets itself on each update.
                && !(inKey && declared.startsWith("timestamp"))
                && (!declared.startsWith("decimal") || nearest(type).is("decimal"))
                && logical(SqlType.of(declared)).equals(type);
        if (kept || isOwnAddress(declared) || (declared.equals("json") && type.kind() == TypeKind.JSONB)) {
            return SqlType.of(declared);
        }
        return nearest(type);
    }

    private boolean isOwnAddress(String declared) {
        return server.mariadb() && declared.matches("inet[46]");
    }

    /** The nearest type that holds a logical type's values. */
    SqlType nearest(DataType type) {
        int size = type.size();
        return switch (type.kind()) {
            case BOOLEAN -> SqlType.of("tinyint", 1);
            case INT16 -> SqlType.of("smallint");
            case INT32 -> SqlType.of("int");
            case INT64 -> SqlType.of("bigint");
            case DECIMAL -> decimal(type);
            case FLOAT32 -> SqlType.of("float");
            case FLOAT64 -> SqlType.of("double");
            case CHAR -> type.bounded() && size <= 255 ? SqlType.of("char", size) : text(size);
            case VARCHAR -> text(size);
            case TEXT, NATIVE -> SqlType.LONGTEXT;
            // MySQL's JSON rounds long numbers; MariaDB's is text with a check.
            case JSON, JSONB, ARRAY, STRUCT, MAP -> server.mariadb() ? SqlType.of("json") : SqlType.LONGTEXT;
            // MariaDB's UUID refuses some values, and MySQL has none.
            case UUID -> SqlType.of("char", 36);
            case BITS -> type.bounded() && size <= Long.SIZE ? SqlType.of("bit", size) : text(size);
            case DATE -> SqlType.of("date");
            case TIME -> clock("time", type);
            case LOCAL_DATETIME, INSTANT -> clock("datetime", type);
            case INTERVAL -> SqlType.of("varchar", 64);
            case BYTES -> type.bounded() && size <= MAX_VARBINARY ? SqlType.of("varbinary", size) : SqlType.LONGBLOB;
        };
    }

    private static SqlType text(int size) {
        return size == DataType.UNBOUNDED || size > MAX_VARCHAR ? SqlType.LONGTEXT : SqlType.of("varchar", size);
    }

    private static SqlType clock(String name, DataType type) {
        int digits = type.bounded() ? Math.min(type.size(), MICROSECOND_DIGITS) : MICROSECOND_DIGITS;
        return digits == 0 ? SqlType.of(name) : SqlType.of(name, digits);
    }

    private static SqlType decimal(DataType type) {
        int scale = type.bounded() ? Math.max(type.scale(), 0) : MAX_SCALE;
        int precision = type.bounded() ? Math.max(type.size() - type.scale(), 0) + scale : MAX_PRECISION;
        return precision > MAX_PRECISION || scale > MAX_SCALE
                ? SqlType.LONGTEXT
                : SqlType.of("decimal(" + precision + "," + scale + ")");
    }
}
