package dev.landfall.engine.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.plan.TablePlan;
import dev.landfall.engine.report.TableProgress;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.KnownRows;
import dev.landfall.ledger.Monitoring;
import dev.landfall.ledger.TableMark;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Records in the ledger what {@code status} needs to know about a run's tables, beyond their loads. One thread uses it.
 */
final class StatusRecorder {
    private final Options options;
    private final Set<TablePath> followed = new HashSet<>();

    StatusRecorder(Options options) {
        this.options = options;
    }

    /**
     * Records the tables of a run or a poll. Call this after they have been published and every statement has been run.
     */
    void record(List<TableRun> tables, ManagedTarget target, long runId) {
        Monitoring ledger = target.ledger().monitoring();
        boolean following = options.isOn(CursorOptions.FOLLOW);
        Map<TablePath, KnownRows> counted = new TreeMap<>();
        for (TableRun table : tables) {
            // A table that the user created is often emptied by another program between two runs, so its rows are not
            // tracked.
            table.published()
                    .filter(plan -> following
                            || !requireNonNull(plan.purpose().origin()).model().usersOwn())
                    .ifPresent(
                            plan -> counted.put(table.target(), new KnownRows(leastRows(table, plan, target), false)));
        }
        ledger.keepKnownRows(counted);

        List<TablePath> current = tables.stream()
                .filter(table -> table.state().phase() == TableProgress.Phase.DONE)
                .map(TableRun::target)
                .filter(table -> !followed.contains(table))
                .toList();
        if (following) {
            ledger.mark(TableMark.Kind.FOLLOWED, runId, current.stream().collect(toMap(table -> table, table -> "")));
            followed.addAll(current);
        } else {
            ledger.unmark(TableMark.Kind.FOLLOWED, current);
        }
    }

    private long leastRows(TableRun table, TablePlan plan, ManagedTarget target) {
        return plan.write().equals(Write.Replace.ALL) && !options.has(LoadOptions.POST_SQL)
                ? Math.min(1, table.state().counts().written())
                : target.countRows(table.target(), 1).orElse(0);
    }
}
