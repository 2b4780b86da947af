package dev.landfall.engine.replay;

import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.run.MaintenanceRun;
import dev.landfall.engine.target.ManagedLoad;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.engine.write.BatchWriter;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.ledger.LastWrite;
import dev.landfall.ledger.PublishedLoad;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.RowOrigin;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.StoredReject;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@code landfall rejects replay}. It reads and checks the user's corrected rows, claims their tables, and then
 * writes the rows of each original load as a {@link ReplayRule} allows. The rejects are marked as replayed in the
 * commit that publishes their rows, so a second replay writes nothing twice.
 */
public final class Replay {
    public static final Option<Boolean> ASSUME_LATEST = Option.flag(
            "assume-latest",
            "Apply a change table's rejects though other changes came after them: none of those was to the same rows.");

    private static final int LISTED = 100;

    /** An open reject, without its row. */
    private record Waiting(long id, int split, long position, boolean atPublish, boolean converted) {}

    private final ManagedTarget target;
    private final CorrectedRows rows;
    private final boolean assumeLatest;
    private final List<String> nullTexts;
    private final List<ReplayReport.Open> open = new ArrayList<>();
    private long replayed;
    private long alreadyReplayed;
    private long superseded;
    private long stillRejected;

    private Replay(ManagedTarget target, CorrectedRows rows, Options options) {
        this.target = target;
        this.rows = rows;
        this.assumeLatest = options.isOn(ASSUME_LATEST);
        this.nullTexts = options.all(FormatOptions.NULL_TEXT);
        this.alreadyReplayed = rows.repeats();
    }

    /** Checks every line, and only then claims the tables and writes. */
    public static ReplayReport run(ManagedTarget target, InputStream lines, Options options) {
        try (CorrectedRows rows = new CorrectedRows(target.ledger())) {
            rows.read(lines);
            Replay replay = new Replay(target, rows, options);
            return rows.ids().isEmpty()
                    ? replay.report()
                    : new MaintenanceRun(target, "rejects replay", rows.targets())
                            .run(replay::tables, report -> report.exitCode() == 0);
        }
    }

    private ReplayReport report() {
        open.sort(Comparator.comparingInt(ReplayReport.Open::line));
        return new ReplayReport(replayed, alreadyReplayed, superseded, stillRejected, List.copyOf(open));
    }

    private ReplayReport tables(Run run) {
        // The states are final only now that no other run can change them. Newer loads go first, so that their rows
        // win.
        Map<TablePath, Map<Long, List<Waiting>>> waiting = new TreeMap<>();
        Set<Long> gone = new HashSet<>(rows.ids());
        target.ledger().rejects(rows.ids(), stored -> {
            gone.remove(stored.id());
            switch (stored.state()) {
                case REPLAYED -> alreadyReplayed++;
                case OBSOLETE -> superseded++;
                case OPEN ->
                    waiting.computeIfAbsent(stored.target(), table -> new TreeMap<>(Comparator.<Long>reverseOrder()))
                            .computeIfAbsent(stored.loadId(), load -> new ArrayList<>())
                            .add(new Waiting(
                                    stored.id(),
                                    stored.split(),
                                    stored.reject().position(),
                                    stored.atPublish(),
                                    stored.reject().converted()));
            }
        });
        superseded += gone.size();
        waiting.forEach((table, loads) -> {
            Optional<TableSchema> current = target.describe(table);
            List<LastWrite> writes = target.ledger().lastWrites(table);
            loads.forEach((loadId, rejects) -> {
                PublishedLoad load = target.ledger().publishedLoad(loadId).orElse(null);
                if (load == null) {
                    refuse(
                            table,
                            rejects,
                            "Its load was never published, or was a repair. Mend the source, and sync again.");
                } else if (Jobs.isCapture(load.origin().job())) {
                    refuse(
                            table,
                            rejects,
                            "This reject came from change capture, and the row may have changed at the source since. Change the row at the source, which settles this; or mend the table, and then capture with "
                                    + CaptureOptions.RECOPY + ".");
                } else if (current.isEmpty()) {
                    refuse(table, rejects, "The table no longer exists. Sync it again.");
                } else {
                    load(
                            run,
                            ReplayRule.of(load, current.get(), writes, target.can(TargetCapabilities.WriteMode.UPSERT)),
                            rejects);
                }
            });
        });
        return report();
    }

    private void load(Run run, ReplayRule rule, List<Waiting> rejects) {
        List<Waiting> due = new ArrayList<>();
        for (Waiting reject : rejects) {
            if (!assumeLatest && rule.mayBeOvertaken(reject.position(), reject.atPublish())) {
                refuse(
                        rule.current().path(),
                        List.of(reject),
                        "Other changes came after this one, and may have been to its row. Make the change again at the source; or, if none was, pass "
                                + ASSUME_LATEST + ".");
            } else {
                due.add(reject);
            }
        }
        if (!due.isEmpty()) {
            due.sort(Comparator.comparingInt(Waiting::split).thenComparingLong(Waiting::position));
            write(run, rule, due);
        }
    }

    private void write(Run run, ReplayRule rule, List<Waiting> due) {
        RowOrigin origin = rule.load().origin();
        ManagedLoad table = target.newLoad(origin.model(), rule.current(), List.of(), rule.plan());
        ReplayBatches fromSource = new ReplayBatches(origin, rule.current(), table.staged(), false, nullTexts);
        ReplayBatches fromTarget = new ReplayBatches(origin, rule.current(), table.staged(), true, nullTexts);
        List<Long> ids = due.stream().map(Waiting::id).toList();
        RowCounts counts;
        try (BatchWriter batchWriter =
                new BatchWriter(target, run, table, new Purpose.Correction(origin.job(), ids, true))) {
            long position = 0;
            for (Waiting reject : due) {
                (reject.converted() ? fromTarget : fromSource).add(++position, rows.row(reject.id()), batchWriter);
            }
            fromSource.flush(batchWriter);
            fromTarget.flush(batchWriter);
            counts = batchWriter.publish(fromSource.rows());
        }
        replayed += counts.written();
        superseded += counts.filtered();
        if (counts.rejected() > 0) {
            target.ledger().rejects(ids, stored -> {
                if (stored.state() == StoredReject.State.OPEN) {
                    staysOpen(
                            stored.target(),
                            stored.id(),
                            stored.reject().column(),
                            stored.reject().reason());
                }
            });
        }
    }

    private void refuse(TablePath table, List<Waiting> rejects, String why) {
        rejects.forEach(reject -> staysOpen(table, reject.id(), null, why));
    }

    private void staysOpen(TablePath table, long id, @Nullable String column, String reason) {
        if (stillRejected++ < LISTED) {
            open.add(new ReplayReport.Open(rows.line(id), id, table, column, reason));
        }
    }
}
