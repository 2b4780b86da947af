package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.convert.ColumnFormats;
import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.ChosenName;
import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.Purpose;
import dev.landfall.core.ledger.Receipt;
import dev.landfall.core.ledger.RowOrigin;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.SchemaChange;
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
    private final ColumnFormats formats;
    private final CapturePlanner capture;

    public LandingPlanner(Options options, Target target, String stream, boolean createsTables) {
        this.options = createsTables ? options : options.with(WriteOptions.ON_SCHEMA_CHANGE, List.of("keep"));
        this.target = target;
        this.stream = stream;
        this.createsTables = createsTables;
        this.formats = MappingOptions.formats(options);
        this.capture = new CapturePlanner(this.options, target, stream, formats);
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
            settings = settings.with(WriteOptions.MODE, replacesOwnTable(heading) ? List.of("replace") : List.of());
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
        Ownership table = Ownership.of(target.describe(path).orElse(null), record);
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
        Options rules = options.with(SyncOptions.TAKE_OVER, List.of(Boolean.toString(takeOver)))
                .with(CursorOptions.CURSOR, Stream.ofNullable(heading.cursor()).toList())
                .with(
                        CursorOptions.OPERATION_COLUMN,
                        Stream.ofNullable(heading.operation()).toList());
        if (heading.partial()
                && rules.get(WriteOptions.ON_SCHEMA_CHANGE).equals(Optional.of(WriteOptions.OnSchemaChange.FAIL))) {
            // The columns that these rows lack are not gone.
            rules = rules.with(WriteOptions.ON_SCHEMA_CHANGE, List.of("keep"));
        }
        table.checkTold(rules);
        if (heading.captured() != null) {
            return capture.plan(heading, path, table, rules, proposals);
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
        TableSchema source = RecordRules.keyed(heading.schema(), options);
        TableModel wanted = new ModelMapping(rules, source)
                .map(target, path, table.recordedNames(job), table.usersOwn() ? table.current() : null);
        ModelFit fit = ModelFit.of(rules, target, wanted, table, proposals);
        WriteChoice choice = new WriteChoice(write(heading, wanted, table, fit), null, List.of());
        if (fit.has(SchemaChange.ChangeKey.class) && !choice.write().equals(Write.Replace.ALL)) {
            checkSameKeyOption(path, table);
            throw LandfallException.failed(
                    "The key of %s has changed at the source. Name the old key with %s, or rename the table so that it is made anew."
                            .formatted(path, SyncOptions.KEY));
        }
        if (fit.respells(choice.write().key(), table)) {
            throw LandfallException.failed(
                    "The key of %s has become text at the source, so the rows that it has may not match the new ones. Keep the old type with %s keep, or rename the table so that it is made anew."
                            .formatted(path, WriteOptions.ON_SCHEMA_CHANGE));
        }
        TargetTable loaded = target.table(fit.model(), table.current(), fit.changes(), WritePlan.of(choice.write()));
        List<String> superseded = Supersession.of(heading.superseded(), table, loaded, choice.write());
        if (!superseded.isEmpty()) {
            loaded = target.table(
                    fit.model(),
                    table.current(),
                    fit.changes(),
                    WritePlan.of(choice.write()).superseding(superseded));
        }
        RowMapping mapping = RowMapping.of(rules, formats, source, fit.model(), table.current(), loaded.staged());
        mapping.checkFills(choice.write().key());
        boolean shared = Jobs.shares(job) && table.published() != null && !takeOver;
        // The source keeps the real position. Having one says that a replayed row may come again.
        String position = heading.effect() == Heading.Effect.WINDOW
                ? new Position("", Position.columns(fit.model(), List.of())).stored()
                : null;
        RowOrigin origin =
                new RowOrigin(job, source, fit.model(), choice.write().key());
        return new Plan(
                loaded,
                mapping,
                choice.write(),
                new Purpose.Sync(job, owner, shared, choice.replaced(), position, origin));
    }

    /** A key that the options have changed is a slip in the command, not news from the source. */
    private void checkSameKeyOption(TablePath path, Ownership table) {
        TableRecord.Published last = table.published();
        List<String> typed = options.all(SyncOptions.KEY);
        List<String> before = last == null ? typed : Jobs.settings(last.owner()).all(SyncOptions.KEY);
        if (!before.equals(typed)) {
            throw LandfallException.usage(
                    "%s has been loaded %s, and its rows cannot be matched anew. Keep to that, or load into another table with %s."
                            .formatted(
                                    path,
                                    before.isEmpty()
                                            ? "without " + SyncOptions.KEY
                                            : "with " + SyncOptions.KEY + " " + String.join(",", before),
                                    SyncOptions.TARGET_TABLE));
        }
    }

    /** An upsert is written as changes, of which the last to a key holds. */
    private Write write(Heading heading, TableModel wanted, Ownership table, ModelFit fit) {
        WriteOptions.Mode mode = options.get(WriteOptions.MODE).orElse(null);
        List<String> key = WriteChoice.key(options, wanted, table);
        boolean snapshot = heading.effect() == Heading.Effect.SNAPSHOT;
        if (snapshot && mode == WriteOptions.Mode.REPLACE) {
            return Write.Replace.ALL;
        }
        if (replacesOwnTable(heading) && !table.usersOwn()) {
            TableRecord.Published last = table.published();
            if (last != null && keepsLostRows(last.owner())) {
                throw LandfallException.usage(
                        "%s now comes whole, but its table has been added to and may hold rows that the source has lost. Give the sink %s replace to drop those, or upsert to keep them."
                                .formatted(heading.source(), WriteOptions.MODE));
            }
            return Write.Replace.ALL;
        }
        if (heading.effect() == Heading.Effect.WINDOW) {
            return new Write.Append(
                    WriteChoice.landed(requireNonNull(heading.cursor()), wanted), fit.staleColumns(table, null));
        }
        boolean eachIsNew = !snapshot && heading.cursor() == null && heading.operation() == null;
        if (eachIsNew && (mode == WriteOptions.Mode.APPEND || (mode == null && key.isEmpty()))) {
            return new Write.Append(null);
        }
        if (key.isEmpty()) {
            throw LandfallException.usage("%s has no key to match rows by. Name one with %s%s."
                    .formatted(
                            heading.source(),
                            SyncOptions.KEY,
                            snapshot ? ", or let each reading replace the table with --mode replace" : ""));
        }
        if (mode == WriteOptions.Mode.APPEND && table.usersOwn()) {
            throw LandfallException.usage(
                    "The rows of %s can update or delete those that the table has, which an append does not do. Say %s upsert."
                            .formatted(heading.source(), WriteOptions.MODE));
        }
        return new Write.Changes(key, heading.partial());
    }

    /** Whether these rows take the place of those in a table that Landfall made. */
    private boolean replacesOwnTable(Heading heading) {
        boolean keyed = options.has(SyncOptions.KEY) || !heading.schema().key().isEmpty();
        return heading.effect() == Heading.Effect.SNAPSHOT
                && !(keyed && options.get(WriteOptions.MODE).equals(Optional.of(WriteOptions.Mode.UPSERT)));
    }

    private static boolean keepsLostRows(Job owner) {
        return Jobs.isStream(owner)
                ? !Jobs.settings(owner).get(WriteOptions.MODE).equals(Optional.of(WriteOptions.Mode.REPLACE))
                : Jobs.accumulates(owner);
    }
}
