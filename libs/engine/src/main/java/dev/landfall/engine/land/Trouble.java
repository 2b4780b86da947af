package dev.landfall.engine.land;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.schema.TablePath;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.report.TableReport;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What keeps a table's next message from landing, and when it is tried again. */
final class Trouble {
    private static final Duration RETRY = Duration.ofSeconds(3);

    private final LandingListener listener;
    private long dueAt = System.nanoTime();
    private @Nullable String reason;
    private boolean shrinks;
    private boolean landed;
    private @Nullable LandfallException misuse;

    Trouble(LandingListener listener) {
        this.listener = listener;
    }

    boolean holds() {
        return reason != null;
    }

    /** Whether the table is held for this already. */
    boolean is(LandfallException failure) {
        return failure.getMessage().equals(reason);
    }

    /** Whether the last reading was refused for the rows that it would lose. */
    boolean shrinks() {
        return shrinks;
    }

    void setShrinks(boolean refused) {
        shrinks = refused;
    }

    /** Whether the pause after a failure is over. */
    boolean isDue() {
        return System.nanoTime() - dueAt >= 0;
    }

    void retryIn(Duration pause) {
        dueAt = System.nanoTime() + pause.toNanos();
    }

    void end() {
        reason = null;
        shrinks = false;
    }

    /** Rows have landed, so the options do fit the table. */
    void landed() {
        landed = true;
    }

    boolean hasLanded() {
        return landed;
    }

    /** What is wrong with the options, if that has kept the table from taking any rows at all. */
    @Nullable
    LandfallException misuse() {
        return misuse;
    }

    void noteMisuse(LandfallException failure) {
        misuse = !landed && failure.kind() == LandfallException.Kind.USAGE ? failure : null;
    }

    /** Holds the table. Throws if the job must end, or if the target cannot even be told. */
    void hold(Berth berth, Heading heading, @Nullable TablePath claimed, LandfallException failure, long nanosSpent) {
        if (failure.kind() == LandfallException.Kind.REJECT_LIMIT) {
            tell(berth, heading, failure);
            throw failure;
        }
        // Instances that share a table's partitions take turns at its lock.
        boolean busy = failure.kind() == LandfallException.Kind.ALREADY_RUNNING;
        retryIn(Duration.ofNanos(busy ? 0 : Math.max(RETRY.toNanos(), shrinks ? 10 * nanosSpent : 0)));
        if (busy || is(failure)) {
            return;
        }
        // An outage is no news of this table: it throws here.
        berth.checkUp();
        if (claimed != null) {
            record(berth, heading, claimed, failure.getMessage());
        }
        reason = failure.getMessage();
        noteMisuse(failure);
        tell(berth, heading, failure);
        listener.notice("The messages of %s are parked. %s".formatted(heading.source(), reason));
    }

    /** Has the ledger show a table as held, unless it is another job's. A capture goes on from a sync of its source table. */
    static void record(Berth berth, Heading heading, TablePath table, String reason) {
        Job job = berth.planner().job(heading);
        TableRecord.Published published = berth.target().ledger().table(table).published();
        if (published == null
                || published.job().equals(job.fingerprint())
                || (Jobs.isCapture(job)
                        && !Jobs.isStream(published.owner())
                        && job.source()
                                .table()
                                .equals(published.owner().source().table()))) {
            berth.inbox().hold(table, job, reason);
        }
    }

    void tell(Berth berth, Heading heading, LandfallException failure) {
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
