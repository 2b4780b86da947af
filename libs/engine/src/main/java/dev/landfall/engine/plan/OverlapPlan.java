package dev.landfall.engine.plan;

import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.overlap.Overlap;
import dev.landfall.engine.target.ManagedTarget;
import org.jspecify.annotations.Nullable;

/**
 * How a cursor's table is loaded into a target that cannot tell which rows it has.
 *
 * <p>Reading from a {@code --start-from} appends those rows again, and the option often stays in a scheduled command. So
 * such a job obeys one value once.
 *
 * @param startFrom the value that the new position records as obeyed
 */
record OverlapPlan(Overlap overlap, @Nullable String startFrom, boolean hasObeyedStart) {
    /** @param before the job's position, if the table still has the rows that led to it */
    static OverlapPlan of(
            Options options, ManagedTarget target, WriteChoice choice, RowMapping mapping, @Nullable Position before) {
        String typed = options.get(CursorOptions.START_FROM).orElse(null);
        String obeyed = before == null ? null : before.startFrom();
        return new OverlapPlan(
                overlap(target, mapping, choice.cursor(), before != null && choice.write() instanceof Write.Append),
                // A run that follows has the option only for its first poll.
                typed == null && options.isOn(CursorOptions.FOLLOW) ? obeyed : typed,
                typed != null && typed.equals(obeyed));
    }

    /** @param continues whether the table has the rows of the job's earlier loads, and keeps them */
    static Overlap overlap(ManagedTarget target, RowMapping mapping, @Nullable String cursor, boolean continues) {
        return new Overlap(
                target.rowDigests(),
                mapping.staged().path(),
                new Overlap.Rows(mapping.source(), mapping.usedColumns(), cursor),
                continues,
                "Run once with %s and the value at which the new rows begin, or with %s replace."
                        .formatted(CursorOptions.START_FROM, WriteOptions.MODE));
    }
}
