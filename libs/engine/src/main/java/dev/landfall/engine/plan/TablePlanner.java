package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.convert.ColumnFormats;
import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.Purpose;
import dev.landfall.core.ledger.RowOrigin;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.ledger.UnfinishedLoad;
import dev.landfall.core.name.Digest;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.SchemaChange;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.source.Cursor;
import dev.landfall.core.source.CursorRead;
import dev.landfall.core.source.Handover;
import dev.landfall.core.source.RecordSource;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.SplitHints;
import dev.landfall.core.source.SplitPlan;
import dev.landfall.core.source.TableRead;
import dev.landfall.core.target.OnDuplicate;
import dev.landfall.core.target.Target;
import dev.landfall.core.target.TargetTable;
import dev.landfall.core.target.Write;
import dev.landfall.core.target.WritePlan;
import dev.landfall.engine.options.CursorOptions;
import dev.landfall.engine.options.FlinkOptions;
import dev.landfall.engine.options.MappingOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.options.WriteOptions;
import dev.landfall.engine.transform.TransformedRead;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Plans one table at a time. Thread-safe. */
public final class TablePlanner {
    private final Options options;
    private final Source source;
    private final Target target;
    private final boolean several;
    private final ColumnFormats formats;
    private final UnusedRules unusedRules;
    private final Map<TablePath, Write> writes = new ConcurrentHashMap<>();

    /** The run has so many tables in all. */
    public TablePlanner(Options options, Source source, Target target, int tables) {
        this.options = options;
        this.source = source;
        this.target = target;
        this.several = tables > 1;
        this.formats = MappingOptions.formats(options);
        this.unusedRules = new UnusedRules(options, source, tables);
        if (several && !options.all(WriteOptions.PRE_SQL).stream().allMatch(WritePlan::namesTable)) {
            // Run by itself it could clear a table that then fails, or that a rerun does not load again.
            throw LandfallException.usage(
                    "%s runs with each table, in the transaction that publishes it. With several tables it must name %s."
                            .formatted(WriteOptions.PRE_SQL, WritePlan.TABLE));
        }
    }

    /** How a table was to be written, if its planning got that far. */
    public Optional<Write> chosenWrite(TablePath table) {
        return Optional.ofNullable(writes.get(table));
    }

    /** What the tables planned so far have left unmatched. */
    public UnusedRules unusedRules() {
        return unusedRules;
    }

    /** The proposals are told of any statements that the table is held for. */
    public Planned plan(Assignment assignment, TableRecord record, Consumer<List<String>> proposals) {
        return source instanceof RecordSource records
                ? new IncrementPlanner(options, records, target, unusedRules, statementsAfter(true))
                        .plan(assignment, record, proposals)
                : planTable(assignment, record, proposals, null);
    }

    /** Plans a table as the process that has begun its load did, only to copy that load's splits. Changes nothing. */
    public TablePlan planAgain(Assignment assignment, TableRecord record, Handover read) {
        return planTable(assignment, record, proposals -> {}, read);
    }

