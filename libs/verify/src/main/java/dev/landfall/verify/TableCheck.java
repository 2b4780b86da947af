package dev.landfall.verify;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.Write;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.plan.EmptyReplacement;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.plan.Position;
import dev.landfall.engine.plan.RecordedJob;
import dev.landfall.engine.report.RejectSummary;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.engine.write.BatchWriter;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.TableRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks one table under the job that the ledger records for it, by running a {@link Comparison}. If a run has claimed
 * the table, the check also repairs it and compares again. A check starts over if a sync has published the table in the
 * meantime.
 */
final class TableCheck {
    private static final int ATTEMPTS = 3;

    private final ManagedTarget target;
    private final Readers shared;
    private final Options options;
    private final Scope.Table table;
    private final TablePath origin;
    private final TablePath path;

    private final long rowsAtOnce;
    private final ProgressCounter progress;
    private TableVerdict.@Nullable Repaired repaired;

    /**
     * @param shared the readers for all tables whose jobs need none of their own
     */
    TableCheck(
            Options options,
            ManagedTarget target,
            Readers shared,
            Scope.Table table,
            long rowsAtOnce,
            ProgressCounter progress) {
        this.target = target;
        this.shared = shared;
        this.options = options;
        this.table = table;
        this.origin = table.owner().source().table();
        this.path = table.target();

        this.rowsAtOnce = rowsAtOnce;
        this.progress = progress;
    }

    TableVerdict check(@Nullable Run run) {
        try {
            Options settings = Jobs.settings(table.owner());
            if (table.listed() != null && SourceOptions.sqlZone(settings).named() == null) {
                return check(shared, table.listed(), run);
            }
            try (Readers own = Readers.openAs(options, target, settings, origin)) {
                return Optional.ofNullable(table.listed())
                        .or(() -> own.source().tables().stream()
                                .filter(listed -> listed.path().equals(origin))
                                .findFirst())
                        .map(listed -> check(own, listed, run))
                        .orElseGet(() -> TableVerdict.wrong(origin, path, Scope.GONE));
            }
        } catch (RuntimeException e) {
            return new TableVerdict(origin, path, null, repaired, List.of(), List.of(), LandfallException.from(e));
        } finally {
            progress.end();
        }
    }

