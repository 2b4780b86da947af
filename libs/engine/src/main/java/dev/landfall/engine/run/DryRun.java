package dev.landfall.engine.run;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Ledger;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.source.Split;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.plan.Assignment;
import dev.landfall.engine.plan.TablePlan;
import dev.landfall.engine.plan.TablePlanner;
import dev.landfall.engine.plan.Workload;
import dev.landfall.engine.report.TablePreview;
import dev.landfall.engine.report.TableReport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans a sync and shows the plan, changing nothing. */
public final class DryRun {
    private static final int SAMPLE_ROWS = 3;

    private DryRun() {}

    public static List<TablePreview> preview(Options options) {
        try (Ends ends = Ends.open(options)) {
            Ledger ledger = ends.target().ledger();
            TablePlanner planner = new TablePlanner(options, ends.source(), ends.target());
            return Channels.map(
                    SyncOptions.channels(options),
                    Workload.of(options, ends.source(), ledger).assignments(),
                    assignment -> {
                        try {
                            return preview(planner.plan(assignment, ledger.table(assignment.target())));
                        } catch (LandfallException e) {
                            return new TablePreview(
                                    report(assignment, 0, List.of(), List.of(), e), 0, List.of(), List.of(), List.of());
                        }
                    });
        }
    }

    private static TablePreview preview(TablePlan plan) {
        RowBatch read = plan.read().sample(SAMPLE_ROWS);
        RowBatch mapped = plan.converter().convert(read);
        List<String> notes = new ArrayList<>(plan.notes());
        Stream.concat(read.rejects().stream(), mapped.rejects().stream())
                .distinct()
                .forEach(reject -> notes.add("Row %s would be rejected for %s: %s"
                        .formatted(reject.position(), reject.column(), reject.reason())));
        return new TablePreview(
                report(
                        plan.assignment(),
                        plan.splits().splits().size(),
                        plan.table().ddl(),
                        notes,
                        null),
                plan.splits().estimatedRows(),
                plan.splitsLeft().stream().map(Split::description).toList(),
                plan.model().schema().columnNames(),
                IntStream.range(0, mapped.size()).mapToObj(mapped::texts).toList());
    }

    private static TableReport report(
            Assignment assignment,
            int splits,
            List<String> ddl,
            List<String> notes,
            @Nullable LandfallException failure) {
        return new TableReport(
                assignment.job().source(), assignment.target(), RowCounts.NONE, splits, ddl, notes, failure);
    }
}
