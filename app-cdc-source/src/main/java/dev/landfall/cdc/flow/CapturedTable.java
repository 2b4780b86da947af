package dev.landfall.cdc.flow;

import static java.util.Objects.requireNonNull;

import dev.landfall.cdc.flow.TableState.Need;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.source.Split;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Captured;
import dev.landfall.engine.options.CaptureOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One name among a source's tables. A log tells it what happens, and it sends what the target must do. */
public final class CapturedTable<S extends Shape> {
    private final Tables<S> tables;
    private final Sender sender;
    private final TablePath path;
    private @Nullable S shape;
    private Need need;
    private boolean copying;
    private @Nullable List<Split> splitsLeft;
    private @Nullable String doubt;
    private @Nullable Changes changes;
    private int attempt;
    private String told = "";

    CapturedTable(Tables<S> tables, Sender sender, TableState<S> state) {
        this.tables = tables;
        this.sender = sender;
        this.path = state.path();
        this.shape = state.shape();
        this.doubt = state.doubt();
        this.splitsLeft = state.splitsLeft();
        this.copying = state.copying() && splitsLeft != null;
        this.need = state.copying() && !copying ? Need.COPY : state.need();
    }

    TableState<S> state() {
        return new TableState<>(path, shape, need, copying, splitsLeft, doubt);
    }

    public TablePath path() {
        return path;
    }

    /** Nothing for a table that has never been described, or is gone. */
    public Optional<S> shape() {
        return need == Need.GONE ? Optional.empty() : Optional.ofNullable(shape);
    }

    /** Whether the log's changes are wanted. */
    public boolean flows() {
        return need == Need.NOTHING || need == Need.REFRESH;
    }

    public boolean isCopying() {
        return copying;
    }

    public boolean isGone() {
        return need == Need.GONE;
    }

    /** Takes a row before and after, and whether values that the log leaves out are to be read from the source. */
    public void change(@Nullable Image before, @Nullable Image after, boolean reread) {
        changes().add(before, after, reread);
    }

    /** Has a row that has just been {@link #change}d deleted, unless the source still has it. */
    public void confirm(@Nullable Image before, Image after) {
        changes().confirm(after.completedBy(before));
    }

    /** Deletes the rows whose columns have the values that a deleted parent has at those places. */
    public void cascade(List<String> columns, Image parent, int[] places) {
        changes().cascade(columns, parent, places);
    }

    public void truncate() {
        flush();
        if (flows()) {
            sender.mark(schema(), Arrival.Piece.WHOLE, Captured.Step.TRUNCATE);
        }
    }

    /** Takes a new shape, and for each earlier column that is still there its name now. */
    public void alter(S altered, Map<String, String> same) {
        flush();
        TableSchema before = schema();
        if (!Shape.sameRows(before, altered.schema())
                || !before.columnNames().stream().allMatch(name -> name.equals(same.get(name)))) {
            // A copy that is under way, or about to be, has the old columns.
            callOffCopy(copying ? Need.COPY : need);
            Edits.send(sender, before, altered.schema(), same);
        }
        shape = altered;
        tables.touch();
        if (flows() && !before.equals(schema())) {
            sender.mark(schema(), Arrival.Piece.WHOLE, Captured.Step.CHANGES);
        }
    }

    /** Has the table copied again, while its changes go on. */
    public void refresh(String why) {
        if (need == Need.NOTHING) {
            tell(path + " is copied again, since " + why + ".");
            need = Need.REFRESH;
            tables.touch();
        }
    }

    /** Has the table copied again, and takes no changes until then. */
    public void copyAgain(String why) {
        if (flows()) {
            tell(path + " is copied again, since " + why + ".");
        }
        flush();
        callOffCopy(Need.COPY);
    }

