package dev.landfall.engine.run;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.util.Channels;
import dev.landfall.engine.plan.Assignment;
import dev.landfall.engine.plan.PlanResult;
import dev.landfall.engine.plan.RowProcessor;
import dev.landfall.engine.plan.TablePlan;
import dev.landfall.engine.plan.TablePlanner;
import dev.landfall.engine.plan.Workload;
import dev.landfall.engine.report.TablePreview;
import dev.landfall.engine.report.TableReport;
import dev.landfall.engine.source.Sources;
import dev.landfall.ledger.Ledger;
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
        try (SourceAndTarget opened = SourceAndTarget.open(options)) {
            opened.source().reportWaitsTo(notices);
            Ledger ledger = opened.target().ledger();
            List<Assignment> assignments = Workload.of(options, opened.source(), opened.target(), missing -> {
                        throw missing;
                    })
                    .assignments();
            TablePlanner planner = new TablePlanner(options, opened.source(), opened.target(), assignments.size());
            List<TablePreview> previews = Channels.map(SyncOptions.channels(options), assignments, assignment -> {
                try {
                    PlanResult next = planner.plan(assignment, ledger.table(assignment.target()), ddl -> {});
                    return next instanceof PlanResult.NothingNew nothing
                            ? new TablePreview(
                                    TableReport.unplanned(assignment, "", nothing.notes()),
                                    0,
                                    List.of(),
                                    List.of(),
                                    List.of())
                            : preview(
                                    assignment,
                                    next instanceof PlanResult.Resuming resuming ? resuming.plan() : (TablePlan) next);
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
