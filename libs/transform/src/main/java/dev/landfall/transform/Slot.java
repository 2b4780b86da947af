package dev.landfall.transform;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A value of a row at some point among the steps. Each step fills a new one.
 *
 * @param before what a step changed into this; null for a source's value, a constant or a computed one
 * @param inputs the source's columns that it is made from
 * @param carries the source's column that it stands for, if any
 * @param effects those of the steps that it has been through
 */
record Slot(
        int index,
        Column column,
        @Nullable Slot before,
        Set<String> inputs,
        @Nullable String carries,
        Set<Step.Effect> effects) {
    String name() {
        return column.name();
    }

    Slot named(String name) {
        return new Slot(index, column.withName(name), before, inputs, carries, effects);
    }

    boolean isConcealed() {
        return effects.stream().anyMatch(effect -> effect.conceals);
    }

    /** Whether different values of the source's column are still different here. */
    boolean standsFor(String sourceColumn) {
        return sourceColumn.equals(carries) && effects.stream().noneMatch(effect -> effect.merges);
    }

    /** Whether this is the source's column as it came. */
    boolean is(String sourceColumn) {
        return sourceColumn.equals(carries) && effects.isEmpty() && name().equals(sourceColumn);
    }

    /** Whether Landfall added it, so that it has no place among the row's own columns. */
    boolean isControl() {
        return ControlColumns.isOrigin(column) || name().equals(ControlColumns.DELETE.name());
    }
}
