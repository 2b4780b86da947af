package dev.landfall.cdc.flow;

import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.transform.Transforms;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * All tables that a job captures. The log's reader finds each {@link CapturedTable} here and reports renames. The
 * {@link CaptureSession} updates the selection of tables, flushes their changes, and stores their states in the
 * checkpoint.
 */
public final class Tables<S extends LogSchema> {
    private final Options options;
    private final MaskGuard maskGuard;
    private final SourceLog<S> log;
    private final ChangeSender sender;
    private final Consumer<String> notices;
    private final History history;
    private final Map<TablePath, CapturedTable<S>> byPath = new TreeMap<>();
    private final Set<CapturedTable<S>> unflushed = new LinkedHashSet<>();
    private long version;

    Tables(
            Options options,
            MaskGuard maskGuard,
            SourceLog<S> log,
            ChangeSender sender,
            History history,
            Consumer<String> notices,
            List<TableState<S>> states) {
        this.options = options;
        this.maskGuard = maskGuard;
        this.log = log;
        this.sender = sender;
        this.history = history;
        this.notices = notices;
        states.forEach(state -> byPath.put(state.path(), new CapturedTable<>(this, sender, state)));
    }

    /** Returns the tables that exist at the source, as far as the log has been read. */
    public List<CapturedTable<S>> all() {
        return byPath.values().stream().filter(table -> !table.isGone()).toList();
    }

    public Optional<CapturedTable<S>> find(TablePath path) {
        return Optional.ofNullable(byPath.get(path)).filter(table -> !table.isGone());
    }

    /** Returns whether the options also select a table under its new name. */
    public boolean wouldChoose(TablePath from, TablePath to) {
        return CaptureSelection.follows(options, log.source().name(), from, to);
    }

    /** Whether a table is captured or excluded by itself, so that its rows are no part of a table that it inherits from. */
    public boolean standsAlone(TablePath table) {
        return find(table).isPresent()
                || CaptureSelection.excludes(options, log.source().name(), table)
                // It may have been created a moment ago.
                || CaptureSelection.of(options, log.source()).chosen().contains(table);
    }

    /** Fails if a table would be captured under a name that takes a column out of reach of its mask or its exclusion. */
    public void checkStaysConcealed(CapturedTable<S> table, TablePath name) {
        if (table.logSchema().isPresent() && wouldChoose(table.path(), name)) {
            maskGuard.checkRename(table.schema(), name);
        }
    }

    /**
     * Returns whether a table's rows may be sent with this log schema. If they may be those of a masked table under a
     * new name, the table is held.
     */
    boolean admit(CapturedTable<S> table, S found) {
        Optional<String> suspicion = maskGuard.suspicion(table, found.schema(), byPath.values());
        suspicion.ifPresent(table::holdUntilRecopy);
        return suspicion.isEmpty();
    }

    /**
     * Renames a described table to the name in its new log schema. A new {@link CapturedTable} represents it from then
     * on.
     */
    public void rename(CapturedTable<S> table, S logSchema) {
        flush();
        TablePath from = table.path();
        TablePath to = logSchema.schema().path();
        checkStaysConcealed(table, to);
        notice(from + " has been renamed to " + to + ".");
        CaptureEvent changes = CaptureEvent.of(CaptureEvent.Step.CHANGES);
        DdlEvents.renameTable(
                sender,
                sender.header(table.schema(), false, changes),
                sender.header(logSchema.schema(), false, changes));
        if (history.isKept()) {
            DdlEvents.renameTable(sender, history.header(from), history.header(to));
        }
        CapturedTable<S> renamed = table.continueAs(logSchema);
        byPath.remove(from);
        // The catalog may have shown the new name before the log did.
        Optional.ofNullable(byPath.put(to, renamed)).ifPresent(CapturedTable::forget);
        if (options.has(TransformOptions.TRANSFORM)) {
            Transforms transforms = new Transforms(options);
            if (!transforms.typedFor(from).equals(transforms.typedFor(to))) {
                renamed.refresh("its new name has other transforms");
            }
        }
    }

    /** Returns a number that changes whenever a table's log schema or state changes. */
    public long version() {
        return version;
    }

    public History history() {
        return history;
    }

    /** Starts capturing the chosen tables, and stops capturing the other tables that the source lists. */
    void choose(Set<TablePath> listed, Set<TablePath> chosen) {
        flush();
        maskGuard.see(listed);
        TableState.Provenance provenance =
                byPath.isEmpty() ? TableState.Provenance.KNOWN : TableState.Provenance.NEWCOMER;
        for (TablePath path : listed) {
            CapturedTable<S> table = byPath.get(path);
            if (!chosen.contains(path)) {
                if (table != null) {
                    byPath.remove(path);
                    table.leaveOut();
                    notice(path + " is no longer captured.");
                    touch();
                }
            } else if (table == null) {
                byPath.put(
                        path,
                        new CapturedTable<>(
                                this,
                                sender,
                                new TableState<>(path, null, TableState.Need.COPY, false, null, null, provenance)));
                touch();
            } else if (table.isGone()) {
                table.setProvenance(provenance);
                table.copyAgain("it is there again");
            }
        }
    }

    List<TableState<S>> states() {
        return byPath.values().stream().map(CapturedTable::state).toList();
    }

    SourceLog<S> log() {
        return log;
    }

    void touch() {
        version++;
        sender.countPending(0);
    }

    /** Says that the log has put off rows, so that the next commit comes soon. */
    public void expectRows() {
        sender.countPending(0);
    }

    public void notice(String text) {
        notices.accept(text);
    }

    void flushLater(CapturedTable<S> table) {
        unflushed.add(table);
    }

    void flush() {
        log.flush();
        unflushed.forEach(CapturedTable::flush);
        unflushed.clear();
        history.flush();
    }
}
