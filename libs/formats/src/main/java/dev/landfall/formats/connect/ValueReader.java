package dev.landfall.formats.connect;

import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Reads the values of one of Connect's types. Each method takes a value that is not null, and throws {@link Malformed}. */
interface ValueReader {
    DataType type();

    /** The value in a form that {@link ValueParser} reads. */
    String text(Json value);

    /** The value as it appears within an array, a map or a struct. */
    default Json nested(Json value) {
        String text = text(value);
        return switch (type().kind().family()) {
            case LONG -> value;
            case DOUBLE -> type().kind() == TypeKind.DECIMAL ? new Json.Digits(text) : value;
            case BOOL, BYTES -> value;
            case STRING, DATE -> new Json.Text(text);
        };
    }

    /** Puts the row's next value; if this throws, it has put nothing. */
    default void put(Json value, RowBatchBuilder out) {
        ValueParser.put(out, type(), text(value));
    }

    /** The same reader with other bounds, or for a string that is the text form of another kind. */
    default ValueReader as(DataType other) {
        return new Spelt(other, this::text);
    }

    /** A type whose values go by way of their text form. */
    record Spelt(DataType type, Function<Json, String> spelling) implements ValueReader {
        @Override
        public String text(Json value) {
            return spelling.apply(value);
        }
    }

    /** An integer of so many bits in Connect, which has an 8-bit type too. */
    record Whole(DataType type, int bits) implements ValueReader {
        @Override
        public String text(Json value) {
            return Long.toString(checked(value));
        }

        @Override
        public void put(Json value, RowBatchBuilder out) {
            long number = checked(value);
            switch (type.kind()) {
                case INT16 -> out.putShort((short) number);
                case INT32 -> out.putInt((int) number);
                default -> out.putLong(number);
            }
        }

        private long checked(Json value) {
            long number = value.asLong();
            if (number >> (bits - 1) != number >> (Long.SIZE - 1)) {
                throw new Malformed("the value is out of the range of int" + bits);
            }
            return number;
        }
    }

    record Binary(DataType type) implements ValueReader {
        @Override
        public String text(Json value) {
            return "\\x" + HexFormat.of().formatHex(value.asBytes());
        }

        @Override
        public void put(Json value, RowBatchBuilder out) {
            byte[] bytes = value.asBytes();
            if (type.bounded() && bytes.length > type.size()) {
                throw new Malformed("the value has " + bytes.length + " bytes");
            }
            out.putBytes(bytes);
        }

        @Override
        public ValueReader as(DataType other) {
            return new Binary(other);
        }
    }

    /** An array, a map or a struct, which lands as JSON. */
    record Nested(UnaryOperator<Json> conversion) implements ValueReader {
        @Override
        public DataType type() {
            return DataType.of(TypeKind.JSON);
        }

        @Override
        public String text(Json value) {
            return nested(value).spelt();
        }

        @Override
        public Json nested(Json value) {
            return conversion.apply(value);
        }
    }
}
