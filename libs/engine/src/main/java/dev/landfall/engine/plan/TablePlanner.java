package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.ScanState;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.target.OnDuplicate;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.Write;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.source.Sources;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.RowOrigin;
import dev.landfall.ledger.TableRecord;
import dev.landfall.transform.TransformedScan;
import dev.landfall.transform.UnusedRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Plans the tables of a run, one at a time. For each table it maps the source's columns to a model, chooses how to
 * write, checks that the job may load the table, and decides the schema changes. It then finds the cursor's position
 * and the splits. A source that keeps its own position is left to {@link IncrementPlanner}. Thread-safe.
 */
public final class TablePlanner {
    private final Options options;
    private final Source source;
    private final ManagedTarget target;
    private final boolean several;
    private final boolean ownPosition;
    private final UnusedRules unusedRules;
    private final Map<TablePath, Write> writes = new ConcurrentHashMap<>();

    /**
     * @param tables how many tables the run has in all
     */
    public TablePlanner(Options options, Source source, ManagedTarget target, int tables) {
        this.options = options;
        this.source = source;
        this.target = target;
        this.several = tables > 1;
        this.ownPosition = Sources.can(options, Feature.OWN_POSITION);
        this.unusedRules = new UnusedRules(options, source, tables);
        if (several && !options.all(LoadOptions.PRE_SQL).stream().allMatch(WritePlan::namesTable)) {
            // Run by itself it could clear a table that then fails, or that a rerun does not load again.
            throw LandfallException.usage(
                    "%s runs with each table, in the transaction that publishes it. With several tables it must name %s."
                            .formatted(LoadOptions.PRE_SQL, WritePlan.TABLE));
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

    /**
     * Plans one table.
     *
     * @param proposals receives any statements that must wait for the user's approval
     */
    public PlanResult plan(Assignment assignment, TableRecord record, Consumer<List<String>> proposals) {
        return ownPosition
                ? new IncrementPlanner(options, source, target, unusedRules, statementsAfter(true))
                        .plan(assignment, record, proposals)
                : outline(assignment, record, proposals).plan(options, record.unfinished());
    }

    /** Plans a table as the process that has begun its load did, only to copy that load's splits. Changes nothing. */
    public TablePlan planAgain(Assignment assignment, TableRecord record, ScanState read) {
        return outline(assignment, record, ddl -> {}).importState(read, requireNonNull(record.unfinished()));
    }

    private PlanOutline outline(Assignment assignment, TableRecord record, Consumer<List<String>> proposals) {
        Ownership table = Ownership.forLoad(target, assignment.target(), record);
        Scan whole = unusedRules.transforms().read(source, assignment.table());
        unusedRules.see(whole.schema());
        table.checkTold(options, target);
        TableMapper tableMapper = new TableMapper(options, target, assignment.target(), table);
        TableModel wanted = tableMapper.wanted(whole.schema(), assignment.job());
        WriteChoice choice = WriteChoice.of(options, target, whole.schema(), wanted, table, several);
        writes.put(assignment.target(), choice.write());
        Job job = choice.cursor() == null ? assignment.job() : Jobs.withCursor(assignment.job(), choice.cursor());
        Job owner = table.admit(job, options);
        table.checkSameShards(job, choice.write());
        unusedRules.checkStillMasked(table.modelOfLastLoad(target, assignment, record), whole.schema());

        boolean remembers = choice.remembersRows(target) && !target.isWrittenWhole(assignment.target());
        if (remembers && Position.of(record, job) == null && !options.has(CursorOptions.START_FROM)) {
            choice = choice.withoutPosition(job, table);
        }
        Ownership fitted = table.fittedBy(choice.write(), options, target);
        if (!fitted.equals(table)) {
            tableMapper = new TableMapper(options, target, assignment.target(), fitted);
            wanted = tableMapper.wanted(whole.schema(), assignment.job());
        }
        ModelFit fit = tableMapper.fit(wanted, proposals);
        if (fit.has(SchemaChange.ChangeKey.class)) {
            choice = choice.afterKeyChange(table);
        } else if (fit.respells(choice.write().key(), table)) {
            choice = choice.afterKeyBecameText(table);
        }
        TableRecord.Published last = table.published();
        Position before = last == null ? null : Position.of(record, job);
        boolean hasRows = last != null && choice.cursor() != null && target.mayHaveRows(assignment.target());
        EmptiedTable emptied = last != null && before != null && !hasRows && before.leftRows(last) && mirrors(choice)
                ? EmptiedTable.of(table, options)
                : EmptiedTable.ofCollected(before != null && mirrors(choice), target, assignment.target());
        if (emptied == EmptiedTable.STARTS_OVER) {
            before = null;
        } else if (before != null && !hasRows && choice.write() instanceof Write.Changes) {
            checkNotEmptied(table, assignment.target());
        }
        // Rows that have been appended cannot be given their values for a new column.
        List<String> stale = remembers ? List.of() : fit.staleColumns(table, before);
        // A row that has stopped meeting a filter leaves a table that is the job's own.
        Scan rows = choice.write() instanceof Write.Upsert && table.current() != null && !table.usersOwn()
                ? TransformedScan.retracting(whole)
                : whole;
        WritePlan writing =
                writing(choice.write(), rows.schema(), stale).inZone(JobOptions.targetZone(Jobs.settings(job)));
        if (target.isWrittenWhole(assignment.target())) {
            writing = writing.from(source.identity(), assignment.table().path());
        }
        TableMapper.Ready ready = tableMapper.ready(rows.schema(), fit, writing);
        SliceZone.check(
                options, writing, whole.schema(), fit.model(), ready.table().staged());

        List<String> notes = new ArrayList<>(choice.notes());
        notes.addAll(emptied.notes());
        notes.addAll(fit.notes(fitted, whole.schema(), writing.write()));
        OverlapPlan overlap = remembers ? OverlapPlan.of(options, target, choice, ready.mapping(), before) : null;
        boolean obeyed = overlap != null && overlap.hasObeyedStart();
        if (obeyed) {
            notes.add("An earlier run has obeyed this %s, so this run goes on from where the cursor stood."
                    .formatted(CursorOptions.START_FROM));
        }
        Cursor cursor = cursor(choice, before == null || !stale.isEmpty() ? null : before.at(), obeyed);
        boolean partial = cursor != null && cursor.startFrom() != null;
        if (cursor != null && before != null && !stale.isEmpty() && !partial) {
            notes.add("Read from the start, so that earlier rows get their values for the changed columns.");
        }
        String fingerprint = Digest.of(
                Arrays.asList(Jobs.resumable(job), whole.schema(), fit, table.current(), choice.write(), cursor)
                        .toString());
        RowOrigin origin =
                new RowOrigin(job, whole.schema(), fit.model(), choice.write().key());
        return new PlanOutline(
                rows,
                ready,
                choice.write(),
                new Purpose.Sync(
                        job, owner, table.isSharedBy(job, options), WriteChoice.slice(choice.write()), null, origin),
                cursor,
                Position.columns(fit.model(), partial ? stale : List.of()),
                hasRows,
                emptied == EmptiedTable.STARTS_OVER,
                overlap,
                fingerprint,
                notes);
    }

    /** A change table need not go back to the first row, so reading it from its start may not fill the table again. */
    private void checkNotEmptied(Ownership table, TablePath path) {
        if (!options.has(CursorOptions.START_FROM)
                && !options.isOn(SyncOptions.TAKE_OVER)
                && EmptiedTable.of(table, options) == EmptiedTable.STARTS_OVER
                && target.ledger().monitoring().knownRows(path).atLeast() > 0) {
            throw LandfallException.failed(
                    "%s has been emptied, and would have only the rows that change from now on. Read the changes again with %s, if the source has them all; or go on without the rows with %s."
                            .formatted(path, CursorOptions.START_FROM, SyncOptions.TAKE_OVER));
        }
    }

    /** Whether the table is to keep every row before its cursor. A change table's deletes can empty it. */
    private boolean mirrors(WriteChoice choice) {
        return (choice.write() instanceof Write.Upsert || choice.write() instanceof Write.Append)
                && choice.cursor() != null
                && !options.has(CursorOptions.START_FROM)
                && !options.isOn(CursorOptions.PURGE_CHANGES);
    }

    /** @param stale the columns in which the table's rows may be out of date */
    private WritePlan writing(Write chosen, TableSchema rows, List<String> stale) {
        Write write = chosen;
        if (rows.columns().contains(ControlColumns.DELETE)) {
            write = new Write.Changes(chosen.key());
        } else if (chosen instanceof Write.Append append) {
            write = target.can(TargetCapabilities.WriteMode.APPEND_NEW)
                    ? new Write.Append(append.cursor(), stale)
                    : new Write.Append(null);
        } else if (chosen instanceof Write.Upsert && LoadOptions.onDuplicate(options) != OnDuplicate.REJECT) {
            throw LandfallException.usage(LoadOptions.ON_DUPLICATE + " goes only with --mode append or replace.");
        }
        return new WritePlan(write, options.all(LoadOptions.PRE_SQL), statementsAfter(true))
                .settling(LoadOptions.onDuplicate(options));
    }

    /** @param obeyed whether the start that the user has given is to be ignored */
    private @Nullable Cursor cursor(WriteChoice choice, @Nullable String stored, boolean obeyed) {
        if (choice.cursor() == null) {
            return null;
        }
        boolean replacing = choice.write().equals(Write.Replace.ALL);
        String startFrom = replacing || obeyed
                ? null
                : options.get(CursorOptions.START_FROM).orElse(null);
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
        return options.all(LoadOptions.POST_SQL).stream()
                .filter(statement -> eachTable == (!several || WritePlan.namesTable(statement)))
                .toList();
    }
}
