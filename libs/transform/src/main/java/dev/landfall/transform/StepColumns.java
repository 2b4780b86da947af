package dev.landfall.transform;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.schema.TablePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The columns that a row has at some point among the steps, and the ways in which a step can mean them. */
final class StepColumns {
    private final TablePath table;
    private final TransformContext.Columns columns;
    private final List<Slot> slots = new ArrayList<>();

    StepColumns(TablePath table, TransformContext.Columns columns) {
        this.table = table;
        this.columns = columns;
    }

    /** In their order. The steps change this list. */
    List<Slot> slots() {
        return slots;
    }

    /** The one that is spelt just so, or else in another letter case. */
    Optional<Slot> named(String name) {
        return slots.stream()
                .filter(slot -> slot.name().equals(name))
                .findFirst()
                .or(() -> slots.stream()
                        .filter(slot -> slot.name().equalsIgnoreCase(name))
                        .findFirst());
    }

    /** None if the step may be for another table, or for a column that is yet to come. */
    List<Slot> matching(Step.OfColumn step) {
        ColumnName column = step.column();
        if (column.place() > 0) {
            return List.of(at(column.place(), TransformOptions.TRANSFORM + " " + step.text()));
        }
        List<Slot> found = slots.stream()
                .filter(slot -> column.matches(slot.name()) && !(column.isPattern() && slot.isControl()))
                .toList();
        if (found.isEmpty()
                && columns.areAll()
                && !column.isPattern()
                && column.table() != null
                && !Glob.hasWildcard(column.table())) {
            throw absent(step, column.name(), "");
        }
        return found;
    }

    /** @param what the option that gives this place */
    Slot at(int place, String what) {
        List<Slot> own = own();
        if (columns == TransformContext.Columns.MOVING || columns == TransformContext.Columns.SOME) {
            throw LandfallException.usage(what + ": in a change log a column's place can change. Give its name.");
        } else if (place > own.size()) {
            throw LandfallException.usage("%s: %s has only %s columns.".formatted(what, table, own.size()));
        }
        return own.get(place - 1);
    }

    LandfallException absent(Step step, String column, String remedy) {
        return step.text().wrong("%s has no column %s, only: %s%s".formatted(table, column, names(), remedy));
    }

    String names() {
        return own().stream().map(Slot::name).collect(joining(", "));
    }

    private List<Slot> own() {
        return slots.stream().filter(slot -> !slot.isControl()).toList();
    }
}
