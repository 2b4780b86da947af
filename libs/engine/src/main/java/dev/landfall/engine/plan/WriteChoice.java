package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.TargetCapabilities.WriteMode;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.TableRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one table is written.
 *
 * @param cursor the source's column by which it is read, if it is
 */
record WriteChoice(Write write, @Nullable String cursor, List<String> notes) {

    /** With several tables, one that cannot use the cursor is replaced instead. */
    static WriteChoice of(
            Options options,
            ManagedTarget target,
            TableSchema source,
            TableModel model,
            Ownership table,
            boolean several) {
        List<String> key = key(options, model, table);
        WriteOptions.Mode mode = options.get(WriteOptions.MODE).orElse(null);
        String typed = options.get(CursorOptions.CURSOR).orElse(null);
        if (typed == null) {
            return new WriteChoice(
                    switch (requireNonNullElse(mode, WriteOptions.Mode.REPLACE)) {
                        case REPLACE ->
                            new Write.Replace(
                                    options.get(LoadOptions.REPLACE_WHERE).orElse(null));
                        case APPEND -> new Write.Append(null);
                        case UPSERT -> upsert(source, key);
                    },
                    null,
                    List.of());
        }
        boolean replaceable = several && !table.usersOwn();
        if (replaceable && source.columnNames().stream().noneMatch(typed::equalsIgnoreCase)) {
            return replaced("Replaced whole, since it has no column " + typed + ".");
        }
        String cursor = source.resolve(typed, Jobs.CURSOR).name();
        boolean upserts = target.can(WriteMode.UPSERT);
        if (options.has(CursorOptions.OPERATION_COLUMN)) {
            if (!target.can(WriteMode.CHANGES)) {
                throw LandfallException.usage(
                        "This target cannot apply a change table. Leave out %s, and its rows are appended as they are."
                                .formatted(CursorOptions.OPERATION_COLUMN));
            }
            return new WriteChoice(new Write.Changes(key), cursor, List.of());
        } else if (mode == WriteOptions.Mode.REPLACE) {
            return new WriteChoice(Write.Replace.ALL, cursor, List.of());
        } else if (upserts
                ? mode == WriteOptions.Mode.APPEND && (key.isEmpty() || table.usersOwn())
                : mode != WriteOptions.Mode.UPSERT) {
            // Where the engine filters the overlap, the target need not have the cursor's column.
            return new WriteChoice(
                    new Write.Append(target.can(WriteMode.APPEND_NEW) ? targetColumn(cursor, model) : cursor),
                    cursor,
                    List.of());
        } else if (replaceable && key.isEmpty()) {
            return replaced("Replaced whole, since it has no key. If its rows never change, use --mode append.");
        }
        return new WriteChoice(upsert(source, key), cursor, List.of());
    }

    /** A user's table is matched by its own primary key, if the source has those columns. */
    static List<String> key(Options options, TableModel model, Ownership table) {
        TableSchema current = table.current();
        boolean byTheTables = current != null
                && table.usersOwn()
                && !options.has(SyncOptions.KEY)
                && !current.key().isEmpty()
                && model.schema().columnNames().containsAll(current.key());
        return current != null && byTheTables ? current.key() : model.schema().key();
    }

    private static WriteChoice replaced(String why) {
        return new WriteChoice(Write.Replace.ALL, null, List.of(why));
    }

    private static Write upsert(TableSchema source, List<String> key) {
        if (key.isEmpty()) {
            throw LandfallException.usage(
                    "%s has no key to upsert by. Name one with %s, or use %s append if its rows never change."
                            .formatted(source.path(), SyncOptions.KEY, WriteOptions.MODE));
        }
        return new Write.Upsert(key, null);
    }

    static String targetColumn(String cursor, TableModel model) {
        String name = model.columnNames().get(cursor);
        if (name == null || model.schema().column(name).isEmpty()) {
            throw LandfallException.usage(
                    "An append by a cursor needs that column in the target, so " + cursor + " cannot be left out.");
        }
        return name;
    }

    /** Whether the engine must remember the rows that the cursor will read again, since the target cannot find them. */
    boolean remembersRows(ManagedTarget target) {
        return cursor != null && write.key().isEmpty() && !target.can(WriteMode.APPEND_NEW);
    }

    /**
     * The choice for a job that {@link #remembersRows} and has no position yet. If another job has loaded the same rows,
     * nothing tells them from new ones.
     */
    WriteChoice withoutPosition(Job job, Ownership table) {
        TableRecord.Published last = table.published();
        if (last == null || write instanceof Write.Replace || !Jobs.readsSameTable(job, last.owner())) {
            return this;
        } else if (Jobs.alike(job, last.owner()) && !Jobs.accumulates(last.owner())) {
            return new WriteChoice(
                    Write.Replace.ALL, cursor, List.of("Replaced whole, since it was loaded without a cursor so far."));
        }
        throw LandfallException.usage(
                "%s has rows of the same source table, and this target cannot tell which. Say where the new rows begin with %s, or run once with %s replace."
                        .formatted(
                                requireNonNull(table.current()).path(), CursorOptions.START_FROM, WriteOptions.MODE));
    }

    /** Rows under one key cannot be matched under another, so a table whose key changes must be replaced. */
    WriteChoice afterKeyChange(Ownership table) {
        return replacedWhole(
                table,
                "The key of %s has changed at the source. Run once with %s replace, which keeps only the rows that the source has now; or name the old key with %s."
                        .formatted(requireNonNull(table.current()).path(), WriteOptions.MODE, SyncOptions.KEY));
    }

    /** Nor can they be matched once their key is spelt in another way. */
    WriteChoice afterKeyBecameText(Ownership table) {
        return replacedWhole(
                table,
                "The key of %s has become text at the source, so the rows that it has may not match the new ones. Run once with %s replace, which keeps only the rows that the source has now; or keep the old type with %s keep."
                        .formatted(
                                requireNonNull(table.current()).path(),
                                WriteOptions.MODE,
                                WriteOptions.ON_SCHEMA_CHANGE));
    }

    private WriteChoice replacedWhole(Ownership table, String refusal) {
        TableRecord.Published published = table.published();
        if (write.equals(Write.Replace.ALL)) {
            return this;
        }
        if (write instanceof Write.Upsert
                && cursor != null
                && published != null
                && !Jobs.accumulates(published.owner())) {
            return new WriteChoice(Write.Replace.ALL, cursor, List.of("Replaced whole, since its key has changed."));
        }
        throw LandfallException.failed(refusal);
    }

    /** The slice that a write replaces: empty for the whole table, and null for none. */
    static @Nullable String slice(Write write) {
        return write instanceof Write.Replace replace ? requireNonNullElse(replace.slice(), "") : null;
    }
}
