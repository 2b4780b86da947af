package dev.landfall.engine.replay;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.Write;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.ledger.LastWrite;
import dev.landfall.ledger.PublishedLoad;
import dev.landfall.ledger.RowOrigin;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides how the rejects of one load can be written without undoing anything newer.
 *
 * @param later the loads that have changed the table since that load
 * @param canUpsert whether the target can update rows by their key
 */
record ReplayRule(PublishedLoad load, TableSchema current, List<LastWrite> later, boolean canUpsert) {
    /** No run has this id or a lower one, so every row that the table has counts as newer. */
    private static final long BEFORE_ANY_RUN = 0;

    static ReplayRule of(PublishedLoad load, TableSchema current, List<LastWrite> writes, boolean canUpsert) {
        return new ReplayRule(
                load,
                current,
                writes.stream().filter(write -> write.loadId() > load.id()).toList(),
                canUpsert);
    }

    /**
     * Returns whether a later change to a rejected change's row may have been applied. A delete leaves no trace in the
     * table, so only the order tells. Publishing sees only the last change for each key.
     */
    boolean mayBeOvertaken(long position, boolean atPublish) {
        return isOfChanges() && !(later.isEmpty() && (atPublish || position == load.rowsRead()));
    }

    WritePlan plan() {
        return new WritePlan(write(), List.of(), List.of(), within())
                .inZone(JobOptions.targetZone(settings()))
                .allowingRowSecurity(settings().isOn(SyncOptions.ALLOW_ROW_SECURITY));
    }

    private Write write() {
        List<String> key = load.origin().key();
        boolean untouched = later.stream().allMatch(LastWrite::replay);
        if (isOfChanges()) {
            return new Write.Changes(key);
        }
        if (key.isEmpty()) {
            // The load only added rows. With nothing after it, a key that is taken is a fault of the corrected row.
            boolean keyed = canUpsert
                    && !current.key().isEmpty()
                    && load.origin().model().schema().columnNames().containsAll(current.key());
            return keyed && !untouched ? new Write.Upsert(current.key(), BEFORE_ANY_RUN) : new Write.Append(null);
        }
        if (!ControlColumns.presentIn(current)) {
            return new Write.Upsert(key, untouched ? null : Long.valueOf(BEFORE_ANY_RUN));
        }
        return untouched || laterVersionsAreStamped()
                ? new Write.Upsert(key, load.runId() - 1, load.startedAt())
                : new Write.Upsert(key, BEFORE_ANY_RUN);
    }

    /** An upsert leaves an equal row's stamps alone, but a later version cannot be equal if it has its cursor value in it. */
    private boolean laterVersionsAreStamped() {
        RowOrigin origin = load.origin();
        String job = origin.job().fingerprint();
        return later.stream().allMatch(write -> write.replay() || write.job().equals(job))
                && Jobs.cursor(origin.job())
                        .map(cursor -> origin.model()
                                .columnNames()
                                .get(origin.source()
                                        .resolve(cursor, CursorOptions.CURSOR.toString())
                                        .name()))
                        .filter(name -> origin.model().schema().column(name).isPresent()
                                && current.column(name).isPresent())
                        .isPresent();
    }

    /** A row must lie in its load's slice, or a rerun would not remove it; and in none that has been replaced since. */
    private @Nullable String within() {
        String condition = Stream.concat(
                        settings().get(LoadOptions.REPLACE_WHERE).stream().map(slice -> "(" + slice + "\n) is true"),
                        later.stream()
                                .flatMap(write -> Stream.ofNullable(write.replaced()))
                                .filter(slice -> !slice.isEmpty())
                                .distinct()
                                .map(slice -> "(" + slice + "\n) is not true"))
                .collect(joining(" and "));
        return condition.isEmpty() ? null : condition;
    }

    private boolean isOfChanges() {
        return settings().has(CursorOptions.OPERATION_COLUMN);
    }

    private Options settings() {
        return Jobs.settings(load.origin().job());
    }
}
