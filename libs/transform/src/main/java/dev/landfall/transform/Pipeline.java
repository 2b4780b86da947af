package dev.landfall.transform;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.row.Value;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Binds the selection and the steps of one table to its columns. {@link Transforms#bind} calls {@link #select}, and
 * then {@link #add} for each step. The result is a list of {@link Operation}s and the slots that come out, which a
 * {@link Transformer} runs. For one thread.
 */
final class Pipeline {

    private final TableSchema source;
    private final TransformContext.Columns columns;
    private final ColumnFormats formats;
    private final List<Operation> operations = new ArrayList<>();
    private final List<Step> missed = new ArrayList<>();

    private final List<String> unpicked = new ArrayList<>();
    private final StepColumns stepColumns;
    private final List<Slot> live;
    private final Expressions expressions;
    private int slots;

    Pipeline(TableSchema source, TransformContext.Columns columns, ColumnFormats formats) {
        this.source = source;
        this.columns = columns;
        this.formats = formats;
        this.stepColumns = new StepColumns(source.path(), columns);
        this.live = stepColumns.slots();
        this.expressions = new Expressions(stepColumns, columns, column -> new Field(source.path(), column, formats));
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

    /** Returns the number of slots. The source's columns are the first of them. */
    int slots() {
        return slots;
    }

    Optional<Slot> named(String name) {
        return stepColumns.named(name);
    }

    Expressions expressions() {
        return expressions;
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

    void select(List<SelectItem> entries) {
        List<Slot> picked = new ArrayList<>();
        for (SelectItem entry : entries) {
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
        live.clear();
        live.addAll(picked);
    }

    private Optional<Slot> pick(SelectItem entry) {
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
                ? Optional.of(stepColumns.at(entry.column().place(), TransformOptions.SELECT + " " + entry.item()))
                : named(entry.column().name());
        boolean mayBeAbsent = !columns.areAll() && entry.item().matches("[\\p{L}\\w]+|[\"`].*[\"`]");
        if (found.isEmpty() && !mayBeAbsent) {
            throw LandfallException.usage(
                    "%s %s is no column of %s, which has: %s. Only a database's table can be read with an expression; elsewhere use %s compute."
                            .formatted(
                                    TransformOptions.SELECT,
                                    entry.item(),
                                    source.path(),
                                    stepColumns.names(),
                                    TransformOptions.TRANSFORM));
        } else if (found.isEmpty()) {
            unpicked.add(entry.column().name());
        }
        return found;
    }

    void add(Step step) {
        if (step instanceof Step.Change change) {
            matching(change).forEach(slot -> change(change, slot));
        } else if (step instanceof Step.Match match) {
            match(match);
        } else if (step instanceof Step.Filter filter) {
            expressions.bind(filter, filter.condition()).ifPresent(bound -> filter(filter, bound));
        } else if (step instanceof Step.Compute compute) {
            compute(compute);
        }
    }

    private List<Slot> matching(Step.OfColumn step) {
        List<Slot> found = stepColumns.matching(step);
        if (found.isEmpty()) {
            missed.add(step);
        }
        return found;
    }

    private void match(Step.Match step) {
        List<Slot> found = matching(step);
        for (Slot slot : found) {
            Step.Test test = step.test().apply(field(slot.column()));
            keep(step, List.of(slot), row -> test.keeps(row[slot.index()]));
        }
        if (found.isEmpty()
                && columns == TransformContext.Columns.SO_FAR
                && !step.column().isPattern()) {
            Step.Test test = step.test().apply(field(Column.of(step.column().name(), Field.TEXT)));
            keep(step, List.of(), row -> test.keeps(null));
        }
    }

    private void filter(Step.Filter step, Expressions.Bound condition) {
        keep(step, condition.inputs(), row -> {
            Object verdict = condition.evaluation().of(row);
            if (verdict != null && !(verdict instanceof Boolean)) {
                throw new IllegalArgumentException("The condition is neither true nor false.");
            }
            return Boolean.TRUE.equals(verdict);
        });
    }

    private void keep(Step step, List<Slot> inputs, Operation.Condition condition) {
        operations.add(new Operation.Keep(step.text().toString(), inputs, condition));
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
        Optional<Slot> computed = expressions
                .bind(step, step.value())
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
}
