package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.Purpose;
import dev.landfall.core.ledger.RowOrigin;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.name.Digest;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.SchemaChange;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.source.Cursor;
import dev.landfall.core.source.Handover;
import dev.landfall.core.source.RecordSource;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.TableRead;
import dev.landfall.core.target.OnDuplicate;
import dev.landfall.core.target.Target;
import dev.landfall.core.target.Write;
import dev.landfall.core.target.WritePlan;
import dev.landfall.engine.options.CursorOptions;
import dev.landfall.engine.options.JobOptions;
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
    private final UnusedRules unusedRules;
    private final Map<TablePath, Write> writes = new ConcurrentHashMap<>();

    /** The run has so many tables in all. */
    public TablePlanner(Options options, Source source, Target target, int tables) {
        this.options = options;
        this.source = source;
        this.target = target;
        this.several = tables > 1;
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
                : outline(assignment, record, proposals).plan(options, record.unfinished());
    }

    /** Plans a table as the process that has begun its load did, only to copy that load's splits. Changes nothing. */
    public TablePlan planAgain(Assignment assignment, TableRecord record, Handover read) {
        return outline(assignment, record, ddl -> {}).takeOver(read, requireNonNull(record.unfinished()));
    }

    private Outline outline(Assignment assignment, TableRecord record, Consumer<List<String>> proposals) {
        Ownership table = Ownership.of(target, assignment.target(), record);
        TableRead whole = unusedRules.transforms().read(source, assignment.table());
        unusedRules.see(whole.schema());
        table.checkTold(options);
        Fitting fitting = new Fitting(options, target, assignment.target(), table);
        TableModel wanted = fitting.wanted(whole.schema(), assignment.job());
        WriteChoice choice = WriteChoice.of(options, whole.schema(), wanted, table, several);
        writes.put(assignment.target(), choice.write());
        Job job = choice.cursor() == null ? assignment.job() : Jobs.withCursor(assignment.job(), choice.cursor());
        Job owner = table.admit(job, options);
        table.checkSameShards(job, choice.write());
        unusedRules.checkStillMasked(table, whole.schema());

        ModelFit fit = fitting.fit(wanted, proposals);
        if (fit.has(SchemaChange.ChangeKey.class)) {
            choice = choice.afterKeyChange(table);
        } else if (fit.respells(choice.write().key(), table)) {
            choice = choice.afterKeyBecameText(table);
        }
        TableRecord.Published last = table.published();
        Position before = last == null ? null : Position.of(record, job);
        boolean hasRows = last != null && choice.cursor() != null && target.mayHaveRows(assignment.target());
        Emptied emptied = last != null && before != null && !hasRows && before.leftRows(last) && mirrors(choice)
                ? Emptied.of(table, options)
                : Emptied.NO;
        if (emptied == Emptied.STARTS_OVER) {
            before = null;
        } else if (before != null && !hasRows && choice.write() instanceof Write.Changes) {
            checkNotEmptied(table, assignment.target());
        }
        List<String> stale = fit.staleColumns(table, before);
        // A row that has stopped meeting a filter leaves a table that is the job's own.
        TableRead rows = choice.write() instanceof Write.Upsert && table.current() != null && !table.usersOwn()
                ? TransformedRead.retracting(whole)
                : whole;
        WritePlan writing =
                writing(choice.write(), rows.schema(), stale).inZone(JobOptions.targetZone(Jobs.settings(job)));
        Fitting.Ready ready = fitting.ready(rows.schema(), fit, writing);
        SliceZone.check(
                options, writing, whole.schema(), fit.model(), ready.table().staged());

        List<String> notes = new ArrayList<>(choice.notes());
        notes.addAll(emptied.notes());
        notes.addAll(fit.notes(table, whole.schema(), writing.write()));
        Cursor cursor = cursor(choice, before == null || !stale.isEmpty() ? null : before.at());
        boolean partial = cursor != null && cursor.startFrom() != null;
        if (cursor != null && before != null && !stale.isEmpty() && !partial) {
            notes.add("Read from the start, so that earlier rows get their values for the changed columns.");
        }
        String fingerprint = Digest.of(
                Arrays.asList(Jobs.resumable(job), whole.schema(), fit, table.current(), choice.write(), cursor)
                        .toString());
        RowOrigin origin =
                new RowOrigin(job, whole.schema(), fit.model(), choice.write().key());
        return new Outline(
                rows,
                ready,
                choice.write(),
                new Purpose.Sync(
                        job, owner, table.isSharedBy(job, options), WriteChoice.slice(choice.write()), null, origin),
                cursor,
                Position.columns(fit.model(), partial ? stale : List.of()),
                hasRows,
                emptied == Emptied.STARTS_OVER,
                fingerprint,
                notes);
    }

    /** A change table need not go back to the first row, so reading it from its start may not fill the table again. */
    private void checkNotEmptied(Ownership table, TablePath path) {
        if (!options.has(CursorOptions.START_FROM)
                && !options.isOn(SyncOptions.TAKE_OVER)
                && Emptied.of(table, options) == Emptied.STARTS_OVER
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
            write = new Write.Append(append.cursor(), stale);
        } else if (chosen instanceof Write.Upsert && WriteOptions.onDuplicate(options) != OnDuplicate.REJECT) {
            throw LandfallException.usage(WriteOptions.ON_DUPLICATE + " goes only with --mode append or replace.");
        }
        return new WritePlan(write, options.all(WriteOptions.PRE_SQL), statementsAfter(true))
                .settling(WriteOptions.onDuplicate(options));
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
}
