package dev.landfall.engine.plan;

import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.formats.table.InferredColumns;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives inferred decimals a precision and a scale, for a target that would store them as text otherwise. It reads the
 * rows once to measure them. A column whose values do not all fit stays unbounded, so nothing is ever rounded.
 *
 * @param precision the most digits that the target's decimals can have
 * @param current the table whose types the rows must keep to, if there is one
 * @param grows whether later loads will add rows, for whose digits there must be room
 */
record DecimalBounds(int precision, @Nullable TableSchema current, boolean grows) {
    private static final int GROWING_SCALE = 9;

    /** The model of a scan's rows, with the bounds that their values allow. */
    TableModel apply(TableModel wanted, Scan scan) {
        List<String> names = scan.schema().columnNames();
        Map<String, Digits> measured = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            String name = wanted.columnNames().getOrDefault(names.get(i), "");
            if (wanted.schema().column(name).filter(this::mayBeBounded).isPresent()) {
                measured.put(name, new Digits(i));
            }
        }
        if (measured.isEmpty()) {
            return wanted;
        }
        for (Split split : scan.split(new SplitHints(1, 1, null)).splits()) {
            scan.open(split).drain(batch -> {
                for (RowCursor row = batch.cursor(); row.next(); ) {
                    for (Digits digits : measured.values()) {
                        digits.add(row);
                    }
                }
            });
        }
        return wanted.withSchema(wanted.schema()
                .withColumns(wanted.schema().columns().stream()
                        .map(column -> bounded(column, measured.get(column.name())))
                        .toList()));
    }

    private Column bounded(Column column, @Nullable Digits digits) {
        if (digits == null) {
            return column;
        }
        DataType type = storedDecimal(column).orElseGet(() -> newType(digits));
        return digits.fit(type) ? column.readAs(type) : column;
    }

    private boolean mayBeBounded(Column column) {
        return InferredColumns.isInferred(column)
                && column.type().kind() == TypeKind.DECIMAL
                && storedDecimal(column).map(DataType::bounded).orElse(true);
    }

    private Optional<DataType> storedDecimal(Column column) {
        return Optional.ofNullable(current)
                .flatMap(table -> table.column(column.name()))
                .map(Column::type)
                .filter(type -> type.kind() == TypeKind.DECIMAL);
    }

    private DataType newType(Digits digits) {
        int most = Math.max(0, precision - digits.whole);
        int scale = digits.writtenScale;
        if (grows) {
            // Long fractions are mostly printed floats, whose length varies. They get half of the spare digits.
            scale = scale < GROWING_SCALE ? GROWING_SCALE : (scale + most) / 2;
        }
        return DataType.decimal(precision, Math.min(Math.max(scale, digits.writtenScale), most));
    }

    /** The most digits that one column's values have before and after the point. */
    private static final class Digits {
        private final int column;
        private boolean finite = true;
        private int whole;
        private int writtenScale;

        /** This leaves out the zeros at a fraction's end. */
        private int neededScale;

        Digits(int column) {
            this.column = column;
        }

        void add(RowCursor row) {
            if (row.isNull(column)) {
                return;
            } else if (!row.isFinite(column)) {
                finite = false;
                return;
            }
            BigDecimal value = row.getDecimal(column);
            writtenScale = Math.max(writtenScale, value.scale());
            if (value.signum() != 0) {
                whole = Math.max(whole, value.precision() - value.scale());
            }
            if (value.scale() > neededScale) {
                neededScale = Math.max(neededScale, value.stripTrailingZeros().scale());
            }
        }

        boolean fit(DataType type) {
            return finite && neededScale <= type.scale() && whole <= type.size() - type.scale();
        }
    }
}
