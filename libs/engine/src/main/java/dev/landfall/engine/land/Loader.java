package dev.landfall.engine.land;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Inbox;
import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.Receipt;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.row.Reject;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.row.RowBatchBuilder;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.target.Publication;
import dev.landfall.engine.message.Captured;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.message.UnreadableMessage;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.plan.CapturePlanner;
import dev.landfall.engine.plan.LandingPlanner;
import dev.landfall.engine.plan.RowProcessor;
import dev.landfall.engine.report.TableReport;
import dev.landfall.engine.run.Mending;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lands one source table's loads and edits, one at a time, and knows what keeps the next from landing. */
final class Loader {
    private static final Duration RETRY = Duration.ofSeconds(3);

    private static final Duration GLANCE = Duration.ofMillis(100);
    private static final int MOST_GLANCES = 100;

    private final LandingListener listener;
    private final RowLimit limit;
    private final OpenRejects openRejects = new OpenRejects();
    private RowCounts total = RowCounts.NONE;
    private boolean landed;
    private @Nullable LandfallException misuse;
    private boolean takeOver;
    private long dueAt = System.nanoTime();
    private @Nullable String trouble;
    private boolean shrinks;

    /** How often the other name of a renamed table has been found not to be ready. */
    private int glances;

    Loader(Options options, LandingListener listener) {
        this.takeOver = options.isOn(SyncOptions.TAKE_OVER);
        this.limit = options.get(SyncOptions.MAX_REJECTS).orElse(RowLimit.ANY);
        this.listener = listener;
    }

    boolean isHeld() {
        return trouble != null;
    }

    /** Whether the last reading was refused for the rows that it would lose. */
    boolean shrinks() {
        return shrinks;
    }

    /** Whether the pause after a failure is over. */
    boolean isDue() {
        return System.nanoTime() - dueAt >= 0;
    }

    void retryNow() {
        dueAt = System.nanoTime();
    }

    void forgetRejects() {
        openRejects.forget();
    }

    void forgetShrinkage() {
        shrinks = false;
    }

    void forgetTrouble() {
        trouble = null;
        shrinks = false;
    }

    boolean hasLanded() {
        return landed;
    }

    /** What is wrong with the options, if that has kept the table from taking any rows at all. */
    @Nullable
    LandfallException misuse() {
        return misuse;
    }

    /** Looks for a {@link #misuse} without loading anything. Other troubles are left for the load to find. */
    void checkUsage(Berth berth, Heading heading) {
        Captured captured = heading.captured();
        if (landed
                || trouble != null
                || glances > 0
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
            misuse = e.kind() == LandfallException.Kind.USAGE ? e : null;
        }
    }

    /** Tells whether the edit has been made. */
    boolean edit(Berth berth, Heading heading, Receipt receipt) {
        TablePath claimed = null;
        try {
            Captured step = requireNonNull(heading.captured());
            Handover handover = new Handover(berth, heading, receipt);
            if (step.step() == Captured.Step.TAKE_NAME) {
                return handover.receive()
                        ? renamed(heading, berth.target(heading.source()), List.of())
                        : await(handover);
            }
            TablePath table = berth.claim(heading.source());
            claimed = table;
            if (step.step() == Captured.Step.RENAME_TABLE) {
                return handover.give(table)
                        .map(ddl -> renamed(heading, table, ddl))
                        .orElseGet(() -> await(handover));
            } else if (step.step() == Captured.Step.HOLD) {
                record(berth, heading, table, step.names().get(0));
                berth.inbox().discard(receipt);
                tell(
                        berth,
                        heading,
                        new LandfallException(
                                LandfallException.Kind.HELD, step.names().get(0), null));
            } else {
                CapturePlanner.Edit edit = berth.planner()
                        .capture()
                        .edit(heading, table, ddl -> berth.run().propose(table, ddl));
                berth.inbox().alter(receipt, table, edit.statements(), edit.model());
                edit.statements().forEach(statement -> listener.notice(statement + " has been run."));
            }
            trouble = null;
            return true;
        } catch (RuntimeException e) {
            hold(berth, heading, claimed, LandfallException.from(e), 0);
            return false;
        } finally {
            if (claimed != null) {
                berth.release(claimed);
            }
        }
    }

    private boolean renamed(Heading heading, TablePath table, List<String> statements) {
        statements.forEach(statement -> listener.notice(statement.replace("\n", " ") + " has been run."));
        // No later load may come under this name, to say that its trouble is over.
        listener.tried(new TableReport(heading.source(), table, "", RowCounts.NONE, 0, statements, List.of(), null));
        openRejects.forget();
        glances = 0;
        trouble = null;
        return true;
    }

    /** The other name's messages are seldom far behind, so at first that is no trouble. */
    private boolean await(Handover handover) {
        if (++glances > MOST_GLANCES) {
            throw new LandfallException(
                    LandfallException.Kind.HELD,
                    "Its rename waits for the earlier messages of " + handover.other() + ".",
                    null);
        }
        dueAt = System.nanoTime() + GLANCE.toNanos();
        return false;
    }

