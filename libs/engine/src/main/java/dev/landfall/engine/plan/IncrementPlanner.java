package dev.landfall.engine.plan;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.TargetType;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.Write;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.overlap.ScanOverlap;
import dev.landfall.engine.source.RecordRules;
import dev.landfall.engine.target.ManagedLoad;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.RowOrigin;
import dev.landfall.ledger.TableRecord;
import dev.landfall.transform.UnusedRules;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans a table whose source keeps its own position, such as files or an API. {@link TablePlanner} delegates to it. It
 * scans the source from the stored position, fits the inferred columns to the target table, and chooses how to write.
 * Thread-safe.
 */
record IncrementPlanner(
        Options options, Source source, ManagedTarget target, UnusedRules unusedRules, List<String> statementsAfter) {

    PlanResult plan(Assignment assignment, TableRecord record, Consumer<List<String>> proposals) {
        Ownership table = Ownership.forLoad(target, assignment.target(), record);
        // Going through the records takes long, so whatever can be refused is refused first.
        table.checkTold(options, target);
        table.admit(Jobs.withMode(assignment.job(), WriteOptions.Mode.APPEND), options);
        TableRecord.Published last = table.published();
        String stored =
                last == null ? null : record.positions().get(assignment.job().fingerprint());
        EmptiedTable emptied = last != null
                        && stored != null
                        && !target.mayHaveRows(assignment.target())
                        && (last.counts().written() > 0
                                || target.ledger()
                                                .monitoring()
                                                .knownRows(assignment.target())
                                                .atLeast()
                                        > 0)
                ? EmptiedTable.of(table, options)
                : EmptiedTable.ofCollected(
                        stored != null && !options.is(WriteOptions.MODE, WriteOptions.Mode.REPLACE),
                        target,
                        assignment.target());
        String before = emptied == EmptiedTable.STARTS_OVER ? null : stored;
        // A position remembers which columns have had no values.
        TableSchema existing = before == null ? InferredTypes.typedColumns(target, table) : table.current();
        Scan increment = source.scan(assignment.table(), Selection.ALL.withTargetTable(existing), before);
        if (increment.scope() == Scan.Scope.NOTHING) {
            if (target.isWrittenWhole(assignment.target()) && target.exists(assignment.target())) {
                throw LandfallException.failed(
                        "The source has no records for %s, so it was left as it is. To empty it, give %s. %s"
                                .formatted(
                                        assignment.target(),
                                        WriteOptions.ALLOW_EMPTY,
                                        String.join(" ", increment.notes()))
                                .strip());
            }
            return new PlanResult.NothingNew(
                    assignment.job(),
                    increment.position(),
                    Stream.concat(emptied.notes().stream(), increment.notes().stream())
                            .toList());
        }
        Scan inferred = unusedRules.transforms().apply(increment);
        return plan(assignment, record, proposals, table, emptied, before, inferred);
    }

    private TablePlan plan(
            Assignment assignment,
            TableRecord record,
            Consumer<List<String>> proposals,
            Ownership table,
            EmptiedTable emptied,
            @Nullable String before,
            Scan inferred) {
        TableSchema found = RecordRules.keyed(inferred.schema(), options);
        unusedRules.see(found);
        unusedRules.checkStillMasked(table.modelOfLastLoad(target, assignment, record), found);
        // A table that is written whole has been read from the start, so the increment has all of its rows.
        boolean whole = inferred.scope() == Scan.Scope.WHOLE
                || (target.isWrittenWhole(assignment.target()) && !options.has(SyncOptions.KEY));
        boolean replacing = options.get(WriteOptions.MODE)
                .map(WriteOptions.Mode.REPLACE::equals)
                .orElse(whole);
        Ownership fitted = table.fittedBy(replacing ? Write.Replace.ALL : new Write.Append(null), options, target);
        TableMapper tableMapper = new TableMapper(options, target, assignment.target(), fitted);
        TableModel asFound = tableMapper.wanted(found, assignment.job());
        Map<String, TargetType> types = new InferredTypes(options, target, fitted, asFound).of(found);
        Scan increment = types.isEmpty() ? inferred : inferred.withTargetTypes(types);
        TableSchema schema = RecordRules.keyed(increment.schema(), options);
        TableModel wanted = schema.equals(found) ? asFound : tableMapper.wanted(schema, assignment.job());
        List<String> key = WriteChoice.key(options, wanted, table);
        WriteOptions.Mode mode = options.get(WriteOptions.MODE)
                .orElse(
                        whole
                                ? WriteOptions.Mode.REPLACE
                                : key.isEmpty() || !target.can(TargetCapabilities.WriteMode.CHANGES)
                                        ? WriteOptions.Mode.APPEND
                                        : WriteOptions.Mode.UPSERT);
        Job job = Jobs.withMode(assignment.job(), mode);
        Job owner = table.admit(job, options);
        Write write = write(mode, whole, schema, key);
        OptionalInt precision = target.decimalPrecision(assignment.target());
        if (precision.isPresent()) {
            boolean grows = !target.isWrittenWhole(assignment.target()) && (!replacing || table.isAppendedTo());
            wanted = new DecimalBounds(precision.getAsInt(), fitted.current(), grows).apply(wanted, increment);
        }
        ModelFit fit = tableMapper.fit(wanted, proposals);
        checkKeyHolds(fit, write, table);

        WritePlan writing = new WritePlan(write, options.all(LoadOptions.PRE_SQL), statementsAfter)
                .from(source.identity(), assignment.table().path());
        TableMapper.Ready ready = tableMapper.ready(schema, fit, writing, increment.superseded());
        ManagedLoad loaded = ready.table();

        String fingerprint =
                Digest.of(Arrays.asList(job, schema, fit, table.current(), write, before, increment.position())
                        .toString());
        Resumption resumption = Resumption.of(options, record.unfinished(), fingerprint, loaded);
        ScanOverlap overlap = overlap(ready, before != null && write instanceof Write.Append);
        SplitPlan splits = loaded.split(
                increment, new SplitHints(overlap == null ? SyncOptions.channels(options) : 1, null, null));
        RecordRules.checkNotEmptying(increment, splits, options, () -> loaded.rowsToReplace() > 0);
        Purpose.Sync purpose = new Purpose.Sync(
                job,
                owner,
                false,
                WriteChoice.slice(write),
                increment.position(),
                new RowOrigin(job, schema, fit.model(), write.key()));
        List<String> notes = Stream.of(
                        emptied.notes(), increment.notes(), fit.notes(fitted, schema, write), resumption.notes())
                .flatMap(List::stream)
                .toList();
        return new TablePlan(
                increment,
                true,
                ready.mapping(),
                loaded,
                write,
                purpose,
                splits,
                fingerprint,
                resumption,
                emptied == EmptiedTable.STARTS_OVER,
                overlap,
                notes);
    }

    /** An API's cursor reads records again, and counts on an upsert to make that harmless. */
    private @Nullable ScanOverlap overlap(TableMapper.Ready ready, boolean continues) {
        String cursor = options.get(CursorOptions.CURSOR).orElse(null);
        return cursor == null
                        || target.can(TargetCapabilities.WriteMode.CHANGES)
                        || ready.table().isWrittenWhole()
                ? null
                : new ScanOverlap(
                        OverlapPlan.overlap(target, ready.mapping(), cursor, continues), CursorRange.UNORDERED);
    }

    private static Write write(WriteOptions.Mode mode, boolean whole, TableSchema source, List<String> key) {
        if (mode == WriteOptions.Mode.REPLACE && !whole) {
            throw LandfallException.usage(
                    "Only what is new is read from this source, so it cannot replace a table. Leave out "
                            + WriteOptions.MODE + ".");
        } else if (mode == WriteOptions.Mode.UPSERT && key.isEmpty()) {
            throw LandfallException.usage(
                    "%s has no key to upsert by. Name one with %s.".formatted(source.path(), SyncOptions.KEY));
        }
        return switch (mode) {
            case REPLACE -> Write.Replace.ALL;
            case APPEND -> new Write.Append(null);
            case UPSERT -> new Write.Changes(key);
        };
    }

    private static void checkKeyHolds(ModelFit fit, Write write, Ownership table) {
        TableSchema current = table.current();
        if (current != null
                && !(write instanceof Write.Replace)
                && (fit.has(SchemaChange.ChangeKey.class) || fit.respells(write.key(), table))) {
            throw LandfallException.failed(
                    "%s has %s, and its rows cannot be matched under another key, or one that has become text. %s; or drop the table, or load into another with %s."
                            .formatted(
                                    current.path(),
                                    current.key().isEmpty() ? "no key" : "the key " + String.join(", ", current.key()),
                                    !fit.has(SchemaChange.ChangeKey.class)
                                            ? "Mend the key's new values"
                                            : current.key().isEmpty()
                                                    ? "Leave out the key"
                                                    : "Give " + SyncOptions.KEY + " " + String.join(",", current.key()),
                                    SyncOptions.TARGET_TABLE));
        }
    }
}
