package dev.landfall.jdbc.mysql;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The types of MySQL and MariaDB as logical types. */
public final class MySqlTypes {
    private static final Pattern BOUNDS = Pattern.compile("\\w+\\((\\d+)(?:,(\\d+))?\\)");

    private MySqlTypes() {}

    /** The logical type of a type as the catalog spells it, such as {@code int(10) unsigned}. */
    public static DataType parse(String spelling) {
        Matcher bounds = BOUNDS.matcher(spelling);
        boolean bounded = bounds.lookingAt();
        int size = bounded ? Integer.parseInt(bounds.group(1)) : 0;
        int scale = bounded && bounds.group(2) != null ? Integer.parseInt(bounds.group(2)) : 0;
        boolean unsigned = spelling.contains(" unsigned");
        return switch (name(spelling)) {
            case "tinyint", "year" -> DataType.of(TypeKind.INT16);
            case "smallint" -> DataType.of(unsigned ? TypeKind.INT32 : TypeKind.INT16);
            case "mediumint" -> DataType.of(TypeKind.INT32);
            case "int" -> DataType.of(unsigned ? TypeKind.INT64 : TypeKind.INT32);
            case "bigint" -> unsigned ? DataType.decimal(20, 0) : DataType.of(TypeKind.INT64);
            case "decimal" -> DataType.decimal(size, scale);
            case "float" -> DataType.of(TypeKind.FLOAT32);
            case "double" -> DataType.of(TypeKind.FLOAT64);
            // The server strips a CHAR's trailing spaces, and a CHAR elsewhere would put them back.
            case "char", "varchar" -> DataType.of(TypeKind.VARCHAR, size);
            case "bit" -> DataType.of(TypeKind.BITS, size);
            case "date" -> DataType.of(TypeKind.DATE);
            case "time" -> DataType.of(TypeKind.INTERVAL, size);
            case "datetime" -> DataType.of(TypeKind.LOCAL_DATETIME, size);
            case "timestamp" -> DataType.of(TypeKind.INSTANT, size);
            case "binary", "varbinary" -> DataType.of(TypeKind.BYTES, size);
            case "tinyblob",
                    "blob",
                    "mediumblob",
                    "longblob",
                    "vector",
                    "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geometrycollection",
                    "geomcollection" -> DataType.of(TypeKind.BYTES);
            case "json" -> DataType.of(TypeKind.JSONB);
            case "uuid" -> DataType.of(TypeKind.UUID);
            case "inet4", "inet6" -> DataType.nativeType("inet");
            default -> DataType.of(TypeKind.TEXT);
        };
    }

    static String name(String spelling) {
        return spelling.split("[ (]", 2)[0];
    }
}
