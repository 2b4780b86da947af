package dev.landfall.cdc.flow;

import static java.util.Objects.requireNonNull;

import dev.landfall.cdc.flow.TableState.Need;
import dev.landfall.cdc.flow.TableState.Provenance;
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

/**
 * The state of one captured table, identified by its name at the source.
 *
 * <p>The log's reader calls this class when the table's rows change, or when the table is altered, truncated or
 * dropped. The class sends the messages that make the target do the same. Where the log is not enough, the reader asks
 * for a new copy with {@link #refresh} or {@link #copyAgain}, and the {@link CopyScheduler} starts it.
 */
public final class CapturedTable<S extends LogSchema> {
    private final Tables<S> tables;
    private final ChangeSender sender;
    private final TablePath path;
    private final CopyState copy;
    private final TableEvents events;
    private @Nullable S logSchema;
    private @Nullable String holdReason;
    private Provenance provenance;
    private @Nullable ChangeBatcher changes;

    CapturedTable(Tables<S> tables, ChangeSender sender, TableState<S> state) {
        this.tables = tables;
        this.sender = sender;
        this.path = state.path();
        this.copy = new CopyState(state, tables::touch);
        this.events = new TableEvents(path, sender, tables::notice);
        this.logSchema = state.logSchema();
        this.holdReason = state.holdReason();
        this.provenance = state.provenance();
    }

    TableState<S> state() {
        return new TableState<>(
                path, logSchema, copy.need(), copy.isUnderWay(), copy.splitsLeft(), holdReason, provenance);
    }

    public TablePath path() {
        return path;
    }

    /** Returns nothing for a table that has never been described, or is gone. */
    public Optional<S> logSchema() {
        return isGone() ? Optional.empty() : Optional.ofNullable(logSchema);
    }

    TableSchema schema() {
        return requireNonNull(logSchema).schema();
    }

    /** Returns the table's last known columns, even if it is gone. The list is empty if it has never been described. */
    List<String> lastColumns() {
        return logSchema == null ? List.of() : schema().columnNames();
    }

    public CopyState copy() {
        return copy;
    }

    Provenance provenance() {
        return provenance;
    }

    void setProvenance(Provenance now) {
        provenance = now;
        tables.touch();
    }

    /** Returns whether the log's changes to this table are sent to the target. */
    public boolean acceptsChanges() {
        return copy.need() == Need.NOTHING || copy.need() == Need.REFRESH;
    }

    public boolean isGone() {
        return copy.need() == Need.GONE;
    }

    boolean wantsCopy() {
        return holdReason == null
                && (copy.isDue()
                        || copy.isUnderWay()
                        || logSchema().filter(LogSchema::lacksRows).isPresent());
    }

    /** Returns the batcher that collects the table's changes until the next {@link #flush}. */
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
        if (acceptsChanges()) {
            sender.sendEvent(schema(), ChangeBatch.Piece.WHOLE, CaptureEvent.Step.TRUNCATE);
        }
    }

    /**
     * Gives the table a new log schema, and sends the column changes that lead to it.
     *
     * @param same the present name of each earlier column that is still there
     */
    public void alter(S altered, Map<String, String> same) {
        flush();
        TableSchema before = schema();
        if (!LogSchema.sameRows(before, altered.schema())
                || !before.columnNames().stream().allMatch(name -> name.equals(same.get(name)))) {
            // A copy that is under way, or about to be, has the old columns.
            copy.cancel(copy.needAfresh());
            DdlEvents.send(sender, before, altered.schema(), same);
        }
        logSchema = altered;
        tables.touch();
        if (acceptsChanges() && !before.equals(schema())) {
            announceChanges();
        }
    }

    /** Schedules a new copy of the table. Its changes are still sent in the meantime. */
    public void refresh(String why) {
        if (copy.need() == Need.NOTHING) {
            events.copiedAgain(why);
            copy.refresh();
        }
    }

    /** Schedules a new copy of the table, and ignores its changes until then. */
    public void copyAgain(String why) {
        if (acceptsChanges()) {
            events.copiedAgain(why);
        }
        flush();
        copy.cancel(Need.COPY);
    }

    /** Holds the table until the user asks for a copy, because a copy would have to guess. */
    public void holdUntilRecopy(String why) {
        if (holdReason == null) {
            flush();
            copy.cancel(Need.COPY);
            holdReason = why;
            reportHold();
        }
    }

    void reportHold() {
        if (holdReason != null) {
            hold("%s Start the capture once with %s %s, which copies it and matches its columns by name."
                    .formatted(holdReason, CaptureOptions.RECOPY, path));
        }
    }

    void recopy() {
        holdReason = null;
        copyAgain(CaptureOptions.RECOPY + " says so");
    }

    void hold(String reason) {
        flush();
        if (copy.need() != Need.COPY) {
            copy.cancel(Need.COPY);
        }
        events.held(reason);
    }

    public void drop() {
        flush();
        if (logSchema().isPresent()) {
            events.gone();
            sender.sendEvent(schema(), ChangeBatch.Piece.EDIT, CaptureEvent.Step.DROP_TABLE);
        } else if (isAwaited()) {
            events.leftOut();
        }
        forget();
    }

    /** Stops capturing a table whose new name is not selected. The target's table stays as it is. */
    public void leave(TablePath renamed) {
        flush();
        events.left(renamed);
        forget();
    }

    void leaveOut() {
        if (isAwaited() || logSchema().isPresent()) {
            events.leftOut();
        }
        forget();
    }

    /** Returns whether the sink may be waiting for the table's copy, or may have recorded the table as held. */
    private boolean isAwaited() {
        return holdReason != null || wantsCopy();
    }

    void forget() {
        holdReason = null;
        copy.cancel(Need.GONE);
    }

    /** Returns the same table under another name. A copy that is under way cannot follow it, and starts over. */
    CapturedTable<S> continueAs(S renamed) {
        CapturedTable<S> next = new CapturedTable<>(
                tables,
                sender,
                new TableState<>(
                        renamed.schema().path(), renamed, copy.needAfresh(), false, null, holdReason, provenance));
        forget();
        if (next.acceptsChanges()) {
            next.announceChanges();
        }
        next.reportHold();
        return next;
    }

    /** Assumes that the table's rows are in the target already, so that it needs no copy. */
    void adopt(S found) {
        holdReason = null;
        logSchema = found;
        provenance = Provenance.KNOWN;
        copy.cancel(Need.NOTHING);
        announceChanges();
    }

    void beginCopy(S found, Map<String, String> same, CaptureEvent.Step step) {
        flush();
        if (logSchema != null) {
            Map<String, String> byName = lastColumns().stream().collect(Collectors.toMap(name -> name, name -> name));
            DdlEvents.send(sender, schema(), found.schema(), same.isEmpty() ? byName : same);
        }
        logSchema = found;
        provenance = Provenance.KNOWN;
        copy.begin();
        events.released();
        sender.sendEvent(schema(), ChangeBatch.Piece.FIRST, step);
    }

    void endCopy(CaptureEvent.Step step) {
        flush();
        if (copy.isUnderWay()) {
            copy.end();
            sender.sendEvent(schema(), ChangeBatch.Piece.LAST, step);
            announceChanges();
        }
    }

    /**
     * Sends an empty batch of changes. The sink prepares a table for changes, as by adding a column for soft deletes,
     * when the first batch comes.
     */
    private void announceChanges() {
        sender.sendEvent(schema(), ChangeBatch.Piece.WHOLE, CaptureEvent.Step.CHANGES);
    }
}
