package dev.landfall.engine.plan;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.Write;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.source.RecordRules;
import dev.landfall.engine.target.ManagedLoad;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.ChosenName;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Offsets;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.RowOrigin;
import dev.landfall.ledger.TableRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans how a stream's sink writes a batch. It applies the same rules as a sync, but has only the batch's header to go
 * by, not the source. The sink calls {@link #place} to name the target table, and {@link #plan} for each load.
 * Thread-safe.
 */
public final class SinkPlanner {
    /** A table that is ready for some rows. Only their offsets are still missing, which {@link #purpose} adds. */
    public record Plan(ManagedLoad table, RowMapping mapping, Write write, Purpose.Sync sync) {
        /** Converts rows with this header to the types that the mapping takes. */
        public Stream<RowBatch> retyped(BatchHeader header, Stream<RowBatch> rows) {
            if (header.captured() != null
                    || header.schema().columns().equals(mapping.source().columns())) {
                return rows;
            }
            List<Integer> key = write.key().stream()
                    .map(mapping.staged().columnNames()::indexOf)
                    .map(mapping.origins()::get)
                    .toList();
            return rows.map(new InferredTypeConverter(header.schema(), mapping.source(), key)::apply);
        }

        public Purpose.Sync purpose(Offsets offsets) {
            return new Purpose.Sync(
                    sync.job(), sync.owner(), sync.shared(), sync.replaced(), sync.position(), sync.origin(), offsets);
        }
    }

    /** The target of a source's table, and the name to record if Landfall chose it. */
    public record Place(TablePath target, Map<ChosenName, TablePath> chosen) {}

    private final Options options;
    private final ManagedTarget target;
    private final String stream;
    private final boolean createsTables;
    private final CapturePlanner capture;

    public SinkPlanner(Options options, ManagedTarget target, String stream, boolean createsTables) {
        this.options = createsTables ? options : options.with(WriteOptions.ON_SCHEMA_CHANGE, List.of("keep"));
        this.target = target;
        this.stream = stream;
        this.createsTables = createsTables;
        this.capture = new CapturePlanner(this.options, target, stream);
    }

    public CapturePlanner capture() {
        return capture;
    }

    public RenamePlanner renaming() {
        return new RenamePlanner(options, target, this);
    }

    public Place place(SourceName source) {
        return place(source, null);
    }

    /** @param vacated a name that is about to be free */
    Place place(SourceName source, @Nullable TablePath vacated) {
        TableNaming naming = new TableNaming(options, source.source(), target.defaultSchema());
        if (target.capabilities().has(TargetCapabilities.Feature.NAMES_TABLES)) {
            return placeInTarget(naming, source, vacated);
        }
        ChosenName wish = naming.wish(source.table());
        if (naming.isFixed()) {
            return new Place(wish.wish(), Map.of());
        }
        Map<ChosenName, TablePath> recorded = new HashMap<>(target.ledger().tableNames());
        recorded.values().remove(vacated);
        Map<ChosenName, TablePath> chosen = TableNaming.choose(List.of(wish), recorded);
        return new Place(chosen.getOrDefault(wish, wish.wish()), chosen);
    }

    /**
     * Has the target name a table. The ledger records the name only once a rename is involved: the renamed table keeps
     * its place, and a new table under the old name then needs another.
     */
    private Place placeInTarget(TableNaming naming, SourceName source, @Nullable TablePath vacated) {
        TablePath table = source.table();
        TablePath wish = naming.askTarget(target, List.of(table), true).get(0);
        ChosenName name = new ChosenName(naming.nameOf(table), wish);
        Map<ChosenName, TablePath> recorded = new HashMap<>(target.ledger().tableNames());
        recorded.values().remove(vacated);
        TablePath path = recorded.getOrDefault(name, wish);
        for (int number = 2;
                !recorded.containsKey(name) && recorded.containsValue(path) && number < recorded.size() + 2;
                number++) {
            path = naming.askTarget(target, List.of(new TablePath(table.schema(), table.name() + "_" + number)), true)
                    .get(0);
        }
        return new Place(path, vacated == null && path.equals(wish) ? Map.of() : Map.of(name, path));
    }

    /** Whether the target can apply no changes, so that rows which do not replace a table are appended to it. */
    public boolean appendsOnly() {
        return !target.can(TargetCapabilities.WriteMode.CHANGES);
    }

    /** Whether the engine must filter out those of these rows that have landed before. */
    public boolean filtersOverlap(BatchHeader header) {
        return switch (header.effect()) {
            case WINDOW -> !target.can(TargetCapabilities.WriteMode.APPEND_NEW);
            case ROWS -> appendsOnly() && (header.cursor() != null || header.range() != null);
            case SNAPSHOT -> false;
        };
    }

    /**
     * The header by which messages are planned and loaded. Where the target can only append, it is that of rows which
     * update and delete nothing: changes become a {@linkplain ChangeLogRows log}, and a change table's rows stay as they are.
     */
    public BatchHeader loadHeader(BatchHeader header) {
        CaptureEvent captured = header.captured();
        if (!appendsOnly() || (captured != null && captured.isEdit())) {
            return header.withRange(null);
        }
        TableSchema schema = header.schema();
        BatchHeader.Effect effect = header.effect();
        if (ChangeLogRows.areChanges(header)) {
            schema = ChangeLogRows.schema(schema);
            effect = captured != null && captured.step() == CaptureEvent.Step.TRUNCATE
                    ? BatchHeader.Effect.ROWS
                    : effect;
        } else if (ControlColumns.DELETE.name().equals(header.operation())) {
            schema = schema.withColumns(schema.columns().stream()
                    .filter(column -> !column.equals(ControlColumns.DELETE))
                    .toList());
        } else if (header.operation() != null) {
            schema = schema.withKey(List.of());
        }
        return new BatchHeader(
                header.source(),
                header.origin(),
                schema,
                effect,
                header.cursor(),
                null,
                header.partial(),
                captured == null ? null : CaptureEvent.of(CaptureEvent.Step.HISTORY),
                header.superseded(),
                null);
    }

    public Job job(BatchHeader header) {
        if (header.captured() != null) {
            return capture.job(header);
        }
        Options settings = options.with(
                CursorOptions.OPERATION_COLUMN,
                Stream.ofNullable(header.operation()).toList());
        if (header.cursor() != null || header.effect() == BatchHeader.Effect.SNAPSHOT) {
            // Rows that may come again cannot share their table, as a plain append may.
            settings = settings.with(
                    WriteOptions.MODE,
                    new SinkWrite(options, header).replacesOwnTable() ? List.of("replace") : List.of());
        }
        Job job = Jobs.ofStream(Jobs.of(header.source(), header.origin(), settings), stream);
        if (header.schema().columns().contains(ControlColumns.SOURCE_FILE)) {
            return Jobs.ofRecords(job);
        }
        // That mark is no choice of the user's: a row has it just when it has a key.
        return ControlColumns.DELETE.name().equals(header.operation())
                ? job.without(CursorOptions.OPERATION_COLUMN.toString())
                : job;
    }

    /** Whether these rows have no key, and stray into a table that the same source keeps by keyed changes. */
    public boolean lackTheKey(BatchHeader header, TablePath path) {
        if (header.effect() != BatchHeader.Effect.ROWS
                || header.captured() != null
                || options.has(SyncOptions.KEY)
                || !header.schema().key().isEmpty()) {
            return false;
        }
        TableRecord.Published last = target.ledger().table(path).published();
        return last != null
                && !last.model().usersOwn()
                && last.job().equals(job(header).fingerprint())
                && Jobs.settings(last.owner()).has(CursorOptions.OPERATION_COLUMN)
                && target.describe(path).isPresent();
    }

    /** The most that a table which is sent whole may lose, if the user has said. */
    public Optional<RowLimit> maxShrink() {
        return options.get(LoadOptions.MAX_SHRINK);
    }

    /**
     * Plans one load of a table.
     *
     * @param proposals receives any statements that must wait for the user's approval
     */
    public Plan plan(BatchHeader header, TablePath path, boolean takeOver, Consumer<List<String>> proposals) {
        TableRecord record = target.ledger().table(path);
        Ownership table = Ownership.of(target, path, record);
        if (table.current() == null && !createsTables) {
            throw LandfallException.usage("%s does not exist. Create it, name another with %s, or use ods-model-sync."
                    .formatted(path, SyncOptions.TARGET_TABLE));
        } else if (table.current() == null) {
            target.createSchema(path.schema());
        }
        if (options.has(LoadOptions.TARGET_COLUMNS) && (header.partial() || header.captured() != null)) {
            throw LandfallException.usage(
                    "In a change log a column's place can change, so %s cannot match by it. Use %s."
                            .formatted(LoadOptions.TARGET_COLUMNS, MappingOptions.MAP_COLUMN));
        }
        Options rules = rules(header, takeOver);
        table.checkTold(rules, target);
        TableMapper tableMapper = new TableMapper(rules, target, path, table);
        if (header.captured() != null) {
            return capture.plan(header, tableMapper, proposals);
        }
        Job job = job(header);
        Job owner = table.admit(job, rules);
        TableRecord.Published earlier = record.published();
        if (table.current() == null
                && earlier != null
                && earlier.job().equals(job.fingerprint())
                && header.effect() != BatchHeader.Effect.SNAPSHOT
                && !takeOver) {
            throw LandfallException.usage(
                    "%s is gone, and would come back with only the rows that change from now on. Have the source send them all again with %s, and start the sink with %s."
                            .formatted(path, CursorOptions.START_FROM, SyncOptions.TAKE_OVER));
        }
        TableSchema sent = RecordRules.keyed(header.schema(), options);
        TableModel asSent = tableMapper.wanted(sent, job);
        TableSchema source = new InferredTypes(rules, target, table, asSent).retype(sent);
        TableModel wanted = source.equals(sent) ? asSent : tableMapper.wanted(source, job);
        ModelFit fit = tableMapper.fit(wanted, proposals);
        Write write = new SinkWrite(options, header).choose(target, wanted, table, fit);
        TableMapper.Ready ready = tableMapper.ready(source, fit, WritePlan.of(write), header.superseded());
        // The source keeps the real position. Having one says that a replayed row may come again.
        String position = header.effect() == BatchHeader.Effect.WINDOW
                ? new Position("", Position.columns(fit.model(), List.of()), false).stored()
                : null;
        RowOrigin origin = new RowOrigin(job, source, fit.model(), write.key());
        return new Plan(
                ready.table(),
                ready.mapping(),
                write,
                new Purpose.Sync(job, owner, table.isSharedBy(job, rules), WriteChoice.slice(write), position, origin));
    }

    /** Returns the options, with the cursor and the operation column that the header names. */
    private Options rules(BatchHeader header, boolean takeOver) {
        Options rules = options.with(SyncOptions.TAKE_OVER, List.of(Boolean.toString(takeOver)))
                .with(CursorOptions.CURSOR, Stream.ofNullable(header.cursor()).toList())
                .with(
                        CursorOptions.OPERATION_COLUMN,
                        Stream.ofNullable(header.operation()).toList());
        // The columns that partial rows lack are not gone.
        return header.partial() && rules.is(WriteOptions.ON_SCHEMA_CHANGE, WriteOptions.OnSchemaChange.FAIL)
                ? rules.with(WriteOptions.ON_SCHEMA_CHANGE, List.of("keep"))
                : rules;
    }
}
