package dev.landfall.engine.verify;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.Purpose;
import dev.landfall.core.ledger.Run;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.source.Cursor;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.SourceTable;
import dev.landfall.core.target.Write;
import dev.landfall.core.target.WritePlan;
import dev.landfall.engine.options.CursorOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.plan.Position;
import dev.landfall.engine.plan.RecordedJob;
import dev.landfall.engine.run.Ends;
import dev.landfall.engine.run.Mending;
import dev.landfall.engine.source.Sources;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks one table under its recorded job, and repairs it if a run has claimed it. */
final class TableCheck {
    private static final int ATTEMPTS = 3;

    private final Ends ends;
    private final Source warehouse;
    private final Options options;
    private final Scope.Table table;
    private final TablePath origin;
    private final TablePath path;

    private final long rowsAtOnce;
    private final Meter meter;
    private TableVerdict.@Nullable Repaired repaired;

    /** @param warehouse the target, opened as a source */
    TableCheck(Options options, Ends ends, Source warehouse, Scope.Table table, long rowsAtOnce, Meter meter) {
        this.ends = ends;
        this.warehouse = warehouse;
        this.options = options;
        this.table = table;
        this.origin = table.owner().source().table();
        this.path = table.target();

        this.rowsAtOnce = rowsAtOnce;
        this.meter = meter;
    }

    TableVerdict check(@Nullable Run run) {
        try {
            if (table.listed() != null) {
                return check(ends.source(), table.listed(), run);
            }
            try (Source derived = Sources.openAs(options, Jobs.settings(table.owner()), origin)) {
                return derived.tables().stream()
                        .filter(listed -> listed.path().equals(origin))
                        .findFirst()
                        .map(listed -> check(derived, listed, run))
                        .orElseGet(() -> TableVerdict.wrong(origin, path, Scope.GONE));
            }
        } catch (RuntimeException e) {
            return new TableVerdict(origin, path, null, repaired, List.of(), List.of(), LandfallException.from(e));
        } finally {
            meter.end();
        }
    }

    private TableVerdict check(Source source, SourceTable from, @Nullable Run run) {
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            TableRecord before = ends.target().ledger().table(path);
            Job owner = requireNonNull(before.published()).owner();
            if (!Jobs.readsSameTable(owner, table.owner())) {
                throw LandfallException.failed(
                        "Another job has loaded %s during the check. Verify it again.".formatted(path));
            }
            try {
                TableVerdict verdict = attempt(source, from, before, run);
                if (verdict.status() != TableVerdict.Status.DIFFERS || !wasOvertaken(before)) {
                    return verdict;
                }
            } catch (LandfallException e) {
                boolean passing = e.kind() == LandfallException.Kind.TRANSIENT && attempt < ATTEMPTS;
                if (run != null || !(passing || wasOvertaken(before))) {
                    throw e;
                }
                source.release();
                warehouse.release();
            }
        }
        throw LandfallException.failed(
                "A sync published %s during each of %s checks. Verify it between syncs.".formatted(path, ATTEMPTS));
    }

    /**
     * Whether a sync has published the table in a way that could pass for differences. What a cursor brings cannot,
     * since it lies beyond the position that the check began with.
     */
    private boolean wasOvertaken(TableRecord before) {
        TableRecord.Published then = requireNonNull(before.published());
        TableRecord.Published now =
                requireNonNull(ends.target().ledger().table(path).published());
        String job = then.owner().fingerprint();
        boolean byCursor = now.job().equals(job)
                && before.positions().containsKey(job)
                && Jobs.accumulates(now.owner())
                && now.owner().equals(then.owner())
                && now.model().equals(then.model());
        return now.loadId() != then.loadId() && !byCursor;
    }

    private TableVerdict attempt(Source source, SourceTable from, TableRecord record, @Nullable Run run) {
        TableRecord.Published published = requireNonNull(record.published());
        Job owner = published.owner();
        if (Jobs.settings(owner).has(CursorOptions.OPERATION_COLUMN)) {
            return TableVerdict.skipped(
                    from.path(),
                    path,
                    "Its source is a change table, which holds changes and not the rows that they make.");
        }
        TableSchema current = ends.target().describe(path).orElse(null);
        if (current == null || !RecordedJob.stillHolds(current, record)) {
            return TableVerdict.wrong(
                    from.path(),
                    path,
                    current == null
                            ? "The table is missing from the target. Sync it again."
                            : "The table is no longer the one that Landfall made. Move it away, and sync again.");
        }
        RecordedJob job = RecordedJob.of(source, from, ends.target(), current, record);
        Terms terms = Terms.of(job, published, current, ends.target().ledger().writers(path));
        Sides sides =
                new Sides(new Ends(source, ends.target()), warehouse, job, terms, SyncOptions.channels(options), meter);
        Position position = Position.of(record, owner);
        Cursor cursor = job.cursor() == null || position == null
                ? null
                : new Cursor(job.cursor(), position.at(), null, null, false);

        boolean readNothing = published.counts().read() == 0;
        Findings findings = null;
        if (run != null && terms.unrepairable() == null) {
            WritePlan plan = WritePlan.of(new Write.Changes(terms.key()));
            try (Repair repair = new Repair(
                    sides.layout(),
                    sides.storedRejectsByKey(),
                    settled -> new Mending(
                            ends.target(),
                            run,
                            ends.target().table(job.model(), current, List.of(), plan),
                            new Purpose.Mend(owner, settled)))) {
                findings = new Comparison(sides, terms, cursor, readNothing, repair).run(rowsAtOnce);
                repaired = repair.publish();
            }
        }
        if (findings == null || repaired != null) {
            findings = new Comparison(sides, terms, cursor, readNothing, null).run(rowsAtOnce);
        }
        List<String> problems = job.lacking().stream()
                .map(column ->
                        "The target lacks the source's column " + column + ". Sync the table to bring the two in line.")
                .toList();
        List<String> notes = new ArrayList<>(notes(job, terms, findings));
        notes.addAll(sides.notes());
        return new TableVerdict(from.path(), path, findings, repaired, problems, notes, null);
    }

    private static List<String> notes(RecordedJob job, Terms terms, Findings findings) {
        List<String> notes = new ArrayList<>();
        if (terms.slice() != null) {
            notes.add("Only the slice that was loaded last is compared: " + terms.slice());
        }
        job.leftOut().forEach(column -> notes.add("The target does without the source's column " + column + "."));
        if (findings.count(Finding.UNCLAIMED) > 0) {
            notes.add("Rows that only the target has are left alone: " + terms.unclaimed() + ".");
        }
        if (findings.differ() && terms.unrepairable() != null) {
            notes.add("--repair leaves this table alone: " + terms.unrepairable());
        } else if (findings.count(Finding.DIFFERENT) > 0 && !terms.overwrites()) {
            notes.add("--repair only adds rows to this table, since those that it has may be another's.");
        }
        return notes;
    }
}
