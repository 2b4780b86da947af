package dev.landfall.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.convert.ValueConverter;
import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.Value;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A column as a step finds it, and the ways to read its values. Each function is for one thread. */
record Field(TablePath table, Column column, ColumnFormats formats) {
    static final DataType TEXT = DataType.of(TypeKind.TEXT);

    TypeKind kind() {
        return column.type().kind();
    }

    Field withType(DataType type) {
        return new Field(table, column.withType(type), formats);
    }

    UnaryOperator<Value> to(DataType type) {
        return new ValueConverter(table, column, type, formats)::convert;
    }

    /** The text that a column of text would get. */
    Function<Value, String> text() {
        return to(TEXT).andThen(Field::decode);
    }

    /** Text of this column's length, for a step that makes no value longer. */
    DataType noLonger() {
        boolean bounded = (kind() == TypeKind.CHAR || kind() == TypeKind.VARCHAR)
                && column.type().bounded();
        return bounded ? DataType.of(TypeKind.VARCHAR, column.type().size()) : TEXT;
    }

    /** Changes each value's text, and leaves NULL alone. */
    Step.Typed editing(DataType type, UnaryOperator<String> edit) {
        Function<Value, String> text = text();
        return new Step.Typed(type, value -> value == null ? null : encode(edit.apply(text.apply(value))));
    }

    /** Reads a value's text form, as a reject has it; null if it is not one of this type. */
    @Nullable
    Value parse(String text) {
        RowBatchBuilder out = new RowBatchBuilder(new TableSchema(table, List.of(column), List.of(), null));
        out.beginRow();
        ValueParser.put(out, column.type(), text);
        out.endRow();
        RowBatch parsed = out.buildSmall();
        return parsed.size() == 0 ? null : parsed.cursor().moveTo(0).getValue(0);
    }

    private static String decode(Value utf8) {
        String text = utf8.text(TEXT);
        if (text.indexOf('\uFFFD') >= 0 && !Arrays.equals(text.getBytes(UTF_8), utf8.bytes())) {
            throw new IllegalArgumentException("The value is not text in UTF-8.");
        }
        return text;
    }

    static Value encode(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                throw new IllegalArgumentException("A character would be cut in half.");
            }
        }
        return Value.of(utf8);
    }
}
