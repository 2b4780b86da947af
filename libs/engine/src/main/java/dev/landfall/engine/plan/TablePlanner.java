package dev.landfall.engine.plan;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.ledger.UnfinishedLoad;
import dev.landfall.core.name.Digest;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.source.Selection;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.SplitHints;
import dev.landfall.core.source.SplitPlan;
import dev.landfall.core.source.TableRead;
import dev.landfall.core.target.Target;
import dev.landfall.core.target.TargetTable;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plans one table at a time. Thread-safe. */
public final class TablePlanner {
    private final Options options;
    private final Source source;
    private final Target target;

    public TablePlanner(Options options, Source source, Target target) {
        this.options = options;
        this.source = source;
        this.target = target;
    }

    public TablePlan plan(Assignment assignment, TableRecord record) {
        TableSchema current = target.describe(assignment.target()).orElse(null);
        TableRecord.Published published = current == null ? null : record.published();
        if (current != null) {
            checkOwnership(assignment, current, published);
        }
        TableRead read = source.read(
                assignment.table(),
                new Selection(options.get(SyncOptions.WHERE).orElse(null), options.all(SyncOptions.KEY)));
        TableModel recorded = published == null ? null : published.model();
        TableModel model = ModelMapping.map(read.schema(), assignment.target(), recorded);
        TargetTable table = target.table(model, current, recorded);

        List<String> notes = new ArrayList<>();
        if (recorded != null) {
            recorded.schema().columnNames().stream()
                    .filter(column -> model.schema().column(column).isEmpty())
                    .forEach(column ->
                            notes.add("The column " + column + " is gone from the source; it stays in the target."));
        }
        String fingerprint = Digest.of(List.of(assignment.job(), read.schema(), model, Optional.ofNullable(current))
                .toString());
        UnfinishedLoad unfinished = record.unfinished();
        UnfinishedLoad resumed = null;
        if (unfinished != null) {
            Optional<String> obstacle = obstacleToResuming(unfinished, fingerprint, table);
            resumed = obstacle.isEmpty() ? unfinished : null;
            notes.add(obstacle.map(why -> "Started over after an interruption: " + why + ".")
                    .orElse("Resumed after an interruption: %s of %s splits were kept."
                            .formatted(
                                    unfinished.finished().size(),
                                    unfinished.plan().splits().size())));
        }
        SplitPlan splits = resumed != null ? resumed.plan() : read.split(hints());
        notes.addAll(read.notes());
        return new TablePlan(
                assignment,
                read,
                model,
                table,
                splits,
                fingerprint,
                resumed,
                resumed == null ? unfinished : null,
                notes);
    }

    private SplitHints hints() {
        return new SplitHints(
                SyncOptions.channels(options),
                options.get(SyncOptions.SPLITS).orElse(null),
                options.get(SyncOptions.SPLIT_KEY).orElse(null));
    }

    /** A user may have dropped Landfall's table and made their own under its name, so the ledger alone is not proof. */
    private void checkOwnership(Assignment assignment, TableSchema current, TableRecord.@Nullable Published published) {
        String elsewhere = "load into another table with " + SyncOptions.TARGET_TABLE + " or " + SyncOptions.NAME + ".";
        if (published == null || !ControlColumns.presentIn(current)) {
            throw LandfallException.usage(
                    current.path() + " exists, and Landfall did not create it. Rename or drop it, or " + elsewhere);
        }
        List<String> differences = assignment.job().differencesFrom(published.owner());
        if (!differences.isEmpty() && !options.isOn(SyncOptions.TAKE_OVER)) {
            throw LandfallException.usage(
                    "%s belongs to another job: %s. Pass %s to replace it with this job's rows, or %s"
                            .formatted(
                                    current.path(), String.join("; ", differences), SyncOptions.TAKE_OVER, elsewhere));
        }
    }

    private Optional<String> obstacleToResuming(UnfinishedLoad unfinished, String fingerprint, TargetTable table) {
        Duration window = options.get(SyncOptions.RESUME_WITHIN).orElse(Duration.ofHours(1));
        if (unfinished.finished().isEmpty()) {
            return Optional.of("no split had finished");
        } else if (!unfinished.plan().resumable()) {
            return Optional.of("its splits were not whole ranges of the primary key");
        } else if (!unfinished.fingerprint().equals(fingerprint)) {
            return Optional.of("the job or a table's model has changed");
        } else if (unfinished.idle().compareTo(window) >= 0) {
            return Optional.of("it was longer ago than " + SyncOptions.RESUME_WITHIN);
        } else if (!table.isStaged(unfinished.id())) {
            return Optional.of("the staged rows are gone");
        }
        return Optional.empty();
    }
}
