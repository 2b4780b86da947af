package dev.landfall.engine.land;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Inbox;
import dev.landfall.core.ledger.Receipt;
import dev.landfall.core.ledger.TableMark;
import dev.landfall.core.row.Reject;
import dev.landfall.core.row.Repacking;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.target.Publication;
import dev.landfall.engine.message.Captured;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.message.UnreadableMessage;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.plan.DroppedColumns;
import dev.landfall.engine.plan.LandingPlanner;
import dev.landfall.engine.plan.RowProcessor;
import dev.landfall.engine.report.RejectSummary;
import dev.landfall.engine.report.TableReport;
import dev.landfall.engine.run.Mending;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Lands one source table's loads, one at a time. */
final class Loader {
    private final LandingListener listener;
    private final Options options;
    private final RowLimit limit;
    private final Trouble trouble;
    private final OpenRejects openRejects;
    private RowCounts total = RowCounts.NONE;
    private List<RejectSummary> firstRejects = List.of();
    private boolean takeOver;

    Loader(Options options, LandingListener listener, Trouble trouble, OpenRejects openRejects) {
        this.takeOver = options.isOn(SyncOptions.TAKE_OVER);
        this.limit = options.get(SyncOptions.MAX_REJECTS).orElse(RowLimit.ANY);
        this.options = options;
        this.listener = listener;
        this.trouble = trouble;
        this.openRejects = openRejects;
    }

    /** Looks for a {@link Trouble#misuse} without loading anything. Other troubles are left for the load to find. */
    void checkUsage(Berth berth, Heading heading) {
        Captured captured = heading.captured();
        if (trouble.hasLanded()
                || trouble.holds()
                || (captured != null && captured.isEdit())
                || UnreadableMessage.isSource(heading.source())) {
            return;
        }
        try {
            berth.planner()
                    .plan(heading, berth.planner().place(heading.source()).target(), takeOver, ddl -> {});
        } catch (LandfallException e) {
            if (e.kind() == LandfallException.Kind.TRANSIENT) {
                throw e;
            }
            trouble.noteMisuse(e);
        }
    }

