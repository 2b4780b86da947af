package dev.landfall.transform;

import dev.landfall.connector.row.Value;
import dev.landfall.connector.schema.Column;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Binds the expressions of one table's steps to its slots, and notes the columns that they miss. For one thread. */
final class Expressions {
    private static final String LEFT_OUT =
            "The change leaves out a large value that this step needs. Give the source's table REPLICA IDENTITY FULL.";

    interface Evaluation {
        @Nullable
        Object of(@Nullable Value[] row);
    }

    record Bound(List<Slot> inputs, Evaluation evaluation) {}

    /** A column that an expression names, and that the rows have yet to show. */
    record Absent(Step step, String column) {}

    private final StepColumns stepColumns;
    private final TransformContext.Columns columns;
    private final Function<Column, Field> fields;
    private final List<Absent> absent = new ArrayList<>();
    private final Set<String> needed = new HashSet<>();

    Expressions(StepColumns stepColumns, TransformContext.Columns columns, Function<Column, Field> fields) {
        this.stepColumns = stepColumns;
        this.columns = columns;
        this.fields = fields;
    }

    /** Those that count as NULL, though their expression does not say that they may be. */
    List<Absent> absent() {
        return absent;
    }

    /** Whether some row has led an expression as far as this absent column. */
    boolean haveNeeded(String column) {
        return needed.contains(column);
    }

    /** Empty if all that it reads has been left out as unchanged, so that its result is unchanged too. */
    Optional<Bound> bind(Step step, Expression expression) {
        List<String> names = expression.columns();
        List<Slot> inputs = new ArrayList<>();
        List<Evaluation> readers = new ArrayList<>();
        BitSet doubtful = new BitSet();
        for (String name : names) {
            Slot slot = stepColumns.named(name).orElse(null);
            if (slot != null) {
                inputs.add(slot);
                readers.add(reader(slot));
            } else if (columns == TransformContext.Columns.SO_FAR) {
                if (!expression.mayLack(name)) {
                    absent.add(new Absent(step, name));
                    doubtful.set(readers.size());
                }
                readers.add(row -> null);
            } else if (columns != TransformContext.Columns.SOME) {
                throw stepColumns.absent(
                        step,
                        name,
                        step.table() == null
                                ? ". If the step is for another table, put that table's name and a colon before it"
                                : "");
            }
        }
        if (readers.size() < names.size()) {
            return inputs.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Bound(inputs, row -> {
                        throw new IllegalArgumentException(LEFT_OUT);
                    }));
        }
        IntConsumer onUse = column -> {
            if (doubtful.get(column)) {
                needed.add(names.get(column));
            }
        };
        return Optional.of(new Bound(inputs, row -> {
            @Nullable Object[] values = new Object[readers.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = readers.get(i).of(row);
            }
            return expression.evaluate(values, onUse);
        }));
    }

    private Evaluation reader(Slot slot) {
        Function<Value, Object> reader = Expression.reader(fields.apply(slot.column()));
        return row -> {
            Value value = row[slot.index()];
            return value == null ? null : reader.apply(value);
        };
    }
}
