package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.RowImage;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.row.Value;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.jdbc.mysql.MySqlDialect;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns of a table that identify its rows and tie them to others, and their values in a row. */
final class KeyColumns {

    private static final Set<TypeKind> SPELT = EnumSet.of(
            TypeKind.INT16,
            TypeKind.INT32,
            TypeKind.INT64,
            TypeKind.DECIMAL,
            TypeKind.CHAR,
            TypeKind.VARCHAR,
            TypeKind.TEXT,
            TypeKind.BYTES,
            TypeKind.UUID,
            TypeKind.DATE,
            TypeKind.LOCAL_DATETIME);

    /** Each value as its {@link Value#bytes}, and null for NULL. */
    record Row(List<@Nullable ByteBuffer> values) {}

    private final TableSchema table;
    private final List<Integer> places;
    private final TableSchema schema;
    private final RowBatchBuilder packer;

    KeyColumns(TableSchema table, Set<String> names) {
        this.table = table;
        this.places = IntStream.range(0, table.columns().size())
                .filter(i -> names.contains(table.columns().get(i).name()))
                .boxed()
                .toList();
        this.schema =
                table.withColumns(places.stream().map(table.columns()::get).toList());
        this.packer = new RowBatchBuilder(schema);
    }

    /** Whether a query can name exactly the values of these columns. The server matches labels by their numbers. */
    static boolean canSpell(TableSchema table, Set<String> names) {
        return names.stream()
                .allMatch(name -> table.column(name)
                        .filter(column -> SPELT.contains(column.type().kind())
                                && !column.declaredType().matches("(?s)(enum|set)\\(.*"))
                        .isPresent());
    }

    List<String> names() {
        return schema.columnNames();
    }

    /** Nothing if a value cannot be read. */
    Optional<Row> of(RowImage image) {
        image.putRow(places, packer);
        RowBatch packed = packer.buildSmall();
        return packed.size() == 1 && packed.zeroDates() == 0
                ? Optional.of(rows(packed).get(0))
                : Optional.empty();
    }

    /** The good rows of a batch that has just these columns. */
    List<Row> rows(RowBatch batch) {
        List<Row> rows = new ArrayList<>();
        for (RowCursor row = batch.cursor(); row.next(); ) {
            rows.add(copy(row));
        }
        return rows;
    }

    private static Row copy(RowCursor row) {
        List<@Nullable ByteBuffer> values = new ArrayList<>(row.size());
        for (int column = 0; column < row.size(); column++) {
            values.add(
                    row.isNull(column)
                            ? null
                            : ByteBuffer.wrap(row.getValue(column).bytes()));
        }
        return new Row(values);
    }

    /** A row's values in some columns as literals, or nothing if one is NULL. */
    Optional<List<String>> literals(Row row, List<String> columns) {
        List<String> literals = new ArrayList<>();
        for (String name : columns) {
            ByteBuffer value = row.values().get(names().indexOf(name));
            if (value == null) {
                return Optional.empty();
            }
            literals.add(literal(schema.column(name).orElseThrow().type(), bytes(value)));
        }
        return Optional.of(literals);
    }

    Set<List<String>> literals(Collection<Row> rows, List<String> columns) {
        return rows.stream().flatMap(row -> literals(row, columns).stream()).collect(Collectors.toSet());
    }

    private static String literal(DataType type, byte[] value) {
        String text = Value.of(value).text(type);
        return switch (type.kind()) {
            case INT16, INT32, INT64, DECIMAL -> text;
            case BYTES -> "x'" + HexFormat.of().formatHex(value) + "'";
            case CHAR -> MySqlDialect.INSTANCE.literal(text.replaceFirst(" +$", ""));
            default -> MySqlDialect.INSTANCE.literal(text);
        };
    }

    /** Whether values that differ can be the same to the server. */
    boolean hasText(List<String> columns) {
        return columns.stream()
                .anyMatch(
                        name -> schema.column(name).orElseThrow().type().kind().isPackedAsText());
    }

    /** A row of the whole table that knows only these columns. */
    RowImage image(Row row) {
        return image(row, places);
    }

    private RowImage image(Row row, List<Integer> columns) {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        row.values().stream().filter(Objects::nonNull).forEach(value -> data.writeBytes(bytes(value)));
        RowImage image = new RowImage(asPacked(), data.toByteArray());
        for (int column = 0, at = 0; column < columns.size(); column++) {
            ByteBuffer value = row.values().get(column);
            image.set(columns.get(column), at, value == null ? RowImage.NULL : value.limit());
            at += value == null ? 0 : value.limit();
        }
        return image;
    }

    /** A row of a batch that has all of the table's columns. */
    RowImage image(RowBatch batch, int row) {
        return image(
                copy(batch.cursor().moveTo(row)),
                IntStream.range(0, table.columns().size()).boxed().toList());
    }

    private RowImage.Decoder[] asPacked() {
        RowImage.Decoder[] decoders = new RowImage.Decoder[table.columns().size()];
        Arrays.fill(decoders, (RowImage.Decoder) (data, at, length, out) -> out.putBytes(data, at, length));
        return decoders;
    }

    @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole array.
    private static byte[] bytes(ByteBuffer value) {
        return value.array();
    }
}
