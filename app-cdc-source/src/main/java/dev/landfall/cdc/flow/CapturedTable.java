package dev.landfall.cdc.flow;

import static java.util.Objects.requireNonNull;

import dev.landfall.cdc.flow.TableState.Need;
import dev.landfall.cdc.flow.TableState.Standing;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One name among a source's tables. A log tells it what happens, and it sends what the target must do. */
public final class CapturedTable<S extends LogSchema> {
    private final Tables<S> tables;
    private final ChangeSender sender;
    private final TablePath path;
    private final CopyState copy;
    private final TableEvents news;
    private @Nullable S shape;
    private @Nullable String doubt;
    private Standing standing;
    private @Nullable ChangeBatcher changes;

    CapturedTable(Tables<S> tables, ChangeSender sender, TableState<S> state) {
        this.tables = tables;
        this.sender = sender;
        this.path = state.path();
        this.copy = new CopyState(state, tables::touch);
        this.news = new TableEvents(path, sender, tables::notice);
        this.shape = state.shape();
        this.doubt = state.doubt();
        this.standing = state.standing();
    }

    TableState<S> state() {
        return new TableState<>(path, shape, copy.need(), copy.isUnderWay(), copy.splitsLeft(), doubt, standing);
    }

    public TablePath path() {
        return path;
    }

    /** Nothing for a table that has never been described, or is gone. */
    public Optional<S> shape() {
        return isGone() ? Optional.empty() : Optional.ofNullable(shape);
    }

    TableSchema schema() {
        return requireNonNull(shape).schema();
    }

    /** Even if it is gone; none if it has never been described. */
    List<String> lastColumns() {
        return shape == null ? List.of() : schema().columnNames();
    }

    public CopyState copy() {
        return copy;
    }

    Standing standing() {
        return standing;
    }

    void stand(Standing now) {
        standing = now;
        tables.touch();
    }

    /** Whether the log's changes are wanted. */
    public boolean flows() {
        return copy.need() == Need.NOTHING || copy.need() == Need.REFRESH;
    }

    public boolean isGone() {
        return copy.need() == Need.GONE;
    }

    boolean wantsCopy() {
        return doubt == null
                && (copy.isDue()
                        || copy.isUnderWay()
                        || shape().filter(LogSchema::lacksRows).isPresent());
    }

    /** Takes the log's rows, until the next {@link #flush}. */
    public ChangeBatcher changes() {
        if (changes == null) {
            changes = new ChangeBatcher(sender, schema(), new RowRereader<>(tables.log(), sender, this));
            tables.flushLater(this);
        }
        return changes;
    }

    /** Sends the changes so far. */
    public void flush() {
        ChangeBatcher waiting = changes;
        changes = null;
        if (waiting != null) {
            waiting.flush();
        }
    }

    public void truncate() {
        flush();
        if (flows()) {
            sender.mark(schema(), ChangeBatch.Piece.WHOLE, CaptureEvent.Step.TRUNCATE);
        }
    }

    /** Takes a new shape, and for each earlier column that is still there its name now. */
    public void alter(S altered, Map<String, String> same) {
        flush();
        TableSchema before = schema();
        if (!LogSchema.sameRows(before, altered.schema())
                || !before.columnNames().stream().allMatch(name -> name.equals(same.get(name)))) {
            // A copy that is under way, or about to be, has the old columns.
            copy.callOff(copy.needAfresh());
            DdlEvents.send(sender, before, altered.schema(), same);
        }
        shape = altered;
        tables.touch();
        if (flows() && !before.equals(schema())) {
            announceChanges();
        }
    }

    /** Has the table copied again, while its changes go on. */
    public void refresh(String why) {
        if (copy.need() == Need.NOTHING) {
            news.copiedAgain(why);
            copy.refresh();
        }
    }

    /** Has the table copied again, and takes no changes until then. */
    public void copyAgain(String why) {
        if (flows()) {
            news.copiedAgain(why);
        }
        flush();
        copy.callOff(Need.COPY);
    }

    /** Holds the table until the user has it copied, since a copy would have to guess. */
    public void doubt(String why) {
        if (doubt == null) {
            flush();
            copy.callOff(Need.COPY);
            doubt = why;
            tellDoubt();
        }
    }

    void tellDoubt() {
        if (doubt != null) {
            hold("%s Start the capture once with %s %s, which copies it and matches its columns by name."
                    .formatted(doubt, CaptureOptions.RECOPY, path));
        }
    }

    void recopy() {
        doubt = null;
        copyAgain(CaptureOptions.RECOPY + " says so");
    }

    void hold(String reason) {
        flush();
        if (copy.need() != Need.COPY) {
            copy.callOff(Need.COPY);
        }
        news.held(reason);
    }

    public void drop() {
        flush();
        if (shape().isPresent()) {
            news.gone();
            sender.mark(schema(), ChangeBatch.Piece.EDIT, CaptureEvent.Step.DROP_TABLE);
        } else if (isAwaited()) {
            news.leftOut();
        }
        forget();
    }

    /** Lets go of a table whose new name is not chosen. The target's stays as it is. */
    public void leave(TablePath renamed) {
        flush();
        news.left(renamed);
        forget();
    }

    void leaveOut() {
        if (isAwaited() || shape().isPresent()) {
            news.leftOut();
        }
        forget();
    }

    /** Whether the sink may be waiting for its copy, or have it as held. */
    private boolean isAwaited() {
        return doubt != null || wantsCopy();
    }

    void forget() {
        doubt = null;
        copy.callOff(Need.GONE);
    }

    /** The same table under another name, to which a copy that is under way cannot follow. */
    CapturedTable<S> goOnAs(S renamed) {
        CapturedTable<S> next = new CapturedTable<>(
                tables,
                sender,
                new TableState<>(renamed.schema().path(), renamed, copy.needAfresh(), false, null, doubt, standing));
        forget();
        if (next.flows()) {
            next.announceChanges();
        }
        next.tellDoubt();
        return next;
    }

    /** Takes the table to be in the target already. */
    void adopt(S found) {
        doubt = null;
        shape = found;
        standing = Standing.KNOWN;
        copy.callOff(Need.NOTHING);
        announceChanges();
    }

    void beginCopy(S found, Map<String, String> same, CaptureEvent.Step step) {
        flush();
        if (shape != null) {
            Map<String, String> byName = lastColumns().stream().collect(Collectors.toMap(name -> name, name -> name));
            DdlEvents.send(sender, schema(), found.schema(), same.isEmpty() ? byName : same);
        }
        shape = found;
        standing = Standing.KNOWN;
        copy.begin();
        news.released();
        sender.mark(schema(), ChangeBatch.Piece.FIRST, step);
    }

    void endCopy(CaptureEvent.Step step) {
        flush();
        if (copy.isUnderWay()) {
            copy.end();
            sender.mark(schema(), ChangeBatch.Piece.LAST, step);
            announceChanges();
        }
    }

    /** The sink gives a table what changes need, such as a column for soft deletes, when the first ones come. */
    private void announceChanges() {
        sender.mark(schema(), ChangeBatch.Piece.WHOLE, CaptureEvent.Step.CHANGES);
    }
}
