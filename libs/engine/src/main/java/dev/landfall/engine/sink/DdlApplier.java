package dev.landfall.engine.sink;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.plan.CapturePlanner;
import dev.landfall.engine.report.TableReport;
import dev.landfall.ledger.Offsets;
import dev.landfall.ledger.TableMark;
import dev.landfall.ledger.TableRecord;
import dev.landfall.transform.ExcludedColumns;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Applies the schema changes that a change log sends for one table. */
final class DdlApplier {
    private static final Duration RENAME_CHECK_PAUSE = Duration.ofMillis(100);
    private static final int MOST_RENAME_CHECKS = 100;

    private final ExcludedColumns excluded;
    private final SinkListener listener;
    private final RetryState retryState;
    private final OpenRejects openRejects;

    /** How many times in a row a rename has had to wait for the messages under the table's other name. */
    private int renameChecks;

    DdlApplier(Options options, SinkListener listener, RetryState retryState, OpenRejects openRejects) {
        this.excluded = ExcludedColumns.of(options);
        this.listener = listener;
        this.retryState = retryState;
        this.openRejects = openRejects;
    }

    boolean awaitsOtherName() {
        return renameChecks > 0;
    }

    /** Applies one schema change, and returns whether it has been applied. */
    boolean edit(SinkSession session, BatchHeader header, Offsets offsets) {
        TablePath claimed = null;
        try {
            CaptureEvent step = requireNonNull(header.captured());
            RenameCoordinator renameCoordinator = new RenameCoordinator(session, header, offsets);
            if (step.step() == CaptureEvent.Step.TAKE_NAME) {
                return renameCoordinator.receive()
                        ? renamed(header, session.target(header.source()), List.of())
                        : await(header);
            }
            TablePath table = session.claim(header.source());
            claimed = table;
            if (step.step() == CaptureEvent.Step.RENAME_TABLE) {
                excluded.checkStayOut(
                        header.schema(), RenameCoordinator.other(header).table());
                BrokenViewReporter views = new BrokenViewReporter(session, table);
                Optional<List<String>> ddl = renameCoordinator.give(table);
                if (ddl.isEmpty()) {
                    return await(header);
                }
                views.report(() -> session.target(RenameCoordinator.other(header)), listener);
                if (ddl.get().isEmpty()
                        && session.target(RenameCoordinator.other(header)).equals(table)) {
                    listener.notice("%s has been renamed to %s, and its rows still land in %s."
                            .formatted(
                                    header.source(),
                                    RenameCoordinator.other(header).table(),
                                    table));
                }
                return renamed(header, table, ddl.get());
            } else if (step.step() == CaptureEvent.Step.HOLD) {
                String reason = step.names().get(0);
                RetryState.record(session, header, table, reason);
                session.offsetStore().discard(offsets);
                retryState.tell(session, header, new LandfallException(LandfallException.Kind.HELD, reason, null));
            } else {
                CapturePlanner.Edit edit = session.planner()
                        .capture()
                        .edit(header, table, ddl -> session.run().propose(table, ddl));
                if (step.step() == CaptureEvent.Step.LEAVE_OUT || step.step() == CaptureEvent.Step.DROP_TABLE) {
                    // No later load will come to clear the table's hold.
                    session.offsetStore().forgetHold(table);
                    markLeft(session, header, table, step);
                    listener.tried(
                            new TableReport(header.source(), table, "", RowCounts.NONE, 0, List.of(), List.of(), null));
                }
                // When a column is set aside for a new one of the same name, the next rows bring that name back, so no
                // view stays broken.
                Optional<BrokenViewReporter> views =
                        edit.statements().isEmpty() || step.step() == CaptureEvent.Step.ADD_COLUMN
                                ? Optional.empty()
                                : Optional.of(new BrokenViewReporter(session, table));
                edit.changes().forEach(change -> session.target().apply(session.run(), table, change));
                session.offsetStore().alter(offsets, table, edit.statements(), edit.model());
                edit.statements().forEach(statement -> listener.notice(statement + " has been run."));
                edit.notes().forEach(listener::notice);
                views.ifPresent(watch -> watch.report(() -> table, listener));
            }
            retryState.end();
            return true;
        } catch (RuntimeException e) {
            retryState.hold(session, header, claimed, LandfallException.from(e), 0);
            return false;
        } finally {
            if (claimed != null) {
                session.release(claimed);
            }
        }
    }

    /** Marks a table that the job no longer loads, so that the job's heartbeats do not make it look current. */
    private static void markLeft(SinkSession session, BatchHeader header, TablePath table, CaptureEvent step) {
        TableRecord.Published last = session.target().ledger().table(table).published();
        if (last == null
                || !last.owner()
                        .fingerprint()
                        .equals(session.planner().job(header).fingerprint())) {
            return;
        }
        boolean dropped = step.step() == CaptureEvent.Step.DROP_TABLE;
        if (dropped || !step.names().isEmpty()) {
            String fate = dropped
                    ? "renamed or dropped."
                    : "renamed to " + step.names().get(0) + ", which is not captured.";
            session.monitoring()
                    .mark(
                            TableMark.Kind.SOURCE_GONE,
                            session.run().id(),
                            Map.of(table, "its source table " + header.source() + " has been " + fate));
        } else {
            session.monitoring().mark(TableMark.Kind.LEFT_OUT, session.run().id(), Map.of(table, ""));
        }
    }

    private boolean renamed(BatchHeader header, TablePath table, List<String> statements) {
        statements.forEach(statement -> listener.notice(statement.replace("\n", " ") + " has been run."));
        // No later load may come under this name, so report now that the table is no longer failing.
        listener.tried(new TableReport(header.source(), table, "", RowCounts.NONE, 0, statements, List.of(), null));
        openRejects.forget();
        renameChecks = 0;
        retryState.end();
        return true;
    }

    /**
     * Waits for the messages under the other name. They are seldom far behind, so the table is held only after many
     * checks.
     */
    private boolean await(BatchHeader header) {
        if (++renameChecks > MOST_RENAME_CHECKS) {
            throw new LandfallException(
                    LandfallException.Kind.HELD,
                    "Its rename waits for the earlier messages of " + RenameCoordinator.other(header) + ".",
                    null);
        }
        retryState.retryIn(RENAME_CHECK_PAUSE);
        return false;
    }
}