    /** Tells whether the rows landed. Throws only if the target cannot even be told that they did not. */
    boolean load(Berth berth, Heading heading, Receipt receipt, Stream<RowBatch> rows) {
        TablePath claimed = null;
        long begun = System.nanoTime();
        trouble.setShrinks(false);
        try {
            if (UnreadableMessage.isSource(heading.source())) {
                reject(berth, heading, receipt, rows, "A message is of no table.");
                return true;
            }
            TablePath table = berth.claim(heading.source());
            claimed = table;
            if (berth.planner().lackTheKey(heading, table)) {
                reject(
                        berth,
                        heading,
                        receipt,
                        rows,
                        "A row of " + heading.source()
                                + " has no key, while its table's other rows are matched by theirs.");
                return true;
            }
            LandingPlanner.Plan plan = berth.planner()
                    .plan(heading, table, takeOver, ddl -> berth.run().propose(table, ddl));
            if (!plan.table().ddl().isEmpty() && RowWatch.mirrors(heading)) {
                markDroppedColumns(berth, table);
            }
            List<RowBatch> changes = new ArrayList<>();
            RowCounts counts = copy(
                    berth,
                    heading,
                    plan,
                    receipt,
                    plan.retyped(heading, OpenRejects.canSettle(heading) ? rows.peek(changes::add) : rows));
            total = total.plus(counts);
            trouble.landed();
            listener.landed(table, counts);
            listener.tried(new TableReport(
                    heading.source(),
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
            if (trouble.holds()) {
                listener.notice(table + " takes rows again.");
            }
            trouble.end();
            takeOver = false;
            settleRejects(berth, table, plan, counts, changes);
            return true;
        } catch (RuntimeException e) {
            trouble.hold(berth, heading, claimed, LandfallException.from(e), System.nanoTime() - begun);
            return false;
        } finally {
            if (claimed != null) {
                berth.release(claimed);
            }
        }
    }

    /** Runs before a load alters the table, since nothing shows that a column was dropped once it has been added back. */
    private static void markDroppedColumns(Berth berth, TablePath table) {
        Set<String> dropped = new TreeSet<>(DroppedColumns.of(berth.target(), table));
        if (!dropped.isEmpty()) {
            berth.monitoring().marks().stream()
                    .filter(mark -> mark.kind() == TableMark.Kind.COLUMNS_DROPPED
                            && mark.target().equals(table))
                    .forEach(mark -> mark.detail().lines().forEach(dropped::add));
            berth.monitoring()
                    .mark(TableMark.Kind.COLUMNS_DROPPED, berth.run().id(), Map.of(table, String.join("\n", dropped)));
        }
    }

    /** The load has landed, whatever becomes of this. */
    private void settleRejects(
            Berth berth, TablePath table, LandingPlanner.Plan plan, RowCounts counts, List<RowBatch> changes) {
        try {
            openRejects.landed(berth.inbox(), table, plan.mapping(), counts, changes);
        } catch (LandfallException e) {
            listener.notice(
                    "Rejects of " + table + " may stay open though their rows have changed since. " + e.getMessage());
        }
    }

    /** Stores rows among the messages that could not be read. */
    private void reject(Berth berth, Heading heading, Receipt receipt, Stream<RowBatch> rows, String reason) {
        List<Reject> rejects =
                rows.flatMap(batch -> Backlogs.rejects(batch, reason).stream()).toList();
        String first = rejects.isEmpty() ? reason : rejects.get(0).reason();
        RowCounts counts = new RowCounts(rejects.size(), 0, rejects.size(), 0, 0);
        if (counts.rejected() > limit.left(total, counts.read())) {
            throw limitPassed(counts, RejectSummary.of(rejects));
        }
        berth.reject(receipt, rejects);
        total = total.plus(counts);
        trouble.landed();
        listener.landed(Inbox.UNREADABLE, counts);
        listener.tried(new TableReport(heading.source(), Inbox.UNREADABLE, "", counts, 0, List.of(), List.of(), null));
        listener.notice(first + " See 'landfall rejects list --table unreadable'.");
    }

    private LandfallException limitPassed(RowCounts batch, List<RejectSummary> first) {
        return RejectSummary.limitPassed(
                total.rejected() + batch.rejected(), limit, "the last batch has not landed", first);
    }

    private RowCounts copy(
            Berth berth, Heading heading, LandingPlanner.Plan plan, Receipt receipt, Stream<RowBatch> rows) {
        RowProcessor processor = plan.mapping().processor();
        TablePath table = plan.table().staged().path();
        try (Mending load = new Mending(berth.target(), berth.run(), plan.table(), plan.purpose(receipt))) {
            Repacking.repack(plan.mapping().source(), rows, batch -> load.write(batch, processor));
            RowCounts counts = load.staged();
            Shrinkage shrinkage = Shrinkage.of(berth, plan);
            Optional<LandfallException> emptying = shrinkage.ofEmptying(options, berth, plan, counts);
            long tolerated = limit.left(total, counts.read());
            long allowed = Math.min(tolerated, shrinkage.rejectsAllowed(counts.read() - counts.filtered()));
            if (emptying.isEmpty() && counts.rejected() <= allowed) {
                Runnable recount =
                        new RowWatch(berth, table).around(heading, plan, counts.written(), load.deletes(), takeOver);
                Publication publication =
                        load.publish(plan.mapping().rows(), counts, new RowLimit(BigDecimal.valueOf(allowed), false));
                counts = publication.counts();
                if (publication.published()) {
                    afterPublishing(table, load, counts, recount);
                    return counts;
                }
            }
            LandfallException refusal = counts.rejected() > tolerated
                    ? limitPassed(counts, load.firstRejects())
                    : emptying.orElse(shrinkage.refusal(counts));
            if (!trouble.is(refusal)) {
                load.fail(counts, refusal);
            }
            trouble.setShrinks(true);
            throw refusal;
        }
    }

    /** The load has landed, whatever becomes of this. */
    private void afterPublishing(TablePath table, Mending load, RowCounts counts, Runnable recount) {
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
