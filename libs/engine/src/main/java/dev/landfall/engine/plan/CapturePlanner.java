package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.Write;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.RowOrigin;
import dev.landfall.ledger.TableRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Plans how a change log's messages are applied to their table. {@link SinkPlanner} calls it for captured rows, and the
 * sink calls {@link #edit} for DDL. Thread-safe.
 */
public final class CapturePlanner {
    /**
     * What one step of a source's DDL does in the target.
     *
     * @param statements those that make the changes
     * @param model what the ledger is to record, if that changes
     * @param notes what the user should know
     */
    public record Edit(
            List<SchemaChange> changes,
            List<String> statements,
            @Nullable TableModel model,
            List<String> notes) {}

    private final Options options;
    private final ManagedTarget target;
    private final String stream;

    CapturePlanner(Options options, ManagedTarget target, String stream) {
        this.options = options;
        this.target = target;
        this.stream = stream;
    }

    Job job(BatchHeader header) {
        Job job = Jobs.of(header.source(), header.origin(), options.with(WriteOptions.MODE, List.of()));
        return Jobs.ofCapture(Jobs.ofStream(job, stream), CaptureOptions.deletesSoftly(options));
    }

    SinkPlanner.Plan plan(BatchHeader header, TableMapper tableMapper, Consumer<List<String>> proposals) {
        TablePath path = tableMapper.path();
        Ownership table = tableMapper.table();
        CaptureEvent captured = requireNonNull(header.captured());
        boolean copy = captured.step() == CaptureEvent.Step.COPY || captured.step() == CaptureEvent.Step.RESUMED_COPY;
        Job job = job(header);
        Job owner = copy && table.isPlainCopyOf(job) ? job : table.admit(job, tableMapper.options());
        TableSchema current = table.current();
        refuseMisuse(header, path, table, copy);
        if (current == null && !copy && captured.step() != CaptureEvent.Step.HISTORY) {
            throw LandfallException.failed(
                    "%s does not exist, and would have only the rows that change from now on. Start the capture once with %s %s."
                            .formatted(
                                    path, CaptureOptions.RECOPY, header.source().table()));
        }
        TableSchema source = header.schema();
        TableModel wanted = tableMapper.wanted(source, job);
        ModelFit fit = tableMapper.fit(wanted, proposals);
        List<String> key = wanted.schema().key();
        boolean rekeyed = fit.has(SchemaChange.ChangeKey.class) || fit.respells(key, table);
        if (rekeyed && !copy) {
            throw LandfallException.failed(
                    "The rows of %s have another key than its source's. Start the capture once with %s %s."
                            .formatted(
                                    path, CaptureOptions.RECOPY, header.source().table()));
        }
        boolean soft = CaptureOptions.deletesSoftly(options) && current != null && !key.isEmpty();
        if (captured.step() == CaptureEvent.Step.CASCADE) {
            source = source.withKey(captured.names());
            key = captured.names().stream()
                    .map(name -> wanted.columnNames().getOrDefault(name, name))
                    .toList();
        }
        // A copy is merged where it can be. That leaves equal rows untouched, and keeps soft deletes and the values of
        // dropped columns.
        Write write = switch (captured.step()) {
            case HISTORY -> new Write.Append(null);
            case TRUNCATE -> soft ? new Write.Changes(key, false, true, true) : Write.Replace.ALL;
            case COPY, RESUMED_COPY ->
                key.isEmpty() || rekeyed || (current == null && captured.step() == CaptureEvent.Step.COPY)
                        ? Write.Replace.ALL
                        : new Write.Changes(key, false, true, soft);
            default -> new Write.Changes(key, header.partial(), false, soft);
        };
        List<SchemaChange> changes = new ArrayList<>(fit.changes());
        if (soft
                && requireNonNull(current)
                        .column(ControlColumns.DELETED_AT.name())
                        .isEmpty()) {
            changes.addAll(target.models()
                    .compare(
                            wanted.withSchema(
                                    new TableSchema(path, List.of(ControlColumns.DELETED_AT), List.of(), null)),
                            current,
                            null));
        }
        TableModel recorded = table.recordedModel();
        List<Column> omitted = header.partial() && recorded != null
                ? recorded.schema().columns().stream()
                        .filter(column ->
                                fit.model().schema().column(column.name()).isEmpty())
                        .toList()
                : List.of();
        TableMapper.Ready ready = tableMapper.ready(
                source, new ModelFit(fit.model(), changes), WritePlan.of(write).omitting(omitted));
        String replaced = header.effect() == BatchHeader.Effect.SNAPSHOT ? "" : null;
        RowOrigin origin = new RowOrigin(job, source, fit.model(), write.key());
        return new SinkPlanner.Plan(
                ready.table(), ready.mapping(), write, new Purpose.Sync(job, owner, false, replaced, null, origin));
    }

    private void refuseMisuse(BatchHeader header, TablePath path, Ownership table, boolean copy) {
        WriteOptions.Mode mode = options.get(WriteOptions.MODE).orElse(null);
        boolean log = ChangeLogRows.isLog(header.schema());
        if (options.has(SyncOptions.KEY)
                || (mode == WriteOptions.Mode.APPEND && target.can(TargetCapabilities.WriteMode.CHANGES))) {
            throw LandfallException.usage(
                    "Captured changes update and delete rows by their source's key, so they go with neither %s nor %s append. %s keeps every change."
                            .formatted(SyncOptions.KEY, WriteOptions.MODE, CaptureOptions.HISTORY));
        } else if (requireNonNull(header.captured()).step() == CaptureEvent.Step.HISTORY
                && !log
                && options.has(MappingOptions.EXCLUDE_COLUMN)) {
            throw CaptureOptions.historyKeepsColumns();
        } else if (copy && table.usersOwn() && table.published() == null && mode != WriteOptions.Mode.REPLACE) {
            throw LandfallException.usage(
                    "%s exists, and Landfall did not create it. Let the copy replace its rows with %s replace, or go on from them with %s."
                            .formatted(path, WriteOptions.MODE, CursorOptions.START_FROM));
        }
    }

    /**
     * Plans the DDL of an {@link ChangeBatch.Piece#EDIT edit}.
     *
     * @param proposals receives any statements that must wait for the user's approval
     */
    public Edit edit(BatchHeader header, TablePath path, Consumer<List<String>> proposals) {
        Ownership table = Ownership.of(target, path);
        TableRecord.Published last = table.published();
        // A table that this job has yet to fill gets its columns from the copy.
        if (last == null || !last.owner().fingerprint().equals(job(header).fingerprint())) {
            return new Edit(List.of(), List.of(), null, List.of());
        }
        return new DdlPlanner(options, target, table, proposals)
                .apply(header.schema(), requireNonNull(header.captured()));
    }
}