    /** Holds the table until the user has it copied, since a copy would have to guess which column is which. */
    public void doubt(String why) {
        if (doubt == null) {
            flush();
            callOffCopy(Need.COPY);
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

    public void drop() {
        flush();
        if (need != Need.GONE && shape != null) {
            tell(path + " is gone from the source.");
            sender.mark(schema(), Arrival.Piece.EDIT, Captured.Step.DROP_TABLE);
        }
        forget();
    }

    /** Lets go of a table whose new name is not chosen. The target's stays as it is. */
    public void leave(TablePath renamed) {
        flush();
        tell(path + " has been renamed to " + renamed + ", which is not captured.");
        leaveOut();
    }

    /** The same table under another name, to which a copy that is under way cannot follow. */
    CapturedTable<S> goOnAs(S renamed) {
        CapturedTable<S> next = new CapturedTable<>(
                tables,
                sender,
                new TableState<>(renamed.schema().path(), renamed, copying ? Need.COPY : need, false, null, doubt));
        forget();
        if (next.flows()) {
            sender.mark(renamed.schema(), Arrival.Piece.WHOLE, Captured.Step.CHANGES);
        }
        next.tellDoubt();
        return next;
    }

    void forget() {
        doubt = null;
        callOffCopy(Need.GONE);
    }

    void hold(String reason) {
        flush();
        if (need != Need.COPY) {
            callOffCopy(Need.COPY);
        }
        if (tell(path + " is held. " + reason)) {
            sender.mark(anySchema(), Arrival.Piece.EDIT, Captured.Step.HOLD, reason);
        }
    }

    /** Lets go of the table. The sink would wait for ever for the rest of a copy. */
    void leaveOut() {
        if (shape != null && wantsCopy()) {
            sender.mark(anySchema(), Arrival.Piece.EDIT, Captured.Step.LEAVE_OUT);
        }
        forget();
    }

    private TableSchema anySchema() {
        return new TableSchema(path, List.of(ControlColumns.DELETE), List.of(), null);
    }

    private void callOffCopy(Need next) {
        attempt++;
        copying = false;
        splitsLeft = null;
        need = next;
        tables.touch();
    }

    /** Differs whenever a look at the table, or a copy of it, has become useless. */
    public int attempt() {
        return attempt;
    }

    boolean wantsCopy() {
        return doubt == null
                && (wantsWholeCopy()
                        || copying
                        || shape().filter(Shape::lacksRows).isPresent());
    }

    public boolean wantsWholeCopy() {
        return need == Need.COPY || need == Need.REFRESH;
    }

    /** Takes the table to be in the target already. */
    void adopt(S found) {
        doubt = null;
        shape = found;
        callOffCopy(Need.NOTHING);
        sender.mark(schema(), Arrival.Piece.WHOLE, Captured.Step.CHANGES);
    }

    void beginCopy(S found, Map<String, String> same, Captured.Step step) {
        flush();
        if (shape != null) {
            Map<String, String> byName =
                    schema().columnNames().stream().collect(Collectors.toMap(name -> name, name -> name));
            Edits.send(sender, schema(), found.schema(), same.isEmpty() ? byName : same);
        }
        shape = found;
        need = Need.NOTHING;
        copying = true;
        splitsLeft = null;
        told = told.startsWith(path + " is held") ? "" : told;
        tables.touch();
        sender.mark(schema(), Arrival.Piece.FIRST, step);
    }

    @Nullable
    List<Split> splitsLeft() {
        return splitsLeft;
    }

    void leave(List<Split> splits) {
        splitsLeft = List.copyOf(splits);
        tables.touch();
    }

    void endCopy(Captured.Step step) {
        flush();
        if (copying) {
            copying = false;
            splitsLeft = null;
            tables.touch();
            sender.mark(schema(), Arrival.Piece.LAST, step);
            // The sink gives a table what changes need, such as a column for soft deletes, when the first ones come.
            sender.mark(schema(), Arrival.Piece.WHOLE, Captured.Step.CHANGES);
        }
    }

    TableSchema schema() {
        return requireNonNull(shape).schema();
    }

    private Changes changes() {
        if (changes == null) {
            changes = new Changes(sender, schema(), new Rereads<>(tables.log(), sender, this));
            tables.flushLater(this);
        }
        return changes;
    }

    /** Sends the changes so far. */
    public void flush() {
        Changes waiting = changes;
        changes = null;
        if (waiting != null) {
            waiting.flush();
        }
    }

    private boolean tell(String news) {
        boolean fresh = !news.equals(told);
        told = news;
        if (fresh) {
            tables.notice(news);
        }
        return fresh;
    }
}
