package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.TableRecord;
import java.util.List;

/** Chooses how a sink writes the rows with one header, unless they come from a change log. */
record SinkWrite(Options options, BatchHeader header) {
    /** Fails if the table's rows could not be matched under the key that it would then have. */
    Write choose(ManagedTarget target, TableModel wanted, Ownership table, ModelFit fit) {
        Write write = write(target, wanted, table, fit);
        TablePath path = wanted.schema().path();
        if (fit.has(SchemaChange.ChangeKey.class) && !write.equals(Write.Replace.ALL)) {
            checkSameKeyOption(path, table);
            throw LandfallException.failed(
                    "The key of %s has changed at the source. Name the old key with %s, or rename the table so that it is made anew."
                            .formatted(path, SyncOptions.KEY));
        }
        if (fit.respells(write.key(), table)) {
            throw LandfallException.failed(
                    "The key of %s has become text at the source, so the rows that it has may not match the new ones. Keep the old type with %s keep, or rename the table so that it is made anew."
                            .formatted(path, WriteOptions.ON_SCHEMA_CHANGE));
        }
        return write;
    }

    /** A key that the options have changed is a mistake in the command, not a change at the source. */
    private void checkSameKeyOption(TablePath path, Ownership table) {
        TableRecord.Published last = table.published();
        List<String> typed = options.all(SyncOptions.KEY);
        List<String> before = last == null ? typed : Jobs.settings(last.owner()).all(SyncOptions.KEY);
        if (!before.equals(typed)) {
            throw LandfallException.usage(
                    "%s has been loaded %s, and its rows cannot be matched anew. Keep to that, or load into another table with %s."
                            .formatted(
                                    path,
                                    before.isEmpty()
                                            ? "without " + SyncOptions.KEY
                                            : "with " + SyncOptions.KEY + " " + String.join(",", before),
                                    SyncOptions.TARGET_TABLE));
        }
    }

    /** An upsert is written as changes, of which the last to a key holds. */
    private Write write(ManagedTarget target, TableModel wanted, Ownership table, ModelFit fit) {
        WriteOptions.Mode mode = options.get(WriteOptions.MODE).orElse(null);
        List<String> key = WriteChoice.key(options, wanted, table);
        boolean snapshot = header.effect() == BatchHeader.Effect.SNAPSHOT;
        if (snapshot && mode == WriteOptions.Mode.REPLACE) {
            return Write.Replace.ALL;
        }
        if (replacesOwnTable() && !table.usersOwn()) {
            TableRecord.Published last = table.published();
            if (last != null && keepsLostRows(last.owner())) {
                throw LandfallException.usage(
                        "%s now comes whole, but its table has been added to and may hold rows that the source has lost. Give the sink %s replace to drop those, or upsert to keep them."
                                .formatted(header.source(), WriteOptions.MODE));
            }
            return Write.Replace.ALL;
        }
        if (header.effect() == BatchHeader.Effect.WINDOW
                ? !target.can(TargetCapabilities.WriteMode.APPEND_NEW)
                : !snapshot && mode != WriteOptions.Mode.UPSERT && !target.can(TargetCapabilities.WriteMode.CHANGES)) {
            // The engine filters out the rows that come again.
            return new Write.Append(null);
        } else if (header.effect() == BatchHeader.Effect.WINDOW) {
            return new Write.Append(
                    WriteChoice.targetColumn(requireNonNull(header.cursor()), wanted), fit.staleColumns(table, null));
        }
        boolean eachIsNew = !snapshot && header.cursor() == null && header.operation() == null;
        if (eachIsNew && (mode == WriteOptions.Mode.APPEND || (mode == null && key.isEmpty()))) {
            return new Write.Append(null);
        }
        if (key.isEmpty()) {
            throw LandfallException.usage("%s has no key to match rows by. Name one with %s%s."
                    .formatted(
                            header.source(),
                            SyncOptions.KEY,
                            snapshot ? ", or let each reading replace the table with --mode replace" : ""));
        }
        if (mode == WriteOptions.Mode.APPEND && table.usersOwn()) {
            throw LandfallException.usage(
                    "The rows of %s can update or delete those that the table has, which an append does not do. Say %s upsert."
                            .formatted(header.source(), WriteOptions.MODE));
        }
        return new Write.Changes(key, header.partial());
    }

    /** Whether these rows take the place of those in a table that Landfall made. */
    boolean replacesOwnTable() {
        boolean keyed = options.has(SyncOptions.KEY) || !header.schema().key().isEmpty();
        return header.effect() == BatchHeader.Effect.SNAPSHOT
                && !(keyed && options.is(WriteOptions.MODE, WriteOptions.Mode.UPSERT));
    }

    private static boolean keepsLostRows(Job owner) {
        return Jobs.isStream(owner)
                ? !Jobs.settings(owner).is(WriteOptions.MODE, WriteOptions.Mode.REPLACE)
                : Jobs.accumulates(owner);
    }
}
