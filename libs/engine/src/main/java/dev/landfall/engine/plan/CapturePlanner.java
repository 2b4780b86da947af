package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.Purpose;
import dev.landfall.core.ledger.RowOrigin;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.SchemaChange;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.target.Target;
import dev.landfall.core.target.Write;
import dev.landfall.core.target.WritePlan;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Captured;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.options.CaptureOptions;
import dev.landfall.engine.options.CursorOptions;
import dev.landfall.engine.options.MappingOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.options.WriteOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Plans how a change log's messages are applied to their table. Thread-safe. */
public final class CapturePlanner {
    /** The statements to run, the model that the ledger is to record if that changes, and what the user should know. */
    public record Edit(List<String> statements, @Nullable TableModel model, List<String> notes) {}

    private final Options options;
    private final Target target;
    private final String stream;

    CapturePlanner(Options options, Target target, String stream) {
        this.options = options;
        this.target = target;
        this.stream = stream;
    }

    Job job(Heading heading) {
        Job job = Jobs.of(heading.source(), heading.origin(), options.with(WriteOptions.MODE, List.of()));
        return Jobs.ofCapture(Jobs.ofStream(job, stream), CaptureOptions.deletesSoftly(options));
    }

    LandingPlanner.Plan plan(Heading heading, Fitting fitting, Consumer<List<String>> proposals) {
        TablePath path = fitting.path();
        Ownership table = fitting.table();
        Captured captured = requireNonNull(heading.captured());
        boolean copy = captured.step() == Captured.Step.COPY || captured.step() == Captured.Step.RESUMED_COPY;
        Job job = job(heading);
        Job owner = copy && table.isPlainCopyOf(job) ? job : table.admit(job, fitting.options());
        TableSchema current = table.current();
        refuseMisuse(heading, path, table, copy);
        if (current == null && !copy && captured.step() != Captured.Step.HISTORY) {
            throw LandfallException.failed(
                    "%s does not exist, and would have only the rows that change from now on. Start the capture once with %s %s."
                            .formatted(
                                    path,
                                    CaptureOptions.RECOPY,
                                    heading.source().table()));
        }
        TableSchema source = heading.schema();
        TableModel wanted = fitting.wanted(source, job);
        ModelFit fit = fitting.fit(wanted, proposals);
        List<String> key = wanted.schema().key();
        boolean rekeyed = fit.has(SchemaChange.ChangeKey.class) || fit.respells(key, table);
        if (rekeyed && !copy) {
            throw LandfallException.failed(
                    "The rows of %s have another key than its source's. Start the capture once with %s %s."
                            .formatted(
                                    path,
                                    CaptureOptions.RECOPY,
                                    heading.source().table()));
        }
        boolean soft = CaptureOptions.deletesSoftly(options) && current != null && !key.isEmpty();
        if (captured.step() == Captured.Step.CASCADE) {
            source = source.withKey(captured.names());
            key = captured.names().stream()
                    .map(name -> wanted.columnNames().getOrDefault(name, name))
                    .toList();
        }
        // A copy is merged where it can be: that spares equal rows, soft deletes, and the values of dropped columns.
        Write write = switch (captured.step()) {
            case HISTORY -> new Write.Append(null);
            case TRUNCATE -> soft ? new Write.Changes(key, false, true, true) : Write.Replace.ALL;
            case COPY, RESUMED_COPY ->
                key.isEmpty() || rekeyed || (current == null && captured.step() == Captured.Step.COPY)
                        ? Write.Replace.ALL
                        : new Write.Changes(key, false, true, soft);
            default -> new Write.Changes(key, heading.partial(), false, soft);
        };
        List<SchemaChange> changes = new ArrayList<>(fit.changes());
        if (soft
                && requireNonNull(current)
                        .column(ControlColumns.DELETED_AT.name())
                        .isEmpty()) {
            changes.addAll(target.compare(
                    wanted.withSchema(new TableSchema(path, List.of(ControlColumns.DELETED_AT), List.of(), null)),
                    current,
                    null));
        }
        TableModel recorded = table.recordedModel();
        List<Column> omitted = heading.partial() && recorded != null
                ? recorded.schema().columns().stream()
                        .filter(column ->
                                fit.model().schema().column(column.name()).isEmpty())
                        .toList()
                : List.of();
        Fitting.Ready ready = fitting.ready(
                source, new ModelFit(fit.model(), changes), WritePlan.of(write).omitting(omitted));
        String replaced = heading.effect() == Heading.Effect.SNAPSHOT ? "" : null;
        RowOrigin origin = new RowOrigin(job, source, fit.model(), write.key());
        return new LandingPlanner.Plan(
                ready.table(), ready.mapping(), write, new Purpose.Sync(job, owner, false, replaced, null, origin));
    }

    private void refuseMisuse(Heading heading, TablePath path, Ownership table, boolean copy) {
        WriteOptions.Mode mode = options.get(WriteOptions.MODE).orElse(null);
        if (options.has(SyncOptions.KEY) || mode == WriteOptions.Mode.APPEND) {
            throw LandfallException.usage(
                    "Captured changes update and delete rows by their source's key, so they go with neither %s nor %s append. %s keeps every change."
                            .formatted(SyncOptions.KEY, WriteOptions.MODE, CaptureOptions.HISTORY));
        } else if (requireNonNull(heading.captured()).step() == Captured.Step.HISTORY
                && options.has(MappingOptions.EXCLUDE_COLUMN)) {
            throw CaptureOptions.historyKeepsColumns();
        } else if (copy && table.usersOwn() && table.published() == null && mode != WriteOptions.Mode.REPLACE) {
            throw LandfallException.usage(
                    "%s exists, and Landfall did not create it. Let the copy replace its rows with %s replace, or go on from them with %s."
                            .formatted(path, WriteOptions.MODE, CursorOptions.START_FROM));
        }
    }

    /** What an {@link Arrival.Piece#EDIT edit} does. The proposals are told of any statements that it is held for. */
    public Edit edit(Heading heading, TablePath path, Consumer<List<String>> proposals) {
        Ownership table = Ownership.of(target, path);
        TableRecord.Published last = table.published();
        // A table that this job has yet to fill gets its columns from the copy.
        if (last == null || !last.owner().fingerprint().equals(job(heading).fingerprint())) {
            return new Edit(List.of(), null, List.of());
        }
        return new Editing(options, target, table, proposals)
                .apply(heading.schema(), requireNonNull(heading.captured()));
    }
}
