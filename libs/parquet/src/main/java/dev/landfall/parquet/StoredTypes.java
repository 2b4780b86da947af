package dev.landfall.parquet;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.NestedTypes;
import dev.landfall.connector.schema.TypeKind;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;

/**
 * The Parquet types in which Landfall stores its own. A type that Parquet has no exact form for is stored as text. The
 * footer notes each leaf's own type, so that Landfall reads a file back as the table that it was written from.
 */
final class StoredTypes {
    static final String CREATED_BY = "landfall version 0.1.0";

    /** The format allows wider decimals, but Spark refuses them and DuckDB rounds them to doubles. */
    static final int MAX_PRECISION = 38;

    private static final int INT32_PRECISION = 9;
    private static final int INT64_PRECISION = 18;
    private static final int UUID_BYTES = 16;
    private static final String NOTE = "landfall.leaf.types";

    private StoredTypes() {}

    static DataType of(DataType source) {
        DataType type = NestedTypes.structureOf(source);
        if (type.kind() == TypeKind.NATIVE) {
            return DataType.of(TypeKind.TEXT);
        } else if (!type.kind().isNested()) {
            return new DataType(type.kind(), type.size(), type.scale(), "");
        } else if (type.members().isEmpty()) {
            // A group must have a field.
            return DataType.of(TypeKind.JSON);
        }
        List<DataType.Member> members = type.members().stream()
                .map(member -> new DataType.Member(member.name(), of(member.type())))
                .toList();
        return new DataType(type.kind(), DataType.UNBOUNDED, 0, "", members);
    }

    /** The schema's element for a type that is not nested. It has both the current annotation and the older one. */
    static SchemaElement element(String name, DataType type) {
        SchemaElement element = new SchemaElement(name);
        TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
        return switch (type.kind()) {
            case BOOLEAN -> element.setType(Type.BOOLEAN);
            case INT16 ->
                annotate(element, Type.INT32, LogicalType.INTEGER(new IntType((byte) 16, true)), ConvertedType.INT_16);
            case INT32 -> element.setType(Type.INT32);
            case INT64 -> element.setType(Type.INT64);
            case FLOAT32 -> element.setType(Type.FLOAT);
            case FLOAT64 -> element.setType(Type.DOUBLE);
            case BYTES -> element.setType(Type.BYTE_ARRAY);
            case UUID ->
                element.setType(Type.FIXED_LEN_BYTE_ARRAY)
                        .setType_length(UUID_BYTES)
                        .setLogicalType(LogicalType.UUID(new UUIDType()));
            case JSON, JSONB ->
                annotate(element, Type.BYTE_ARRAY, LogicalType.JSON(new JsonType()), ConvertedType.JSON);
            case DATE -> annotate(element, Type.INT32, LogicalType.DATE(new DateType()), ConvertedType.DATE);
            case TIME ->
                annotate(element, Type.INT64, LogicalType.TIME(new TimeType(false, micros)), ConvertedType.TIME_MICROS);
            case LOCAL_DATETIME, INSTANT ->
                annotate(
                        element,
                        Type.INT64,
                        LogicalType.TIMESTAMP(new TimestampType(type.kind() == TypeKind.INSTANT, micros)),
                        ConvertedType.TIMESTAMP_MICROS);
            case DECIMAL -> decimal(element, type);
            default -> text(element);
        };
    }

    private static SchemaElement decimal(SchemaElement element, DataType type) {
        int precision = type.size();
        if (!type.bounded() || precision > MAX_PRECISION || type.scale() < 0 || type.scale() > precision) {
            return text(element);
        }
        Type physical = precision <= INT32_PRECISION
                ? Type.INT32
                : precision <= INT64_PRECISION ? Type.INT64 : Type.FIXED_LEN_BYTE_ARRAY;
        if (physical == Type.FIXED_LEN_BYTE_ARRAY) {
            element.setType_length(BigInteger.TEN.pow(precision).bitLength() / Byte.SIZE + 1);
        }
        return annotate(
                        element,
                        physical,
                        LogicalType.DECIMAL(new DecimalType(type.scale(), precision)),
                        ConvertedType.DECIMAL)
                .setPrecision(precision)
                .setScale(type.scale());
    }

    private static SchemaElement text(SchemaElement element) {
        return annotate(element, Type.BYTE_ARRAY, LogicalType.STRING(new StringType()), ConvertedType.UTF8);
    }

    private static SchemaElement annotate(SchemaElement element, Type type, LogicalType logical, ConvertedType older) {
        return element.setType(type).setLogicalType(logical).setConverted_type(older);
    }

    /** The footer's note of the leaves' types, such as {@code INT64:-1:0 DECIMAL:12:2}. */
    static KeyValue note(List<DataType> leafTypes) {
        return new KeyValue(NOTE)
                .setValue(leafTypes.stream()
                        .map(type -> type.kind().name() + ":" + type.size() + ":" + type.scale())
                        .collect(joining(" ")));
    }

    /**
     * The leaves' types from a footer's note, or none. Other programs copy such notes into the files that they derive, so
     * it counts only in a file that Landfall wrote.
     */
    static List<DataType> noted(FileMetaData footer) {
        if (!String.valueOf(footer.getCreated_by()).startsWith("landfall ") || !footer.isSetKey_value_metadata()) {
            return List.of();
        }
        return footer.getKey_value_metadata().stream()
                .filter(entry -> entry.getKey().equals(NOTE))
                .flatMap(entry -> Stream.of(entry.getValue().split(" ")))
                .map(type -> type.split(":"))
                .map(parts -> new DataType(
                        TypeKind.valueOf(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2]), ""))
                .toList();
    }
}
