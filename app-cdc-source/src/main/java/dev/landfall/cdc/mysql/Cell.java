package dev.landfall.cdc.mysql;

import dev.landfall.connector.schema.Column;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * How a column's values lie in a row event.
 *
 * @param type the log's number for it
 * @param prefix how many bytes give a value's length, or 0 if it is always the fixed one
 * @param detail a time's digits after the second, or a decimal's precision times 256 plus its scale
 */
record Cell(int type, int prefix, int fixed, int detail) {
    static final int TINY = 1;
    static final int SHORT = 2;
    static final int LONG = 3;
    static final int FLOAT = 4;
    static final int DOUBLE = 5;
    static final int LONGLONG = 8;
    static final int INT24 = 9;
    static final int DATE = 10;
    static final int YEAR = 13;
    static final int VARCHAR = 15;
    static final int BIT = 16;
    static final int TIMESTAMP = 17;
    static final int DATETIME = 18;
    static final int TIME = 19;
    static final int VECTOR = 242;
    static final int JSON = 245;
    static final int DECIMAL = 246;
    static final int ENUM = 247;
    static final int SET = 248;
    static final int BLOB = 252;
    static final int STRING = 254;
    static final int GEOMETRY = 255;

    /** Reads a column's part of a table map's metadata. Gives null for a type that is not known. */
    static @Nullable Cell read(int type, ByteBuffer metadata) {
        return switch (type) {
            case TINY, YEAR -> new Cell(type, 0, 1, 0);
            case SHORT -> new Cell(type, 0, 2, 0);
            case INT24, DATE -> new Cell(type, 0, 3, 0);
            case LONG -> new Cell(type, 0, 4, 0);
            case LONGLONG -> new Cell(type, 0, 8, 0);
            case FLOAT, DOUBLE -> new Cell(type, 0, metadata.get(), 0);
            case BLOB, GEOMETRY, JSON, VECTOR -> new Cell(type, metadata.get(), 0, 0);
            case VARCHAR -> new Cell(type, Short.toUnsignedInt(metadata.getShort()) > 255 ? 2 : 1, 0, 0);
            case BIT -> new Cell(type, 0, (metadata.get() + 7) / 8 + metadata.get(), 0);
            case TIMESTAMP, DATETIME, TIME -> {
                int digits = metadata.get();
                yield new Cell(type, 0, (type == TIME ? 3 : type == TIMESTAMP ? 4 : 5) + (digits + 1) / 2, digits);
            }
            case DECIMAL -> {
                int precision = metadata.get();
                int scale = metadata.get();
                yield new Cell(
                        type,
                        0,
                        Numbers.decimalBytes(precision - scale) + Numbers.decimalBytes(scale),
                        precision << 8 | scale);
            }
            case STRING -> {
                // Two bits of the real type, inverted, are the top of a long CHAR's length.
                int real = Byte.toUnsignedInt(metadata.get());
                int length = Byte.toUnsignedInt(metadata.get()) | (~real & 0x30) << 4;
                yield real == ENUM || real == SET
                        ? new Cell(real, 0, length, 0)
                        : new Cell(type, length > 255 ? 2 : 1, 0, 0);
            }
            default -> null;
        };
    }

    /** Whether a column of this type is logged so. */
    boolean holds(Column column) {
        int size = column.type().size();
        return switch (Definition.typeName(column.declaredType())) {
            case "tinyint" -> type == TINY;
            case "smallint" -> type == SHORT;
            case "mediumint" -> type == INT24;
            case "int" -> type == LONG;
            case "bigint" -> type == LONGLONG;
            case "float" -> type == FLOAT;
            case "double" -> type == DOUBLE;
            case "decimal" ->
                type == DECIMAL && detail == (size << 8 | column.type().scale());
            case "year" -> type == YEAR;
            case "date" -> type == DATE;
            case "time" -> type == TIME && detail == size;
            case "datetime" -> type == DATETIME && detail == size;
            case "timestamp" -> type == TIMESTAMP && detail == size;
            case "bit" -> type == BIT && fixed == (size + 7) / 8;
            case "enum" -> type == ENUM;
            case "set" -> type == SET;
            case "json" -> type == JSON;
            case "char", "binary", "uuid", "inet4", "inet6" -> type == STRING;
            case "varchar", "varbinary" -> type == VARCHAR;
            case "vector" -> type == VECTOR || type == VARCHAR;
            default -> type == BLOB || type == GEOMETRY;
        };
    }
}
