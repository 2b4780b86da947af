package dev.landfall.engine.plan;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.convert.RowConverter;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.transform.ExcludedColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where each staged column comes from in a source's rows.
 *
 * @param rows the staged columns in the source's types and under the source's names
 * @param origins for each of them, its index in the source's rows; {@link #operation} for a change's delete mark
 * @param unmapped the indexes of the source's columns for which the table has no place, so that a value is a reject
 * @param operation the index of a change table's operation column, or -1
 */
public record RowMapping(
        TableSchema source,
        TableSchema staged,
        TableSchema rows,
        List<Integer> origins,
        List<Integer> unmapped,
        int operation,
        ColumnFormats formats,
        boolean emptyNumberIsNull,
        ExcludedColumns excluded) {

    /** The origin of a column that is left over by position, and gets NULL. */
    static final int PADDED = -2;

    /**
     * Works the mapping out, and fails if a pair of types makes no sense.
     *
     * @param current the table before this load; null if it is new
     * @param staged as {@link ManagedLoad#staged} gives it
     */
    public static RowMapping of(
            Options options, TableSchema source, TableModel model, @Nullable TableSchema current, TableSchema staged) {
        List<String> names = source.columnNames();
        Map<String, Integer> indexes = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            indexes.put(model.columnNames().getOrDefault(names.get(i), ""), i);
        }
        int operation = options.get(CursorOptions.OPERATION_COLUMN)
                .map(typed -> names.indexOf(source.resolve(typed, CursorOptions.OPERATION_COLUMN.toString())
                        .name()))
                .orElse(source.columns().indexOf(ControlColumns.DELETE));
        List<Integer> origins = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        for (Column column : staged.columns()) {
            boolean mark = column.equals(ControlColumns.DELETE);
            int origin = mark ? operation : indexes.getOrDefault(column.name(), PADDED);
            origins.add(origin);
            columns.add(
                    mark
                            ? column
                            : origin == PADDED
                                    ? column.withName("_null_" + column.name())
                                    : source.columns().get(origin));
        }
        List<Integer> unmapped = model.schema().columnNames().stream()
                .filter(name -> staged.column(name).isEmpty()
                        && current != null
                        && current.column(name).isEmpty())
                .flatMap(name -> Stream.ofNullable(indexes.get(name)))
                .filter(index -> !ControlColumns.isOrigin(source.columns().get(index)))
                .toList();
        if (columns.stream().allMatch(ControlColumns.DELETE::equals)) {
            throw LandfallException.usage("%s has none of the columns of %s. Match them up with %s."
                    .formatted(staged.path(), source.path(), MappingOptions.MAP_COLUMN));
        }
        RowMapping mapping = new RowMapping(
                source,
                staged,
                source.withColumns(columns),
                origins,
                unmapped,
                operation,
                MappingOptions.formats(options),
                options.isOn(LoadOptions.EMPTY_NUMBER_IS_NULL),
                ExcludedColumns.of(options));
        mapping.converter();
        return mapping;
    }

    /** The source's columns that decide what lands, or whether it does. */
    public List<String> usedColumns() {
        return Stream.concat(origins.stream(), unmapped.stream())
                .filter(index -> index >= 0)
                .map(source.columnNames()::get)
                .toList();
    }

    void checkFills(List<String> key) {
        for (String column : key) {
            if (staged.column(column).isEmpty()) {
                throw LandfallException.usage(
                        "%s has no column %s to match rows by. Name its key with %s, or the column with %s."
                                .formatted(staged.path(), column, SyncOptions.KEY, MappingOptions.MAP_COLUMN));
            }
        }
    }

    /** Whether a staged column gets NULL for empty text. */
    boolean nullsEmptyText(int column) {
        TypeKind.Family family = staged.columns().get(column).type().kind().family();
        return emptyNumberIsNull
                && (family == TypeKind.Family.LONG || family == TypeKind.Family.DOUBLE)
                && rows.columns().get(column).type().kind().isPackedAsText();
    }

    RowConverter converter() {
        return RowConverter.between(
                rows, staged.columns().stream().map(Column::type).toList(), formats);
    }

    /** A processor for one thread. */
    public RowProcessor processor() {
        return new RowProcessor(this);
    }
}
