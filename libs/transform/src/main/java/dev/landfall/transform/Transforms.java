package dev.landfall.transform;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A job's {@code --select} and {@code --transform}, parsed once. This is the package's entry point: {@link #read} gives
 * a transformed scan of a database's table, {@link #apply} wraps a scan of records, and {@link #bind} gives a
 * {@link Transformer} for the batches of a change source. Thread-safe.
 */
public final class Transforms {
    private final Options options;
    private final List<SelectItem> selected;
    private final List<Step> steps;
    private final UnmatchedSteps unmatchedSteps;

    /** Checks the options, and reads the keys that they refer to. */
    public Transforms(Options options) {
        this.options = options;
        this.selected = SelectItem.all(options.all(TransformOptions.SELECT));
        this.steps = options.all(TransformOptions.TRANSFORM).stream()
                .map(Steps::parse)
                .toList();
        this.unmatchedSteps = new UnmatchedSteps(steps);
    }

    /** The same steps, after a selection of these columns. */
    private Transforms(Transforms whole, List<String> columns) {
        this.options = whole.options;
        this.selected = SelectItem.all(columns.stream()
                .map(name -> '"' + name.replace("\"", "\"\"") + '"')
                .toList());
        this.steps = whole.steps;
        this.unmatchedSteps = whole.unmatchedSteps;
    }

    /** Fails if the options could not be used on any table. */
    public static void check(Options options) {
        new Transforms(options).isNone();
    }

    public boolean isNone() {
        return selected.isEmpty() && steps.isEmpty();
    }

    /** Whether any step hides values. */
    public boolean conceals() {
        return steps.stream().anyMatch(Step::conceals);
    }

    /** Whether a step may hide a column of this table's key. */
    public boolean concealsKey(TableSchema table) {
        Transformer transformer =
                bind(table, new TransformContext(TransformContext.Columns.ALL, null, false, List.of()));
        return table.key().stream().anyMatch(transformer::conceals);
    }

    /** Tells the source's columns that a step, such as a mask, makes text of even where they are numbers. */
    public Predicate<String> makesTextOf(TablePath table) {
        List<ColumnName> columns = stepsFor(table)
                .flatMap(step -> step instanceof Step.Change change && makesText(change, table)
                        ? Stream.of(change.column())
                        : Stream.empty())
                .toList();
        // Places are known only once all the columns are, so a place may stand for any.
        return name -> columns.stream()
                .anyMatch(column -> column.place() > 0
                        || column.matches(name)
                        || selected.stream()
                                .anyMatch(entry -> entry.alias() != null
                                        && column.matches(entry.alias())
                                        && (entry.column().place() > 0
                                                || entry.column().matches(name))));
    }

    private boolean makesText(Step.Change step, TablePath table) {
        Column number = Column.of(step.column().name(), DataType.of(TypeKind.INT64));
        try {
            Step.Typed made = step.change().change(new Field(table, number, MappingOptions.formats(options)));
            return made != null && made.type().kind().isText();
        } catch (LandfallException | IllegalArgumentException notForNumbers) {
            return false;
        }
    }

    boolean namesKey() {
        return options.has(SyncOptions.KEY);
    }

    /** What the tables bound so far have left unmatched. */
    public UnmatchedSteps unmatchedSteps() {
        return unmatchedSteps;
    }

    private Stream<Step> stepsFor(TablePath table) {
        return steps.stream().filter(step -> step.isFor(table));
    }

    /** The steps that may apply to a table, as they were typed. */
    public List<String> typedFor(TablePath table) {
        return stepsFor(table).map(step -> step.text().toString()).toList();
    }

    /** Tells the keys that a table is hashed with from others, and holds no secret; empty if there are none. */
    public String keyCheck(TablePath table) {
        return stepsFor(table)
                .flatMap(step -> step instanceof Step.Change change ? Stream.ofNullable(change.key()) : Stream.empty())
                .map(HashKey::check)
                .collect(joining(" "));
    }

    /**
     * Returns the text that a stream's source adds to a table's origin, so that the sink treats rows with other
     * transforms as another job's.
     */
    public String origin(TablePath table) {
        return Stream.of(
                        options.typed(TransformOptions.SELECT).stream()
                                .map(entry -> " " + TransformOptions.SELECT + " " + entry.strip()),
                        typedFor(table).stream().map(step -> " " + TransformOptions.TRANSFORM + " " + step),
                        Stream.of(keyCheck(table))
                                .filter(check -> !check.isEmpty())
                                .map(check -> " key " + check))
                .flatMap(parts -> parts)
                .collect(joining());
    }

    /** Reads a table as the options select and transform it. */
    public Scan read(Source source, SourceTable table) {
        boolean star =
                selected.isEmpty() && !options.all(TransformOptions.SELECT).isEmpty();
        Optional<List<String>> visible = star ? source.visibleColumns(table) : Optional.empty();
        if (visible.isPresent()) {
            return new Transforms(this, visible.get()).read(source, table);
        }
        List<String> key = options.all(SyncOptions.KEY);
        Selection rows = new Selection(options.get(SyncOptions.WHERE).orElse(null), key)
                .allowingRowSecurity(options.isOn(SyncOptions.ALLOW_ROW_SECURITY));
        if (selected.isEmpty() && stepsFor(table.path()).findAny().isEmpty()) {
            unmatchedSteps.see(table.path(), List.of());
            return source.scan(table, rows);
        }
        boolean keyIsNew = key.stream().anyMatch(name -> introduces(table.path(), name));
        Scan read = source.scan(table, rows.withKey(keyIsNew ? List.of() : key).of(needed(), List.of()));
        TableSchema own = read.schema();
        List<String> expressions = selected.stream()
                .filter(entry -> entry.needsSql(own))
                .map(SelectItem::sql)
                .toList();
        if (!expressions.isEmpty()) {
            try {
                read = source.scan(table, rows.withKey(own.key()).of(needed(), expressions));
            } catch (LandfallException e) {
                throw new LandfallException(
                        e.kind(),
                        e.getMessage().replace(SourceOptions.QUERY.toString(), TransformOptions.SELECT.toString()),
                        e);
            }
        }
        String operation = options.get(CursorOptions.OPERATION_COLUMN)
                .map(typed -> own.resolve(typed, CursorOptions.OPERATION_COLUMN.toString())
                        .name())
                .orElse(null);
        Scan transformed = TransformedScan.of(
                read,
                this,
                new TransformContext(TransformContext.Columns.ALL, operation, operation != null, List.of()));
        if (keyIsNew) {
            key.forEach(name -> transformed.schema().resolve(name, SyncOptions.KEY.toString()));
        }
        return transformed;
    }

    /** The names that may be those of columns to read; empty for all, as places need. */
    private List<String> needed() {
        if (selected.isEmpty()
                || selected.stream().anyMatch(entry -> entry.column().place() > 0)) {
            return List.of();
        }
        return Stream.concat(
                        selected.stream().map(entry -> entry.column().name()),
                        Stream.of(
                                        SyncOptions.KEY,
                                        SyncOptions.SPLIT_KEY,
                                        CursorOptions.CURSOR,
                                        CursorOptions.OPERATION_COLUMN)
                                .flatMap(option -> options.all(option).stream()))
                .toList();
    }

    private boolean introduces(TablePath table, String column) {
        return selected.stream()
                        .anyMatch(entry ->
                                column.equalsIgnoreCase(requireNonNullElse(entry.alias(), entry.standInName())))
                || stepsFor(table)
                        .anyMatch(step -> step instanceof Step.Compute compute
                                && compute.name().equalsIgnoreCase(column));
    }

    /** Transforms a scan of records, whose source can select neither rows nor columns. */
    public Scan apply(Scan increment) {
        return isNone()
                ? increment
                : TransformedScan.ofRecords(
                        increment,
                        this,
                        new TransformContext(TransformContext.Columns.OF_RECORDS, null, false, List.of()));
    }

    /** A transformer for rows of this model. */
    public Transformer bind(TableSchema source, TransformContext context) {
        Pipeline pipeline = new Pipeline(source, context.columns(), MappingOptions.formats(options));
        if (!selected.isEmpty()) {
            pipeline.select(selected);
        }
        List<Step> own = stepsFor(source.path()).toList();
        try {
            own.forEach(pipeline::add);
        } finally {
            unmatchedSteps.see(
                    source.path(), pipeline.outputs().stream().map(Slot::name).toList());
        }
        new MissedMasks(source, pipeline, steps).check(context.columns());
        Keys.checkUntouched(pipeline, source, options, CursorOptions.CURSOR);
        Keys.checkUntouched(pipeline, source, options, CursorOptions.OPERATION_COLUMN);
        // A database's rows are always taken apart, so one with no concealed column has nothing to withhold.
        boolean secretive = own.stream().anyMatch(Step::conceals)
                && (context.columns() != TransformContext.Columns.ALL
                        || source.columns().stream().anyMatch(ControlColumns::isOrigin)
                        || pipeline.conceals());
        Transformer transformer = new Transformer(
                source,
                pipeline,
                Keys.of(pipeline, source, options.all(SyncOptions.KEY)),
                context,
                secretive,
                new WithheldRecords(options.isOn(SyncOptions.DRY_RUN)),
                new MisspeltSteps(source, pipeline, steps));
        Step.byName(own)
                .filter(step -> step.conceals() && step.column().isPattern())
                .forEach(step -> NestedFields.checkNoneMatches(
                        TransformOptions.TRANSFORM + " " + step.text(),
                        step.column()::matches,
                        transformer.schema(),
                        ExcludedColumns.of(options)));
        return transformer;
    }
}
