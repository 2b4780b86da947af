package dev.landfall.engine.plan;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.ChosenName;
import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.Purpose;
import dev.landfall.core.ledger.Receipt;
import dev.landfall.core.ledger.RowOrigin;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.target.Target;
import dev.landfall.core.target.TargetTable;
import dev.landfall.core.target.Write;
import dev.landfall.core.target.WritePlan;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.options.CursorOptions;
import dev.landfall.engine.options.MappingOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.options.TransformOptions;
import dev.landfall.engine.options.WriteOptions;
import dev.landfall.engine.source.RecordRules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans how rows that come with no source at hand are written, by the rules of a sync. Thread-safe. */
public final class LandingPlanner {
    /** A table made ready for some rows, all but their receipt. */
    public record Plan(TargetTable table, RowMapping mapping, Write write, Purpose.Sync sync) {
        /** The rows under a heading, in the types that the mapping takes. */
        public Stream<RowBatch> retyped(Heading heading, Stream<RowBatch> rows) {
            if (heading.captured() != null
                    || heading.schema().columns().equals(mapping.source().columns())) {
                return rows;
            }
            List<Integer> key = write.key().stream()
                    .map(mapping.staged().columnNames()::indexOf)
                    .map(mapping.origins()::get)
                    .toList();
            return rows.map(new Retyping(heading.schema(), mapping.source(), key)::apply);
        }

        public Purpose.Sync purpose(Receipt receipt) {
            return new Purpose.Sync(
                    sync.job(), sync.owner(), sync.shared(), sync.replaced(), sync.position(), sync.origin(), receipt);
        }
    }

    /** Where a source's table lands, and the name to keep if Landfall chose it. */
    public record Place(TablePath target, Map<ChosenName, TablePath> chosen) {}

    private final Options options;
    private final Target target;
    private final String stream;
    private final boolean createsTables;
    private final CapturePlanner capture;

    public LandingPlanner(Options options, Target target, String stream, boolean createsTables) {
        this.options = createsTables ? options : options.with(WriteOptions.ON_SCHEMA_CHANGE, List.of("keep"));
        this.target = target;
        this.stream = stream;
        this.createsTables = createsTables;
        this.capture = new CapturePlanner(this.options, target, stream);
    }

    public CapturePlanner capture() {
        return capture;
    }

    public Renaming renaming() {
        return new Renaming(options, target, this);
    }

    public Place place(SourceName source) {
        return place(source, null);
    }

    /** @param vacated a name that is about to be free */
    Place place(SourceName source, @Nullable TablePath vacated) {
        TableNaming naming = new TableNaming(options, source.source(), target.defaultSchema());
        ChosenName wish = naming.wish(source.table());
        if (naming.isFixed()) {
            return new Place(wish.wish(), Map.of());
        }
        Map<ChosenName, TablePath> recorded = new HashMap<>(target.ledger().tableNames());
        recorded.values().remove(vacated);
        Map<ChosenName, TablePath> chosen = TableNaming.choose(List.of(wish), recorded);
        return new Place(chosen.getOrDefault(wish, wish.wish()), chosen);
    }

    public Job job(Heading heading) {
        if (heading.captured() != null) {
            return capture.job(heading);
        }
        Options settings = options.with(
                CursorOptions.OPERATION_COLUMN,
                Stream.ofNullable(heading.operation()).toList());
        if (heading.cursor() != null || heading.effect() == Heading.Effect.SNAPSHOT) {
            // Rows that may come again cannot share their table, as a plain append may.
            settings = settings.with(
                    WriteOptions.MODE,
                    new LandingWrite(options, heading).replacesOwnTable() ? List.of("replace") : List.of());
        }
        Job job = Jobs.ofStream(Jobs.of(heading.source(), heading.origin(), settings), stream);
        if (heading.schema().columns().contains(ControlColumns.SOURCE_FILE)) {
            return Jobs.ofRecords(job);
        }
        // That mark is no choice of the user's: a row has it just when it has a key.
        return ControlColumns.DELETE.name().equals(heading.operation())
                ? job.without(CursorOptions.OPERATION_COLUMN.toString())
                : job;
    }

