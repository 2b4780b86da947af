package dev.landfall.engine.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.Repacking;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.engine.plan.DroppedColumns;
import dev.landfall.engine.plan.EmptyReplacement;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.plan.RowProcessor;
import dev.landfall.engine.plan.SinkPlanner;
import dev.landfall.engine.report.RejectSummary;
import dev.landfall.engine.report.TableReport;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.engine.write.BatchWriter;
import dev.landfall.engine.write.ShrinkGuard;
import dev.landfall.engine.write.StagedLoad;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Offsets;
import dev.landfall.ledger.TableMark;
import dev.landfall.ledger.TableRecord;
import dev.landfall.messages.UnreadableMessage;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans, writes and publishes the loads of one source table, one at a time. */
final class SinkLoader {
    private final SinkListener listener;
    private final Options options;
    private final RowLimit limit;
    private final RetryState retryState;
    private final OpenRejects openRejects;
    private RowCounts total = RowCounts.NONE;
    private List<RejectSummary> firstRejects = List.of();
    private boolean takeOver;
    private @Nullable BatchHeader checked;

    SinkLoader(Options options, SinkListener listener, RetryState retryState, OpenRejects openRejects) {
        this.takeOver = options.isOn(SyncOptions.TAKE_OVER);
        this.limit = options.get(RunOptions.MAX_REJECTS).orElse(RowLimit.ANY);
        this.options = options;
        this.listener = listener;
        this.retryState = retryState;
        this.openRejects = openRejects;
    }

    /**
     * Looks for a {@link RetryState#misuse} without loading anything. Any other failure is left for the load to find.
     */
    void checkUsage(SinkSession session, BatchHeader sent) {
        BatchHeader header = session.planner().loadHeader(sent);
        CaptureEvent captured = header.captured();
        if (retryState.hasCommitted()
                || retryState.holds()
                || header.equals(checked)
                || (captured != null && captured.isEdit())
                || UnreadableMessage.isSource(header.source())) {
            return;
        }
        try {
            session.planner()
                    .plan(header, session.planner().place(header.source()).target(), takeOver, ddl -> {});
            // Gathered messages can keep coming for minutes before any lands.
            checked = header;
        } catch (LandfallException e) {
            if (e.kind() == LandfallException.Kind.TRANSIENT) {
                throw e;
            }
            retryState.noteMisuse(e);
        }
    }

    /**
     * Loads the rows, and returns whether they were published. It throws only if the job must end, or if a failure
     * cannot be recorded.
     */
    boolean load(SinkSession session, BatchHeader sent, Offsets offsets, Stream<ChangeBatch> messages) {
        BatchHeader header = session.planner().loadHeader(sent);
        TablePath claimed = null;
        long begun = System.nanoTime();
        retryState.setShrinks(false);
        try {
            if (UnreadableMessage.isSource(header.source())) {
                reject(session, header, offsets, messages, "A message is of no table.");
                return true;
            }
            TablePath table = session.claim(header.source());
            claimed = table;
            if (session.planner().lackTheKey(header, table)) {
                reject(
                        session,
                        header,
                        offsets,
                        messages,
                        "A row of " + header.source()
                                + " has no key, while its table's other rows are matched by theirs.");
                return true;
            }
            SinkPlanner.Plan plan = session.planner()
                    .plan(header, table, takeOver, ddl -> session.run().propose(table, ddl));
            if (!plan.table().ddl().isEmpty() && RowCountMonitor.mirrors(header)) {
                markDroppedColumns(session, table);
            }
            List<RowBatch> changes = new ArrayList<>();
            RowCounts counts;
            try (LoadRows loadRows = new LoadRows(session, sent, plan, takeOver)) {
                Stream<RowBatch> rows = messages.map(loadRows::of);
                counts = copy(
                        session,
                        header,
                        plan,
                        offsets,
                        plan.retyped(header, OpenRejects.canSettle(header) ? rows.peek(changes::add) : rows),
                        loadRows);
            }
            total = total.plus(counts);
            retryState.committed();
            listener.committed(table, counts);
            listener.tried(new TableReport(
                    header.source(),
                    table,
                    TableReport.mode(plan.write()),
                    counts,
                    1,
                    plan.table().ddl(),
                    List.of(),
                    null,
                    firstRejects,
                    List.of()));
            if (!plan.table().ddl().isEmpty()) {
                listener.notice(table + " has been created or altered; 'landfall changes list' has the statements.");
            }
            if (retryState.holds()) {
                listener.notice(table + " takes rows again.");
            }
            retryState.end();
            takeOver = false;
            settleRejects(session, table, plan, counts, changes);
            return true;
        } catch (RuntimeException e) {
            retryState.hold(session, header, claimed, LandfallException.from(e), System.nanoTime() - begun);
            return false;
        } finally {
            if (claimed != null) {
                session.release(claimed);
            }
        }
    }

    /** Runs before a load alters the table, since nothing shows that a column was dropped once it has been added back. */
    private static void markDroppedColumns(SinkSession session, TablePath table) {
        Set<String> dropped = new TreeSet<>(DroppedColumns.of(session.target(), table));
        if (!dropped.isEmpty()) {
            session.monitoring().marks().stream()
                    .filter(mark -> mark.kind() == TableMark.Kind.COLUMNS_DROPPED
                            && mark.target().equals(table))
                    .forEach(mark -> mark.detail().lines().forEach(dropped::add));
            session.monitoring()
                    .mark(
                            TableMark.Kind.COLUMNS_DROPPED,
                            session.run().id(),
                            Map.of(table, String.join("\n", dropped)));
        }
    }

