package dev.landfall.engine.sink;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.report.TableReport;
import dev.landfall.engine.target.CommitInDoubt;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.TableRecord;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records why a table's next message could not be loaded, and when to try again. A table with such a failure is "held".
 */
final class RetryState {
    private static final Duration RETRY = Duration.ofSeconds(3);

    private final SinkListener listener;
    private long dueAt = System.nanoTime();
    private @Nullable String reason;
    private boolean shrinks;
    private boolean committed;
    private @Nullable LandfallException misuse;

    RetryState(SinkListener listener) {
        this.listener = listener;
    }

    boolean holds() {
        return reason != null;
    }

    /** Whether the table is held for this same failure already. */
    boolean is(LandfallException failure) {
        return failure.getMessage().equals(reason);
    }

    /** Whether the table's last copy was refused because the table would have lost rows. */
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

    /** Notes that rows have been loaded, which shows that the options fit the table. */
    void committed() {
        committed = true;
    }

    boolean hasCommitted() {
        return committed;
    }

    /** Returns the mistake in the options, if there is one that has kept the table from ever taking rows. */
    @Nullable
    LandfallException misuse() {
        return misuse;
    }

    void noteMisuse(LandfallException failure) {
        misuse = !committed && failure.kind() == LandfallException.Kind.USAGE ? failure : null;
    }

    /**
     * Holds the table after a failure. Throws if the job must end, or if the failure cannot even be recorded in the
     * ledger.
     */
    void hold(
            SinkSession session,
            BatchHeader header,
            @Nullable TablePath claimed,
            LandfallException failure,
            long nanosSpent) {
        if (CommitInDoubt.caused(failure)) {
            // Parking the messages would land them a second time. The next session finishes the commit instead.
            throw failure;
        }
        if (failure.kind() == LandfallException.Kind.TRANSIENT
                && !session.target().capabilities().has(TargetCapabilities.Feature.HOLDS_LEDGER)) {
            // The ledger's connection says nothing of this target's, which only a new session opens again.
            throw failure;
        }
        if (failure.kind() == LandfallException.Kind.REJECT_LIMIT) {
            tell(session, header, failure);
            throw failure;
        }
        // Instances that share a table's partitions take turns at its lock.
        boolean busy = failure.kind() == LandfallException.Kind.ALREADY_RUNNING;
        retryIn(Duration.ofNanos(busy ? 0 : Math.max(RETRY.toNanos(), shrinks ? 10 * nanosSpent : 0)));
        if (busy || is(failure)) {
            return;
        }
        // An outage is not this table's failure. If there is one, this call throws.
        session.checkConnected();
        if (claimed != null) {
            record(session, header, claimed, failure.getMessage());
        }
        reason = failure.getMessage();
        noteMisuse(failure);
        tell(session, header, failure);
        listener.notice("The messages of %s are parked. %s".formatted(header.source(), reason));
    }

    /**
     * Shows a table as held in the ledger, unless it belongs to another job. A capture may continue from a sync of the
     * same source table, so that sync does not count as another job.
     */
    static void record(SinkSession session, BatchHeader header, TablePath table, String reason) {
        Job job = session.planner().job(header);
        TableRecord.Published published = session.target().ledger().table(table).published();
        if (published == null
                || published.job().equals(job.fingerprint())
                || (Jobs.isCapture(job)
                        && !Jobs.isStream(published.owner())
                        && job.source()
                                .table()
                                .equals(published.owner().source().table()))) {
            session.offsetStore().hold(table, job, reason);
        }
    }

    void tell(SinkSession session, BatchHeader header, LandfallException failure) {
        listener.tried(new TableReport(
                header.source(),
                session.target(header.source()),
                "",
                RowCounts.NONE,
                0,
                List.of(),
                List.of(),
                failure));
    }
}