    /** Whether these rows have no key, and stray into a table that the same source keeps by keyed changes. */
    public boolean lackTheKey(Heading heading, TablePath path) {
        if (heading.effect() != Heading.Effect.ROWS
                || heading.captured() != null
                || options.has(SyncOptions.KEY)
                || !heading.schema().key().isEmpty()) {
            return false;
        }
        TableRecord.Published last = target.ledger().table(path).published();
        return last != null
                && !last.model().usersOwn()
                && last.job().equals(job(heading).fingerprint())
                && Jobs.settings(last.owner()).has(CursorOptions.OPERATION_COLUMN)
                && target.describe(path).isPresent();
    }

    /** The most that a table which is sent whole may lose, if the user has said. */
    public Optional<RowLimit> maxShrink() {
        return options.get(WriteOptions.MAX_SHRINK);
    }

    /** The proposals are told of any statements that the table is held for. */
    public Plan plan(Heading heading, TablePath path, boolean takeOver, Consumer<List<String>> proposals) {
        TableRecord record = target.ledger().table(path);
        Ownership table = Ownership.of(target, path, record);
        if (table.current() == null && !createsTables) {
            throw LandfallException.usage("%s does not exist. Create it, name another with %s, or use ods-model-sync."
                    .formatted(path, SyncOptions.TARGET_TABLE));
        } else if (table.current() == null) {
            target.createSchema(path.schema());
        }
        if (options.has(TransformOptions.TARGET_COLUMNS) && (heading.partial() || heading.captured() != null)) {
            throw LandfallException.usage(
                    "In a change log a column's place can change, so %s cannot match by it. Use %s."
                            .formatted(TransformOptions.TARGET_COLUMNS, MappingOptions.MAP_COLUMN));
        }
        Options rules = rules(heading, takeOver);
        table.checkTold(rules);
        Fitting fitting = new Fitting(rules, target, path, table);
        if (heading.captured() != null) {
            return capture.plan(heading, fitting, proposals);
        }
        Job job = job(heading);
        Job owner = table.admit(job, rules);
        TableRecord.Published earlier = record.published();
        if (table.current() == null
                && earlier != null
                && earlier.job().equals(job.fingerprint())
                && heading.effect() != Heading.Effect.SNAPSHOT
                && !takeOver) {
            throw LandfallException.usage(
                    "%s is gone, and would come back with only the rows that change from now on. Have the source send them all again with %s, and start the sink with %s."
                            .formatted(path, CursorOptions.START_FROM, SyncOptions.TAKE_OVER));
        }
        TableSchema sent = RecordRules.keyed(heading.schema(), options);
        TableModel asSent = fitting.wanted(sent, job);
        TableSchema source = new InferredTypes(rules, target, table, asSent).retype(sent);
        TableModel wanted = source.equals(sent) ? asSent : fitting.wanted(source, job);
        ModelFit fit = fitting.fit(wanted, proposals);
        Write write = new LandingWrite(options, heading).choose(wanted, table, fit);
        Fitting.Ready ready = fitting.ready(source, fit, WritePlan.of(write), heading.superseded());
        // The source keeps the real position. Having one says that a replayed row may come again.
        String position = heading.effect() == Heading.Effect.WINDOW
                ? new Position("", Position.columns(fit.model(), List.of()), false).stored()
                : null;
        RowOrigin origin = new RowOrigin(job, source, fit.model(), write.key());
        return new Plan(
                ready.table(),
                ready.mapping(),
                write,
                new Purpose.Sync(job, owner, table.isSharedBy(job, rules), WriteChoice.slice(write), position, origin));
    }

    /** The options, with what the heading says. */
    private Options rules(Heading heading, boolean takeOver) {
        Options rules = options.with(SyncOptions.TAKE_OVER, List.of(Boolean.toString(takeOver)))
                .with(CursorOptions.CURSOR, Stream.ofNullable(heading.cursor()).toList())
                .with(
                        CursorOptions.OPERATION_COLUMN,
                        Stream.ofNullable(heading.operation()).toList());
        // The columns that partial rows lack are not gone.
        return heading.partial() && rules.is(WriteOptions.ON_SCHEMA_CHANGE, WriteOptions.OnSchemaChange.FAIL)
                ? rules.with(WriteOptions.ON_SCHEMA_CHANGE, List.of("keep"))
                : rules;
    }
}
