package dev.landfall.formats.connect;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.util.Arrays;
import java.util.regex.Pattern;

/** A field of a struct, as a column. */
record Field(Column column, ConnectSchema schema, ValueReader reader) {
    private static final int MAX_PADDED_SIZE = 10 << 20;
    private static final int MAX_SECOND_DIGITS = 6;

    /** A native type's name ends up in DDL, so a message may give nothing but the shape of a built-in type's name. */
    private static final Pattern NATIVE_NAME = Pattern.compile("[a-z][a-z0-9_]{0,62}( varying| precision)?"
            + "(\\(\\d{1,9}(,-?\\d{1,4})?\\))?( with(out)? time zone)?(\\[])?");

    static Field of(String name, ConnectSchema schema, boolean timesAreSpans) {
        ValueReader reader = refined(ValueReaders.of(schema, timesAreSpans), schema);
        Column column = new Column(
                name,
                reader.type(),
                requireNonNullElse(
                        schema.parameter(Names.DECLARED), reader.type().toString()),
                schema.optional() && !"false".equals(schema.parameter(Names.NULLABLE)),
                schema.parameter(Names.DEFAULT),
                schema.doc());
        return new Field(column, schema, reader);
    }

    String name() {
        return column.name();
    }

    /** Applies what {@link ConnectEncoder} says of a type beyond Connect's own words. */
    private static ValueReader refined(ValueReader reader, ConnectSchema schema) {
        String stated = schema.parameter(Names.KIND);
        TypeKind kind = Arrays.stream(TypeKind.values())
                .filter(candidate -> candidate.name().equalsIgnoreCase(stated))
                .findFirst()
                .orElse(null);
        if (kind != null && kind.isNested()) {
            return schema.type().equalsIgnoreCase(kind.name()) ? NestedReader.of(kind, schema) : reader;
        }
        // A transform may have cast the field since, and have left its parameters as they were.
        if (kind == null || (kind != reader.type().kind() && !schema.type().equals("string"))) {
            return reader;
        }
        int size = requireNonNullElse(schema.number(Names.SIZE), DataType.UNBOUNDED);
        return switch (kind) {
            case NATIVE -> {
                String name = requireNonNullElse(schema.parameter(Names.NATIVE), "");
                yield NATIVE_NAME.matcher(name).matches() ? reader.as(DataType.nativeType(name)) : reader;
            }
            case CHAR -> reader.as(sized(kind, size, MAX_PADDED_SIZE));
            case VARCHAR, TEXT, BYTES, BITS -> reader.as(sized(kind, size, Integer.MAX_VALUE));
            case TIME, LOCAL_DATETIME, INSTANT, INTERVAL -> reader.as(sized(kind, size, MAX_SECOND_DIGITS));
            case JSONB -> reader.as(DataType.of(kind));
            default -> reader;
        };
    }

    private static DataType sized(TypeKind kind, int size, int most) {
        if (size < DataType.UNBOUNDED || size > most) {
            throw new Malformed("its schema gives a " + DataType.of(kind) + " the size " + size);
        }
        return DataType.of(kind, size);
    }
}
