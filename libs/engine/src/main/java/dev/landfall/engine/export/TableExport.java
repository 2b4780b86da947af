package dev.landfall.engine.export;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.engine.plan.EmptyReplacement;
import dev.landfall.engine.plan.ExportPlanner;
import dev.landfall.engine.plan.RowMapping;
import dev.landfall.engine.plan.RowProcessor;
import dev.landfall.engine.report.RejectSummary;
import dev.landfall.engine.report.TablePreview;
import dev.landfall.engine.report.TableProgress;
import dev.landfall.engine.report.TableReport;
import dev.landfall.engine.throttle.Throttle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's way into its file. It is read as one stream, and starts over after a failure. */
final class TableExport {
    private static final int SAMPLE_ROWS = 3;
    private static final SplitHints ONE_STREAM = new SplitHints(1, 1, null);

    private record Plan(Scan read, SplitPlan splits, RowMapping mapping) {}

    private final SourceTable table;
    private final SourceName name;
    private final Destination.File file;
    private final Options options;
    private volatile @Nullable Plan plan;
    private volatile TableProgress.Phase phase = TableProgress.Phase.WAITING;
    private volatile RowCounts counts = RowCounts.NONE;
    private volatile List<String> notes = List.of();
    private volatile List<RejectSummary> firstRejects = List.of();
    private volatile @Nullable LandfallException failure;

    TableExport(SourceTable table, SourceName name, Destination.File file, Options options) {
        this.table = table;
        this.name = name;
        this.file = file;
        this.options = options;
    }

    void plan(Source source, ExportPlanner planner) {
        failure = null;
        phase = TableProgress.Phase.WAITING;
        counts = RowCounts.NONE;
        try {
            Scan read = planner.read(source, table);
            RowMapping mapping = planner.map(read.schema());
            plan = new Plan(read, read.split(ONE_STREAM), mapping);
            notes = read.notes();
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    TablePreview preview() {
        try {
            if (failure == null) {
                file.check();
                Plan planned = Objects.requireNonNull(plan);
                RowBatch rows = planned.mapping()
                        .processor()
                        .process(planned.read().sample(SAMPLE_ROWS))
                        .rows();
                return new TablePreview(
                        report(),
                        planned.splits().estimatedRows(),
                        List.of(),
                        planned.mapping().staged().columnNames(),
                        IntStream.range(0, rows.size()).mapToObj(rows::texts).toList());
            }
        } catch (LandfallException e) {
            fail(e);
        }
        return new TablePreview(report(), 0, List.of(), List.of(), List.of());
    }

    /** @param checkNotStopped throws once the run has been stopped */
    void write(Throttle throttle, Runnable checkNotStopped) {
        if (failure != null) {
            return;
        }
        Plan planned = Objects.requireNonNull(plan);
        try {
            checkNotStopped.run();
            try (Destination.Draft draft = file.begin(planned.mapping().staged())) {
                try {
                    copy(planned, draft, throttle, checkNotStopped);
                    phase = TableProgress.Phase.PUBLISHING;
                    draft.publish();
                    phase = TableProgress.Phase.DONE;
                } finally {
                    notes = Stream.concat(notes.stream(), draft.notes().stream())
                            .toList();
                }
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            fail(e);
        }
    }

    private void copy(Plan planned, Destination.Draft draft, Throttle throttle, Runnable checkNotStopped) {
        phase = TableProgress.Phase.COPYING;
        RowLimit limit = SyncOptions.rejectLimit(options);
        List<Reject> first = new ArrayList<>();
        for (Split split : planned.splits().splits()) {
            RowProcessor processor = planned.mapping().processor();
            try (SplitReader reader = throttle.pace(planned.read().open(split), () -> {
                checkNotStopped.run();
                return false;
            })) {
                for (RowBatch batch = reader.next();
                        batch != null && !limit.gatheredEnough(counts.rejected());
                        batch = reader.next()) {
                    checkNotStopped.run();
                    RowProcessor.Processed mapped = processor.process(batch);
                    List<Reject> rejects = Stream.of(
                                    processor.rejectsOf(batch), mapped.rejects(), draft.write(mapped.rows()))
                            .flatMap(List::stream)
                            .toList();
                    rejects.forEach(draft::store);
                    rejects.stream().limit(RejectSummary.SHOWN - first.size()).forEach(first::add);
                    counts = counts.plus(RowCounts.of(
                            batch.read(), rejects.size(), batch.filtered().total(), batch.zeroDates()));
                }
            }
        }
        checkNotStopped.run();
        firstRejects = RejectSummary.of(first);
        if (limit.passedBy(counts.rejected(), counts.read())) {
            throw RejectSummary.limitPassed(counts.rejected(), limit, "the file was not written", firstRejects);
        }
        EmptyReplacement.check(
                options, file.name(), counts.written(), () -> draft.rowsToReplace(EmptyReplacement.LEAST_ROWS));
    }

    void fail(Throwable cause) {
        failure = LandfallException.from(cause);
        phase = TableProgress.Phase.FAILED;
    }

    /** Whether it is worth trying again. */
    boolean isInterrupted() {
        LandfallException cause = failure;
        return cause != null && cause.kind() == LandfallException.Kind.TRANSIENT;
    }

    TableProgress progress() {
        Plan planned = plan;
        return new TableProgress(
                new TablePath("", file.name()),
                phase,
                counts.read(),
                planned == null ? 0 : planned.splits().estimatedRows());
    }

    TableReport report() {
        return new TableReport(
                name,
                new TablePath("", file.name()),
                Export.MODE,
                phase == TableProgress.Phase.DONE ? counts : counts.unpublished(),
                1,
                List.of(),
                notes,
                failure,
                firstRejects,
                table.apart());
    }
}
