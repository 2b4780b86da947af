package dev.landfall.engine.transform;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.core.convert.ColumnFormats;
import dev.landfall.core.error.LandfallException;
import dev.landfall.core.name.Glob;
import dev.landfall.core.row.Value;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.engine.options.TransformOptions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The steps of one table, bound to its columns. For one thread. */
final class Pipeline {
    private static final String LEFT_OUT =
            "The change leaves out a large value that this step needs. Give the source's table REPLICA IDENTITY FULL.";

    private final TableSchema source;
    private final Situation.Columns columns;
    private final ColumnFormats formats;
    private final List<Operation> operations = new ArrayList<>();
    private final List<Step> missed = new ArrayList<>();
    private final List<Absent> unread = new ArrayList<>();
    private final List<String> unpicked = new ArrayList<>();
    private List<Slot> live = new ArrayList<>();
    private int slots;

    Pipeline(TableSchema source, Situation.Columns columns, ColumnFormats formats) {
        this.source = source;
        this.columns = columns;
        this.formats = formats;
        source.columns()
                .forEach(column ->
                        live.add(new Slot(slots++, column, null, Set.of(column.name()), column.name(), Set.of())));
    }

    /** The columns of the rows that come out. */
    List<Slot> outputs() {
        return live;
    }

    List<Operation> operations() {
        return operations;
    }

    /** The source's columns are the first of them. */
    int slots() {
        return slots;
    }

    /** A column that an expression reads, and that the rows have yet to show. */
    record Absent(Step step, String column) {}

    /** Those that count as NULL, though their expression does not say that they may be. */
    List<Absent> unread() {
        return unread;
    }

    /** The selected columns that the rows lack. */
    List<String> unpicked() {
        return unpicked;
    }

    /** Whether the step was to change or test a column, and found none. */
    boolean missed(Step step) {
        return missed.contains(step);
    }

    /** Whether any value is masked or hashed, though a later step may have replaced it. */
    boolean conceals() {
        return operations.stream()
                .anyMatch(operation -> operation instanceof Operation.Fill fill
                        && fill.output().isConcealed());
    }

    Field field(Column column) {
        return new Field(source.path(), column, formats);
    }

    void select(List<Selected> entries) {
        List<Slot> picked = new ArrayList<>();
        for (Selected entry : entries) {
            pick(entry).ifPresent(slot -> {
                String name = requireNonNullElse(entry.alias(), slot.name());
                boolean taken = picked.stream().map(Slot::name).anyMatch(name::equals);
                picked.add(slot.named(taken ? entry.standInName() : name));
            });
        }
        live.stream()
                .filter(slot ->
                        slot.isControl() && picked.stream().map(Slot::name).noneMatch(slot.name()::equals))
                .forEach(picked::add);
        live = picked;
    }

    private Optional<Slot> pick(Selected entry) {
        Optional<Slot> computed = named(entry.computedAs());
        DataType type = entry.constantType();
        if (computed.isPresent()) {
            return computed.map(slot -> slot.named(entry.standInName()));
        } else if (type != null) {
            Column column = Column.of(entry.standInName(), type);
            String text = entry.constantText();
            Value constant = text == null ? null : field(column).parse(text);
            return Optional.of(fill(entry.item(), List.of(), column, row -> constant));
        }
        Optional<Slot> found = entry.column().place() > 0
                ? Optional.of(at(entry.column().place(), TransformOptions.SELECT + " " + entry.item()))
                : named(entry.column().name());
        boolean mayBeAbsent = (columns == Situation.Columns.SOME || columns == Situation.Columns.SO_FAR)
                && entry.item().matches("[\\p{L}\\w]+|[\"`].*[\"`]");
        if (found.isEmpty() && !mayBeAbsent) {
            throw LandfallException.usage(
                    "%s %s is no column of %s, which has: %s. Only a database's table can be read with an expression; elsewhere use %s compute."
                            .formatted(
                                    TransformOptions.SELECT,
                                    entry.item(),
                                    source.path(),
                                    names(),
                                    TransformOptions.TRANSFORM));
        } else if (found.isEmpty()) {
            unpicked.add(entry.column().name());
        }
        return found;
    }

    void add(Step step) {
        if (step instanceof Step.Change change) {
            List<Slot> found = matching(change);
            if (found.isEmpty()) {
                missed.add(step);
            }
            found.forEach(slot -> change(change, slot));
        } else if (step instanceof Step.Match match) {
            List<Slot> found = matching(match);
            if (found.isEmpty()) {
                missed.add(step);
            }
            for (Slot slot : found) {
                Step.Test test = match.test().apply(field(slot.column()));
                operations.add(new Operation.Keep(
                        step.text().toString(), List.of(slot), row -> test.keeps(row[slot.index()])));
            }
        } else if (step instanceof Step.Filter filter) {
            bind(step, filter.condition())
                    .ifPresent(bound ->
                            operations.add(new Operation.Keep(step.text().toString(), bound.inputs(), row -> {
                                Object verdict = bound.evaluation().of(row);
                                if (verdict != null && !(verdict instanceof Boolean)) {
                                    throw new IllegalArgumentException("The condition is neither true nor false.");
                                }
                                return Boolean.TRUE.equals(verdict);
                            })));
        } else if (step instanceof Step.Compute compute) {
            compute(compute);
        }
    }

