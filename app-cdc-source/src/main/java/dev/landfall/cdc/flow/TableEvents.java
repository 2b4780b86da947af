package dev.landfall.cdc.flow;

import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.function.Consumer;

/** Tells the user what befalls a table, and the sink why it is held. Neither is told the same twice in a row. */
final class TableEvents {
    private final TablePath path;
    private final ChangeSender sender;
    private final Consumer<String> notices;
    private String told = "";

    TableEvents(TablePath path, ChangeSender sender, Consumer<String> notices) {
        this.path = path;
        this.sender = sender;
        this.notices = notices;
    }

    void copiedAgain(String why) {
        tell("is copied again, since " + why + ".");
    }

    void gone() {
        tell("is gone from the source.");
    }

    void left(TablePath renamed) {
        tell("has been renamed to " + renamed + ", which is not captured.");
        mark(CaptureEvent.Step.LEAVE_OUT, renamed.toString());
    }

    void held(String reason) {
        if (tell("is held. " + reason)) {
            mark(CaptureEvent.Step.HOLD, reason);
        }
    }

    /** The next hold is news, even for the same reason. */
    void released() {
        told = told.startsWith("is held") ? "" : told;
    }

    /** The sink would wait for ever for the rest of a copy, or show the table as held or as current. */
    void leftOut() {
        mark(CaptureEvent.Step.LEAVE_OUT);
    }

    /** The table may never have been described. */
    private void mark(CaptureEvent.Step step, String... names) {
        sender.mark(
                new TableSchema(path, List.of(ControlColumns.DELETE), List.of(), null),
                ChangeBatch.Piece.EDIT,
                step,
                names);
    }

    private boolean tell(String news) {
        boolean fresh = !news.equals(told);
        told = news;
        if (fresh) {
            notices.accept(path + " " + news);
        }
        return fresh;
    }
}
