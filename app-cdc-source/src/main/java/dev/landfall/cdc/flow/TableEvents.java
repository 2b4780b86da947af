package dev.landfall.cdc.flow;

import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reports to the user what happens to a table, and to the sink why the table is held. The same report is not made twice
 * in a row.
 */
final class TableEvents {
    private final TablePath path;
    private final ChangeSender sender;
    private final Consumer<String> notices;
    private String reported = "";

    TableEvents(TablePath path, ChangeSender sender, Consumer<String> notices) {
        this.path = path;
        this.sender = sender;
        this.notices = notices;
    }

    void copiedAgain(String why) {
        report("is copied again, since " + why + ".");
    }

    void gone() {
        report("is gone from the source.");
    }

    void left(TablePath renamed) {
        report("has been renamed to " + renamed + ", which is not captured.");
        mark(CaptureEvent.Step.LEAVE_OUT, renamed.toString());
    }

    void held(String reason) {
        if (report("is held. " + reason)) {
            mark(CaptureEvent.Step.HOLD, reason);
        }
    }

    /** Lets the next hold be reported, even if it has the same reason. */
    void released() {
        reported = reported.startsWith("is held") ? "" : reported;
    }

    /**
     * Tells the sink that the table is no longer captured. The sink would otherwise wait for ever for the rest of a
     * copy, or show the table as held or as current.
     */
    void leftOut() {
        mark(CaptureEvent.Step.LEAVE_OUT);
    }

    /** Uses a placeholder schema, because the table may never have been described. */
    private void mark(CaptureEvent.Step step, String... names) {
        sender.sendEvent(
                new TableSchema(path, List.of(ControlColumns.DELETE), List.of(), null),
                ChangeBatch.Piece.EDIT,
                step,
                names);
    }

    private boolean report(String text) {
        boolean fresh = !text.equals(reported);
        reported = text;
        if (fresh) {
            notices.accept(path + " " + text);
        }
        return fresh;
    }
}
