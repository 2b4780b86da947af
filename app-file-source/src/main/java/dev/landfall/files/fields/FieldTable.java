package dev.landfall.files.fields;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.convert.DatePattern;
import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A source of one table, whose columns are declared fields.
 *
 * @param parts what is read at once, each with its description
 */
record FieldTable(String name, String identity, TableSchema schema, List<Part> parts, long estimatedRows)
        implements Source, Scan {

    /** A file, or a share of the generated rows. */
    record Part(String description, Function<TableSchema, SplitReader> opener) {}

    static TableSchema schema(List<Field> fields) {
        return new TableSchema(
                new TablePath("", "rows"),
                IntStream.range(0, fields.size())
                        .mapToObj(i ->
                                Column.of("column_" + (i + 1), fields.get(i).dataType()))
                        .toList(),
                List.of(),
                null);
    }

    /** Packs a field's text in its type, or marks the row as unreadable. */
    static void put(RowBatchBuilder out, Field field, DataType type, @Nullable String text) {
        DatePattern format = field.format();
        if (text == null) {
            out.putNull();
        } else if (format != null) {
            format.put(out, type, text);
        } else if (field.type() == Field.Type.BYTES) {
            out.putBytes(text.getBytes(UTF_8));
        } else if (field.type() == Field.Type.DATE && text.length() == "yyyyMMdd".length()) {
            ValueParser.put(out, type, text.replaceFirst("^(\\d{4})(\\d\\d)(\\d\\d)$", "$1-$2-$3"));
        } else if (field.type() == Field.Type.LONG && text.indexOf('.') > 0) {
            ValueParser.put(out, type, text.replaceFirst("^(-?\\d+)\\.0*$", "$1"));
        } else {
            ValueParser.put(out, type, text);
        }
    }

    @Override
    public List<SourceTable> tables() {
        return List.of(new SourceTable(schema.path(), SourceTable.Kind.TABLE));
    }

    @Override
    public Scan scan(SourceTable table, Selection selection, @Nullable String position) {
        return new FieldTable(name, identity, selection.whole(schema), parts, estimatedRows);
    }

    @Override
    public SplitPlan split(SplitHints hints) {
        return new SplitPlan(
                IntStream.range(0, parts.size())
                        .mapToObj(i -> new Split(i + 1, "", parts.get(i).description()))
                        .toList(),
                false,
                estimatedRows);
    }

    @Override
    public SplitReader open(Split split) {
        return parts.get(split.number() - 1).opener().apply(schema);
    }
}