    /** A failure here does not undo the load, which has been published. */
    private void settleRejects(
            SinkSession session, TablePath table, SinkPlanner.Plan plan, RowCounts counts, List<RowBatch> changes) {
        try {
            openRejects.committed(session.offsetStore(), table, plan.mapping(), counts, changes);
        } catch (LandfallException e) {
            listener.notice(
                    "Rejects of " + table + " may stay open though their rows have changed since. " + e.getMessage());
        }
    }

    /** Stores rows as rejects, in the list of messages that could not be read. */
    private void reject(
            SinkSession session, BatchHeader header, Offsets offsets, Stream<ChangeBatch> messages, String reason) {
        List<Reject> rejects = messages.flatMap(message -> ParkedDiscarder.rejects(message.rows(), reason).stream())
                .toList();
        String first = rejects.isEmpty() ? reason : rejects.get(0).reason();
        RowCounts counts = new RowCounts(rejects.size(), 0, rejects.size(), 0, 0);
        if (counts.rejected() > limit.left(total, counts.read())) {
            throw limitPassed(counts, RejectSummary.of(rejects));
        }
        session.reject(offsets, rejects);
        total = total.plus(counts);
        retryState.committed();
        listener.committed(TablePath.UNREADABLE, counts);
        listener.tried(
                new TableReport(header.source(), TablePath.UNREADABLE, "", counts, 0, List.of(), List.of(), null));
        listener.notice(first + " See 'landfall rejects list --table unreadable'.");
    }

    private LandfallException limitPassed(RowCounts batch, List<RejectSummary> first) {
        return RejectSummary.limitPassed(
                total.rejected() + batch.rejected(), limit, "the last batch has not landed", first);
    }

    private RowCounts copy(
            SinkSession session,
            BatchHeader header,
            SinkPlanner.Plan plan,
            Offsets offsets,
            Stream<RowBatch> rows,
            LoadRows loadRows) {
        RowProcessor processor = plan.mapping().processor();
        TablePath table = plan.table().staged().path();
        try (BatchWriter writer =
                new BatchWriter(session.target(), session.run(), plan.table(), plan.purpose(offsets))) {
            Repacking.repack(plan.mapping().source(), rows, batch -> writer.write(batch, processor));
            loadRows.finish(writer);
            RowCounts staged = writer.finish();
            AtomicReference<Runnable> recount = new AtomicReference<>(() -> {});
            CommitResult result = writer.publish(
                    plan.mapping().rows(),
                    new RowLimit(BigDecimal.valueOf(limit.left(total, staged.read())), false),
                    shrinkGuard(session, plan),
                    () -> recount.set(new RowCountMonitor(session, table)
                            .around(header, plan, staged.written(), writer.deletes(), takeOver)));
            StagedLoad load = writer.load();
            if (result.published()) {
                afterPublishing(table, load, result.counts(), requireNonNull(recount.get()));
                return result.counts();
            }
            LandfallException refusal =
                    requireNonNullElseGet(result.failure(), () -> limitPassed(result.counts(), load.firstRejects()));
            if (!retryState.is(refusal)) {
                load.fail(load.entry().purpose(), result.counts(), refusal);
            }
            retryState.setShrinks(true);
            throw refusal;
        }
    }

    /** A table that is sent whole must not lose rows to new rejects, since a later copy may be correct again. */
    private ShrinkGuard shrinkGuard(SinkSession session, SinkPlanner.Plan plan) {
        ManagedTarget target = session.target();
        TablePath table = plan.table().staged().path();
        Job job = plan.sync().job();
        // A capture continues from its copy, so there would be no later copy to wait for.
        long before = Jobs.isCapture(job) ? 0 : plan.table().rowsToReplace();
        LongSupplier emptied = Jobs.isCapture(job) && plan.sync().replaced() != null
                ? () -> rowsOfAnotherJob(target, table, job)
                : () -> before;
        TableRecord.Published last =
                before == 0 ? null : target.ledger().table(table).published();
        return new ShrinkGuard(
                table,
                written -> EmptyReplacement.refusal(options, table, written, emptied),
                before,
                session.planner().maxShrink().orElse(null),
                OptionalLong.of(last == null ? 0 : last.counts().rejected()));
    }

    /** Once a capture owns a table, an empty copy stands for deletes that were really made, so the table's rows do not count. */
    private static long rowsOfAnotherJob(ManagedTarget target, TablePath table, Job capture) {
        TableRecord.Published last = target.ledger().table(table).published();
        return last != null && last.job().equals(capture.fingerprint())
                ? 0
                : target.countRows(table, EmptyReplacement.LEAST_ROWS).orElse(0);
    }

    /** A failure here does not undo the load, which has been published. */
    private void afterPublishing(TablePath table, StagedLoad load, RowCounts counts, Runnable recount) {
        try {
            recount.run();
            if (counts.rejected() > 0 && firstRejects.isEmpty()) {
                firstRejects = load.firstRejects();
                listener.notice(table + ": " + RejectSummary.counted(counts.rejected()) + "."
                        + RejectSummary.sentences(firstRejects));
            }
        } catch (LandfallException e) {
            // The next load meets the same outage, and counts the rows again once it is over.
        }
    }
}