    private void change(Step.Change step, Slot slot) {
        Step.Typed typed = step.change().change(field(slot.column()));
        if (typed == null) {
            return;
        }
        Set<Step.Effect> effects = new HashSet<>(slot.effects());
        effects.add(step.effect());
        // The source's default is one of its clear values.
        Column column = new Column(
                slot.name(),
                typed.type(),
                typed.type().equals(slot.column().type())
                        ? slot.column().declaredType()
                        : typed.type().toString(),
                true,
                null,
                slot.column().comment());
        Slot changed = new Slot(slots++, column, slot, slot.inputs(), slot.carries(), effects);
        operations.add(new Operation.Fill(
                step.text().toString(),
                List.of(slot),
                changed,
                row -> typed.rewrite().apply(row[slot.index()])));
        live.set(live.indexOf(slot), changed);
    }

    private void compute(Step.Compute step) {
        Optional<Slot> replaced = named(step.name());
        Column column = Column.of(replaced.map(Slot::name).orElse(step.name()), step.type());
        UnaryOperator<Value> typed = field(column).withType(Field.TEXT).to(step.type());
        Optional<Slot> computed = bind(step, step.value())
                .map(bound -> fill(step.text().toString(), bound.inputs(), column, row -> {
                    Object result = bound.evaluation().of(row);
                    return result == null ? null : typed.apply(Field.encode(spelt(result, step.type())));
                }));
        int place = replaced.map(live::indexOf).orElseGet(() ->
                (int) live.stream().takeWhile(slot -> !slot.isControl()).count());
        replaced.ifPresent(live::remove);
        computed.ifPresent(slot -> live.add(place, slot));
    }

    /** The zeros that multiplying leaves after the point are no digits to lose. */
    private static String spelt(Object result, DataType type) {
        return ExactArithmetic.text(
                result instanceof BigDecimal number && type.kind().family() == TypeKind.Family.LONG
                        ? number.stripTrailingZeros()
                        : result);
    }

    private Slot fill(String step, List<Slot> inputs, Column column, Operation.Maker maker) {
        Set<String> origins =
                inputs.stream().flatMap(slot -> slot.inputs().stream()).collect(Collectors.toSet());
        Slot slot = new Slot(slots++, column, null, origins, null, Set.of(Step.Effect.MAY_MERGE));
        operations.add(new Operation.Fill(step, inputs, slot, maker));
        return slot;
    }

    private interface Evaluation {
        @Nullable
        Object of(@Nullable Value[] row);
    }

    private record Bound(List<Slot> inputs, Evaluation evaluation) {}

    /** Empty if all that it reads has been left out as unchanged, so that its result is unchanged too. */
    private Optional<Bound> bind(Step step, Expression expression) {
        List<Slot> inputs = new ArrayList<>();
        List<Evaluation> readers = new ArrayList<>();
        for (String name : expression.columns()) {
            Slot slot = named(name).orElse(null);
            if (slot != null) {
                Function<Value, Object> reader = Expression.reader(field(slot.column()));
                inputs.add(slot);
                readers.add(row -> {
                    Value value = row[slot.index()];
                    return value == null ? null : reader.apply(value);
                });
            } else if (columns == Situation.Columns.SO_FAR) {
                readers.add(row -> null);
                if (!expression.mayLack(name)) {
                    unread.add(new Absent(step, name));
                }
            } else if (columns != Situation.Columns.SOME) {
                throw absent(
                        step,
                        name,
                        step.table() == null
                                ? ". If the step is for another table, put that table's name and a colon before it"
                                : "");
            }
        }
        if (readers.size() < expression.columns().size()) {
            return inputs.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Bound(inputs, row -> {
                        throw new IllegalArgumentException(LEFT_OUT);
                    }));
        }
        return Optional.of(new Bound(inputs, row -> {
            @Nullable Object[] values = new Object[readers.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = readers.get(i).of(row);
            }
            return expression.evaluate(values);
        }));
    }

    private List<Slot> matching(Step.OfColumn step) {
        ColumnName column = step.column();
        if (column.place() > 0) {
            return List.of(at(column.place(), TransformOptions.TRANSFORM + " " + step.text()));
        }
        List<Slot> found = live.stream()
                .filter(slot -> column.matches(slot.name()) && !(column.isPattern() && slot.isControl()))
                .toList();
        boolean whole = columns == Situation.Columns.ALL || columns == Situation.Columns.MOVING;
        if (found.isEmpty()
                && whole
                && !column.isPattern()
                && column.table() != null
                && !Glob.hasWildcard(column.table())) {
            throw absent(step, column.name(), "");
        }
        return found;
    }

    private Slot at(int place, String what) {
        List<Slot> own = live.stream().filter(slot -> !slot.isControl()).toList();
        if (columns == Situation.Columns.MOVING || columns == Situation.Columns.SOME) {
            throw LandfallException.usage(what + ": in a change log a column's place can change. Give its name.");
        } else if (place > own.size()) {
            throw LandfallException.usage("%s: %s has only %s columns.".formatted(what, source.path(), own.size()));
        }
        return own.get(place - 1);
    }

    Optional<Slot> named(String name) {
        return live.stream()
                .filter(slot -> slot.name().equals(name))
                .findFirst()
                .or(() -> live.stream()
                        .filter(slot -> slot.name().equalsIgnoreCase(name))
                        .findFirst());
    }

    private LandfallException absent(Step step, String column, String remedy) {
        return step.text().wrong("%s has no column %s, only: %s%s".formatted(source.path(), column, names(), remedy));
    }

    private String names() {
        return live.stream().filter(slot -> !slot.isControl()).map(Slot::name).collect(joining(", "));
    }
}
