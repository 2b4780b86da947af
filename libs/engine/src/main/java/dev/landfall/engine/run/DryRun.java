package dev.landfall.engine.run;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Ledger;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.source.Split;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.plan.Assignment;
import dev.landfall.engine.plan.Planned;
import dev.landfall.engine.plan.RowProcessor;
import dev.landfall.engine.plan.TablePlan;
import dev.landfall.engine.plan.TablePlanner;
import dev.landfall.engine.plan.Workload;
import dev.landfall.engine.report.TablePreview;
import dev.landfall.engine.report.TableReport;
import dev.landfall.engine.source.Sources;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans a sync and shows the plan, changing nothing. */
public final class DryRun {
    private static final int SAMPLE_ROWS = 3;

    private DryRun() {}

    public static List<TablePreview> preview(Options typed, Consumer<String> notices) {
        Options options = Sources.settle(typed);
        try (Ends ends = Ends.open(options)) {
            ends.tellWaits(notices);
            Ledger ledger = ends.target().ledger();
            List<Assignment> assignments = Workload.of(options, ends.source(), ends.target(), missing -> {
                        throw missing;
                    })
                    .assignments();
            TablePlanner planner = new TablePlanner(options, ends.source(), ends.target(), assignments.size());
            List<TablePreview> previews = Channels.map(SyncOptions.channels(options), assignments, assignment -> {
                try {
                    Planned next = planner.plan(assignment, ledger.table(assignment.target()), ddl -> {});
                    return next instanceof Planned.NothingNew nothing
                            ? new TablePreview(
                                    TableReport.unplanned(assignment, "", nothing.notes()),
                                    0,
                                    List.of(),
                                    List.of(),
                                    List.of())
                            : preview(
                                    assignment,
                                    next instanceof Planned.Resuming resuming ? resuming.plan() : (TablePlan) next);
                } catch (LandfallException e) {
                    TableReport report =
                            TableReport.unplanned(assignment, "", List.of()).with(RowCounts.NONE, List.of(), e);
                    return new TablePreview(report, 0, List.of(), List.of(), List.of());
                }
            });
            planner.unusedRules().check().forEach(notices);
            return previews;
        }
    }

    private static TablePreview preview(Assignment assignment, TablePlan plan) {
        RowBatch read = plan.read().sample(SAMPLE_ROWS);
        RowProcessor processor = plan.mapping().processor();
        RowProcessor.Processed mapped = processor.process(read);
        List<String> rejects = Stream.concat(processor.rejectsOf(read).stream(), mapped.rejects().stream())
                .map(reject -> "Row %s would be rejected%s: %s"
                        .formatted(
                                reject.position(),
                                reject.column() == null ? "" : " for " + reject.column(),
                                reject.reason()))
                .toList();
        return new TablePreview(
                TableReport.of(assignment, plan, rejects),
                plan.splits().estimatedRows(),
                plan.splitsLeft().stream().map(Split::description).toList(),
                plan.table().staged().columnNames(),
                IntStream.range(0, mapped.rows().size())
                        .mapToObj(mapped.rows()::texts)
                        .toList());
    }
}