    private TablePlan planTable(
            Assignment assignment, TableRecord record, Consumer<List<String>> proposals, @Nullable Handover handover) {
        Ownership table = Ownership.of(target.describe(assignment.target()).orElse(null), record);
        TableRead whole = unusedRules.transforms().read(source, assignment.table());
        unusedRules.see(whole.schema());
        table.checkTold(options);
        TableModel wanted = new ModelMapping(options, whole.schema())
                .map(
                        target,
                        assignment.target(),
                        table.recordedNames(assignment.job()),
                        table.usersOwn() ? table.current() : null);
        WriteChoice choice = WriteChoice.of(options, whole.schema(), wanted, table, several);
        writes.put(assignment.target(), choice.write());
        Job job = choice.cursor() == null ? assignment.job() : Jobs.withCursor(assignment.job(), choice.cursor());
        Job owner = table.admit(job, options);
        table.checkSameShards(job, choice.write());
        unusedRules.checkStillMasked(table, whole.schema());

        ModelFit fit = ModelFit.of(options, target, wanted, table, proposals);
        if (fit.has(SchemaChange.ChangeKey.class)) {
            choice = choice.afterKeyChange(table);
        } else if (fit.respells(choice.write().key(), table)) {
            choice = choice.afterKeyBecameText(table);
        }
        Position before = table.published() == null ? null : Position.of(record, job);
        List<String> stale = fit.staleColumns(table, before);
        Write write = choice.write() instanceof Write.Append append
                ? new Write.Append(append.cursor(), stale)
                : choice.write();
        // A row that has stopped meeting a filter leaves a table that is the job's own.
        TableRead rows = write instanceof Write.Upsert && table.current() != null && !table.usersOwn()
                ? TransformedRead.retracting(whole)
                : whole;
        if (rows.schema().columns().contains(ControlColumns.DELETE)) {
            write = new Write.Changes(write.key());
        }
        if (write instanceof Write.Upsert && WriteOptions.onDuplicate(options) != OnDuplicate.REJECT) {
            throw LandfallException.usage(WriteOptions.ON_DUPLICATE + " goes only with --mode append or replace.");
        }
        WritePlan writing = new WritePlan(write, options.all(WriteOptions.PRE_SQL), statementsAfter(true))
                .settling(WriteOptions.onDuplicate(options))
                .inZone(MappingOptions.localZone(options));
        TargetTable loaded = target.table(fit.model(), table.current(), fit.changes(), writing);
        RowMapping mapping =
                RowMapping.of(options, formats, rows.schema(), fit.model(), table.current(), loaded.staged());
        mapping.checkFills(choice.write().key());

        List<String> notes = new ArrayList<>(choice.notes());
        notes.addAll(fit.notes(table, whole.schema(), write));
        Cursor cursor = cursor(choice, before == null || !stale.isEmpty() ? null : before.at());
        boolean partial = cursor != null && cursor.startFrom() != null;
        if (cursor != null && before != null && !stale.isEmpty() && !partial) {
            notes.add("Read from the start, so that earlier rows get their values for the changed columns.");
        }
        String fingerprint = Digest.of(Arrays.asList(job, whole.schema(), fit, table.current(), choice.write(), cursor)
                .toString());
        if (handover != null) {
            return new TablePlan(
                    rows.takeOver(handover),
                    mapping,
                    loaded,
                    choice.write(),
                    new Purpose.Sync(job, owner, false, choice.replaced(), null),
                    requireNonNull(record.unfinished()).plan(),
                    fingerprint,
                    new Resumption(null, null, List.of()),
                    notes);
        }
        Resumption resumption = Resumption.of(options, record.unfinished(), fingerprint, loaded);
        UnfinishedLoad resumed = resumption.resumed();

        CursorRead narrowed = cursor == null ? null : rows.since(cursor);
        TableRead read = narrowed == null ? rows : narrowed;
        // Rows staged before an interruption vouch only for the position that was found then.
        String position = resumed != null
                ? resumed.position()
                : narrowed == null
                        ? null
                        : new Position(narrowed.position(), Position.columns(fit.model(), partial ? stale : List.of()))
                                .stored();
        SplitPlan splits = resumed != null ? resumed.plan() : read.split(hints());
        if (resumed == null && options.isOn(CursorOptions.PURGE_CHANGES)) {
            // What may be purged is known only to the read that fetched it.
            splits = new SplitPlan(splits.splits(), false, splits.estimatedRows());
        }
        notes.addAll(resumption.notes());
        notes.addAll(read.notes());
        boolean shared = Jobs.shares(job) && table.published() != null && !options.isOn(SyncOptions.TAKE_OVER);
        Purpose.Sync purpose = new Purpose.Sync(
                job,
                owner,
                shared,
                choice.replaced(),
                position,
                new RowOrigin(job, whole.schema(), fit.model(), choice.write().key()));
        return new TablePlan(read, mapping, loaded, choice.write(), purpose, splits, fingerprint, resumption, notes);
    }

    private @Nullable Cursor cursor(WriteChoice choice, @Nullable String stored) {
        if (choice.cursor() == null) {
            return null;
        }
        boolean replacing = choice.write().equals(Write.Replace.ALL);
        String startFrom =
                replacing ? null : options.get(CursorOptions.START_FROM).orElse(null);
        // A purged table has only what is still to be read, and may use its serial numbers again.
        boolean fresh = replacing || startFrom != null || options.isOn(CursorOptions.PURGE_CHANGES);
        return new Cursor(
                choice.cursor(),
                fresh ? null : stored,
                startFrom,
                options.get(CursorOptions.LOOK_BACK).orElse(null),
                choice.write() instanceof Write.Changes);
    }

    /** The statements that run once, when every table has been published. */
    public List<String> statementsAfterAll() {
        return statementsAfter(false);
    }

    private List<String> statementsAfter(boolean eachTable) {
        return options.all(WriteOptions.POST_SQL).stream()
                .filter(statement -> eachTable == (!several || WritePlan.namesTable(statement)))
                .toList();
    }

    private SplitHints hints() {
        return new SplitHints(
                SyncOptions.channels(options),
                options.get(SyncOptions.SPLITS).orElse(null),
                options.get(SyncOptions.SPLIT_KEY).orElse(null),
                FlinkOptions.isOn(options));
    }
}
