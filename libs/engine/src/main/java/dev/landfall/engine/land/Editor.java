package dev.landfall.engine.land;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Receipt;
import dev.landfall.core.ledger.TableMark;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.schema.TablePath;
import dev.landfall.engine.message.Captured;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.plan.CapturePlanner;
import dev.landfall.engine.plan.ExcludedColumns;
import dev.landfall.engine.report.TableReport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the edits that a change log sends for one table. */
final class Editor {
    private static final Duration GLANCE = Duration.ofMillis(100);
    private static final int MOST_GLANCES = 100;

    private final ExcludedColumns excluded;
    private final LandingListener listener;
    private final Trouble trouble;
    private final OpenRejects openRejects;

    /** How often the other name of a renamed table has been found not to be ready. */
    private int glances;

    Editor(Options options, LandingListener listener, Trouble trouble, OpenRejects openRejects) {
        this.excluded = ExcludedColumns.of(options);
        this.listener = listener;
        this.trouble = trouble;
        this.openRejects = openRejects;
    }

    boolean awaitsOtherName() {
        return glances > 0;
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
                        : await(heading);
            }
            TablePath table = berth.claim(heading.source());
            claimed = table;
            if (step.step() == Captured.Step.RENAME_TABLE) {
                excluded.checkStayOut(heading.schema(), Handover.other(heading).table());
                ViewWatch views = new ViewWatch(berth, table);
                Optional<List<String>> ddl = handover.give(table);
                if (ddl.isEmpty()) {
                    return await(heading);
                }
                views.report(() -> berth.target(Handover.other(heading)), listener);
                return renamed(heading, table, ddl.get());
            } else if (step.step() == Captured.Step.HOLD) {
                String reason = step.names().get(0);
                Trouble.record(berth, heading, table, reason);
                berth.inbox().discard(receipt);
                trouble.tell(berth, heading, new LandfallException(LandfallException.Kind.HELD, reason, null));
            } else {
                CapturePlanner.Edit edit = berth.planner()
                        .capture()
                        .edit(heading, table, ddl -> berth.run().propose(table, ddl));
                if (step.step() == Captured.Step.LEAVE_OUT || step.step() == Captured.Step.DROP_TABLE) {
                    // No later load will say that its trouble is over.
                    berth.inbox().forgetHold(table);
                    markLeft(berth, heading, table, step);
                    listener.tried(new TableReport(
                            heading.source(), table, "", RowCounts.NONE, 0, List.of(), List.of(), null));
                }
                // A column that is set aside for an added one leaves its name free only until the next rows.
                Optional<ViewWatch> views = edit.statements().isEmpty() || step.step() == Captured.Step.ADD_COLUMN
                        ? Optional.empty()
                        : Optional.of(new ViewWatch(berth, table));
                berth.inbox().alter(receipt, table, edit.statements(), edit.model());
                edit.statements().forEach(statement -> listener.notice(statement + " has been run."));
                edit.notes().forEach(listener::notice);
                views.ifPresent(watch -> watch.report(() -> table, listener));
            }
            trouble.end();
            return true;
        } catch (RuntimeException e) {
            trouble.hold(berth, heading, claimed, LandfallException.from(e), 0);
            return false;
        } finally {
            if (claimed != null) {
                berth.release(claimed);
            }
        }
    }

    /** Keeps the job's heartbeats from vouching for a table that it no longer feeds. */
    private static void markLeft(Berth berth, Heading heading, TablePath table, Captured step) {
        TableRecord.Published last = berth.target().ledger().table(table).published();
        if (last == null
                || !last.owner()
                        .fingerprint()
                        .equals(berth.planner().job(heading).fingerprint())) {
            return;
        }
        boolean dropped = step.step() == Captured.Step.DROP_TABLE;
        if (dropped || !step.names().isEmpty()) {
            String fate = dropped
                    ? "renamed or dropped."
                    : "renamed to " + step.names().get(0) + ", which is not captured.";
            berth.monitoring()
                    .mark(
                            TableMark.Kind.SOURCE_GONE,
                            berth.run().id(),
                            Map.of(table, "its source table " + heading.source() + " has been " + fate));
        } else {
            berth.monitoring().mark(TableMark.Kind.LEFT_OUT, berth.run().id(), Map.of(table, ""));
        }
    }

    private boolean renamed(Heading heading, TablePath table, List<String> statements) {
        statements.forEach(statement -> listener.notice(statement.replace("\n", " ") + " has been run."));
        // No later load may come under this name, to say that its trouble is over.
        listener.tried(new TableReport(heading.source(), table, "", RowCounts.NONE, 0, statements, List.of(), null));
        openRejects.forget();
        glances = 0;
        trouble.end();
        return true;
    }

    /** The other name's messages are seldom far behind, so at first that is no trouble. */
    private boolean await(Heading heading) {
        if (++glances > MOST_GLANCES) {
            throw new LandfallException(
                    LandfallException.Kind.HELD,
                    "Its rename waits for the earlier messages of " + Handover.other(heading) + ".",
                    null);
        }
        trouble.retryIn(GLANCE);
        return false;
    }
}