    /** Tells whether the rows landed. Throws only if the target cannot even be told that they did not. */
    boolean load(Berth berth, Heading heading, Receipt receipt, Stream<RowBatch> rows) {
        TablePath claimed = null;
        long begun = System.nanoTime();
        shrinks = false;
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
            List<RowBatch> changes = new ArrayList<>();
            RowCounts counts =
                    copy(berth, plan, receipt, OpenRejects.canSettle(heading) ? rows.peek(changes::add) : rows);
            total = total.plus(counts);
            landed = true;
            listener.landed(table, counts);
            listener.tried(new TableReport(
                    heading.source(),
                    table,
                    TableReport.mode(plan.write()),
                    counts,
                    1,
                    plan.table().ddl(),
                    List.of(),
                    null));
            if (!plan.table().ddl().isEmpty()) {
                listener.notice(table + " has been created or altered; 'landfall changes list' has the statements.");
            }
            if (trouble != null) {
                listener.notice(table + " takes rows again.");
            }
            trouble = null;
            takeOver = false;
            settleRejects(berth, table, plan, counts, changes);
            return true;
        } catch (RuntimeException e) {
            hold(berth, heading, claimed, LandfallException.from(e), System.nanoTime() - begun);
            return false;
        } finally {
            if (claimed != null) {
                berth.release(claimed);
            }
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
            throw limitPassed("The first: " + first);
        }
        berth.reject(receipt, rejects);
        total = total.plus(counts);
        landed = true;
        listener.landed(Inbox.UNREADABLE, counts);
        listener.tried(new TableReport(heading.source(), Inbox.UNREADABLE, "", counts, 0, List.of(), List.of(), null));
        listener.notice(first + " See 'landfall rejects list --table unreadable'.");
    }

    private LandfallException limitPassed(String where) {
        return new LandfallException(
                LandfallException.Kind.REJECT_LIMIT,
                "More rows were rejected than %s %s allows, so the last batch has not landed. Raise the limit. %s"
                        .formatted(SyncOptions.MAX_REJECTS, limit, where),
                null);
    }

    private RowCounts copy(Berth berth, LandingPlanner.Plan plan, Receipt receipt, Stream<RowBatch> rows) {
        RowProcessor processor = plan.mapping().processor();
        try (Mending load = new Mending(berth.target(), berth.run(), plan.table(), plan.purpose(receipt))) {
            RowBatchBuilder.repack(plan.mapping().source(), rows, batch -> load.write(batch, processor));
            RowCounts counts = load.staged();
            Shrinkage shrinkage = Shrinkage.of(berth, plan);
            long tolerated = limit.left(total, counts.read());
            long allowed = Math.min(tolerated, shrinkage.rejectsAllowed(counts.read() - counts.filtered()));
            if (counts.rejected() <= allowed) {
                Publication publication =
                        load.publish(plan.mapping().rows(), counts, new RowLimit(BigDecimal.valueOf(allowed), false));
                counts = publication.counts();
                if (publication.published()) {
                    return counts;
                }
            }
            LandfallException refusal = counts.rejected() <= tolerated
                    ? shrinkage.refusal(counts)
                    : limitPassed("'landfall rejects list' shows the rows.");
            if (!refusal.getMessage().equals(trouble)) {
                load.fail(counts, refusal);
            }
            shrinks = true;
            throw refusal;
        }
    }

    private void hold(
            Berth berth, Heading heading, @Nullable TablePath claimed, LandfallException failure, long nanosSpent) {
        if (failure.kind() == LandfallException.Kind.REJECT_LIMIT) {
            tell(berth, heading, failure);
            throw failure;
        }
        // Instances that share a table's partitions take turns at its lock.
        boolean busy = failure.kind() == LandfallException.Kind.ALREADY_RUNNING;
        dueAt = System.nanoTime() + (busy ? 0 : Math.max(RETRY.toNanos(), shrinks ? 10 * nanosSpent : 0));
        if (busy || failure.getMessage().equals(trouble)) {
            return;
        }
        // An outage is no news of this table: it throws here.
        berth.checkUp();
        if (claimed != null) {
            record(berth, heading, claimed, failure.getMessage());
        }
        trouble = failure.getMessage();
        misuse = !landed && failure.kind() == LandfallException.Kind.USAGE ? failure : null;
        tell(berth, heading, failure);
        listener.notice("The messages of %s are parked. %s".formatted(heading.source(), trouble));
    }

    /** Has the ledger show a table as held, unless it is another job's. */
    private static void record(Berth berth, Heading heading, TablePath table, String reason) {
        Job job = berth.planner().job(heading);
        TableRecord.Published published = berth.target().ledger().table(table).published();
        if (published == null || published.job().equals(job.fingerprint())) {
            berth.inbox().hold(table, job, reason);
        }
    }

    private void tell(Berth berth, Heading heading, LandfallException failure) {
        listener.tried(new TableReport(
                heading.source(),
                berth.target(heading.source()),
                "",
                RowCounts.NONE,
                0,
                List.of(),
                List.of(),
                failure));
    }
}