    private TableVerdict check(Readers readers, SourceTable from, @Nullable Run run) {
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            TableRecord before = target.ledger().table(path);
            Job owner = requireNonNull(before.published()).owner();
            if (!Jobs.readsSameTable(owner, table.owner())) {
                throw LandfallException.failed(
                        "Another job has loaded %s during the check. Verify it again.".formatted(path));
            }
            try {
                TableVerdict verdict = attempt(readers, from, before, run);
                if (verdict.status() != TableVerdict.Status.DIFFERS || !wasOvertaken(before)) {
                    return verdict;
                }
            } catch (LandfallException e) {
                boolean passing = e.kind() == LandfallException.Kind.TRANSIENT && attempt < ATTEMPTS;
                if (run != null || !(passing || wasOvertaken(before))) {
                    throw e;
                }
                readers.release();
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
        TableRecord.Published now = requireNonNull(target.ledger().table(path).published());
        String job = then.owner().fingerprint();
        boolean byCursor = now.job().equals(job)
                && before.positions().containsKey(job)
                && Jobs.accumulates(now.owner())
                && now.owner().equals(then.owner())
                && now.model().equals(then.model());
        return now.loadId() != then.loadId() && !byCursor;
    }

    private TableVerdict attempt(Readers readers, SourceTable from, TableRecord record, @Nullable Run run) {
        TableRecord.Published published = requireNonNull(record.published());
        Job owner = published.owner();
        if (Jobs.settings(owner).has(CursorOptions.OPERATION_COLUMN)) {
            return TableVerdict.skipped(
                    from.path(),
                    path,
                    "Its source is a change table, which holds changes and not the rows that they make.");
        }
        if (Jobs.isCapture(owner) && !target.can(TargetCapabilities.WriteMode.CHANGES)) {
            return TableVerdict.skipped(
                    from.path(),
                    path,
                    "It is a log of the source's changes, and does not hold the rows that they make.");
        }
        TableSchema current = target.describe(path).orElse(null);
        if (current == null || !RecordedJob.stillHolds(target, current, record)) {
            return TableVerdict.wrong(
                    from.path(),
                    path,
                    current == null
                            ? "The table is missing from the target. Sync it again."
                            : "The table is no longer the one that Landfall made. Move it away, and sync again.");
        }
        RecordedJob job = RecordedJob.of(readers.source(), from, target, current, record);
        CompareRules rules = CompareRules.of(job, published, current, target);
        SideReader sideReader =
                new SideReader(readers, target.ledger(), job, rules, SyncOptions.channels(options), progress);
        Position position = Position.of(record, owner);
        Cursor cursor = job.cursor() == null || position == null
                ? null
                : new Cursor(job.cursor(), position.at(), null, null, false);

        boolean readNothing = published.counts().read() == 0;
        Findings findings = null;
        if (run != null && rules.unrepairable() == null) {
            WritePlan plan = WritePlan.of(new Write.Changes(rules.key()))
                    .inZone(JobOptions.targetZone(Jobs.settings(owner)))
                    .allowingRowSecurity(job.allowsRowSecurity());
            try (Repair repair = new Repair(
                    sideReader.comparedColumns(),
                    sideReader.storedRejectsByKey(),
                    settled -> new BatchWriter(
                            target,
                            run,
                            target.newLoad(job.model(), current, List.of(), plan),
                            new Purpose.Correction(owner, settled)))) {
                findings = new Comparison(sideReader, rules, cursor, readNothing, repair).run(rowsAtOnce);
                long extra = findings.count(Finding.EXTRA);
                EmptyReplacement.check(options, path, findings.sourceRows(), () -> extra);
                repaired = repair.publish();
            }
        }
        if (findings == null || repaired != null) {
            findings = new Comparison(sideReader, rules, cursor, readNothing, null).run(rowsAtOnce);
        }
        // Rows that only wait for a wider column are no rejects.
        List<String> narrow = findings.count(Finding.REJECTED) > 0 ? job.tooNarrow(target, current, record) : List.of();
        List<String> problems = Stream.concat(
                        job.lacking().stream().map(column -> "The target lacks the source's column " + column),
                        narrow.stream()
                                .map(column -> "The target's column " + column + " is narrower than the source's"))
                .map(problem -> problem + ". Sync the table to bring the two in line.")
                .toList();
        List<String> notes = new ArrayList<>(notes(job, rules, findings));
        notes.addAll(sideReader.notes());
        return new TableVerdict(from.path(), path, findings, repaired, problems, notes, null);
    }

    private static List<String> notes(RecordedJob job, CompareRules rules, Findings findings) {
        List<String> notes = new ArrayList<>();
        if (findings.count(Finding.REJECTED) > 0) {
            notes.add(RejectSummary.missing(findings.count(Finding.REJECTED)) + ". See 'landfall rejects list'.");
        }
        if (rules.slice() != null) {
            notes.add("Only the slice that was loaded last is compared: " + rules.slice());
        }
        job.leftOut().forEach(column -> notes.add("The target does without the source's column " + column + "."));
        if (findings.count(Finding.UNCLAIMED) > 0) {
            notes.add("Rows that only the target has are left alone: " + rules.unclaimed() + ".");
        }
        if (findings.differ() && rules.unrepairable() != null) {
            notes.add("--repair leaves this table alone: " + rules.unrepairable());
        } else if (findings.count(Finding.DIFFERENT) > 0 && !rules.overwrites()) {
            notes.add("--repair only adds rows to this table, since those that it has may be another's.");
        }
        return notes;
    }
}
