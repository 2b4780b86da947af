package dev.landfall.transform;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.ScanState;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.connector.source.TargetType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Wraps a source's {@link Scan} so that its rows come out transformed. Each split gets its own {@link Transformer}. */
public final class TransformedScan implements Scan {
    private static final String HIDDEN = "hidden ";

    private final Scan read;
    private final Transforms transforms;
    private final TransformContext context;
    private final Transformer model;
    private final Map<Integer, Split> hidden = new ConcurrentHashMap<>();

    private TransformedScan(Scan read, Transforms transforms, TransformContext context) {
        this.read = read;
        this.transforms = transforms;
        this.context = context;
        this.model = transformer();
    }

    /** The read itself, if no row would change. */
    static Scan of(Scan read, Transforms transforms, TransformContext context) {
        TransformedScan transformed = new TransformedScan(read, transforms, context);
        return transformed.model.isIdle() ? read : transformed;
    }

    /** Likewise for records whose columns have been inferred. */
    static Scan ofRecords(Scan records, Transforms transforms, TransformContext context) {
        TransformedScan transformed = new TransformedScan(records, transforms, context);
        transformed.model.checkKeepsKey();
        return transformed.model.isIdle() ? records : transformed;
    }

    /**
     * The same read, for a table whose rows are updated by key: each row that is filtered comes as a delete, and the
     * schema then ends in {@link ControlColumns#DELETE}.
     */
    public static Scan retracting(Scan read) {
        // Under a key that the user names, a filtered row may share it with one that is kept.
        return read instanceof TransformedScan given && !given.transforms.namesKey()
                ? new TransformedScan(
                        given.read,
                        given.transforms,
                        new TransformContext(TransformContext.Columns.ALL, given.context.operation(), true, List.of()))
                : read;
    }

    /** For one thread, to go with {@link #openUntransformed}. */
    public Transformer transformer() {
        return transforms.bind(read.schema(), context);
    }

    @Override
    public TableSchema schema() {
        return model.schema();
    }

    @Override
    public List<String> notes() {
        return model.losesKey()
                ? Stream.concat(
                                read.notes().stream(),
                                Stream.of(Keys.lost(read.schema()) + " So the rows have no key, unless "
                                        + SyncOptions.KEY + " names one."))
                        .toList()
                : read.notes();
    }

    @Override
    public Scan since(Cursor cursor) {
        if (read.schema().column(cursor.column()).isEmpty()) {
            throw LandfallException.usage("%s must be a column of %s itself."
                    .formatted(CursorOptions.CURSOR, read.schema().path()));
        }
        return new TransformedScan(read.since(cursor), transforms, context);
    }

    @Override
    public boolean canResume(boolean apart) {
        return read.canResume(apart);
    }

    /** Bounds are values of the key, and are stored and shown. Those of a concealed key stay in memory. */
    @Override
    public SplitPlan split(SplitHints hints) {
        SplitPlan plan = read.split(hints);
        // Under another key, or none, the table's own is not known here; nor is what an expression is made of.
        boolean secret = read.schema().columnNames().stream()
                .filter(model::conceals)
                .anyMatch(column -> transforms.namesKey()
                        || read.schema().key().isEmpty()
                        || column.startsWith(SelectItem.COMPUTED)
                        || read.schema().key().contains(column)
                        || column.equalsIgnoreCase(hints.splitKey()));
        if (!secret || context.columns() == TransformContext.Columns.OF_RECORDS) {
            return plan;
        }
        int first = hidden.size();
        plan.splits().forEach(split -> hidden.put(first + split.number(), split));
        return new SplitPlan(
                plan.splits().stream()
                        .map(split ->
                                new Split(split.number(), HIDDEN + (first + split.number()), "part " + split.number()))
                        .toList(),
                false,
                plan.estimatedRows());
    }

    public SplitReader openUntransformed(Split split) {
        return read.open(
                hidden.isEmpty() || !split.bounds().startsWith(HIDDEN)
                        ? split
                        : requireNonNull(
                                hidden.get(Integer.valueOf(split.bounds().substring(HIDDEN.length())))));
    }

    @Override
    public SplitReader open(Split split) {
        Transformer transformer = transformer();
        SplitReader reader = openUntransformed(split);
        return new SplitReader() {
            @Override
            public @Nullable RowBatch next() {
                RowBatch batch = reader.next();
                return batch == null ? null : transformer.apply(batch);
            }

            @Override
            public void close() {
                reader.close();
            }
        };
    }

    @Override
    public ScanState exportState() {
        Map<String, List<String>> bounds = new HashMap<>();
        hidden.forEach((place, split) ->
                bounds.put(place.toString(), List.of(String.valueOf(split.number()), split.bounds())));
        return new ScanState(bounds, List.of(read.exportState()));
    }

    @Override
    public Scan importState(ScanState state) {
        TransformedScan taken =
                new TransformedScan(read.importState(state.parts().get(0)), transforms, context);
        state.facts()
                .forEach((place, split) -> taken.hidden.put(
                        Integer.valueOf(place), new Split(Integer.parseInt(split.get(0)), split.get(1), "")));
        return taken;
    }

    @Override
    public RowBatch sample(int rows) {
        return transformer().apply(read.sample(rows));
    }

    @Override
    public String position() {
        return read.position();
    }

    /** The places of the source's scan say nothing of a cursor that a step has changed or left out. */
    @Override
    public CursorRange range() {
        CursorRange range = read.range();
        return range.column() != null && model.keeps(range.column()) ? range : range.unordered();
    }

    @Override
    public long purge() {
        return read.purge();
    }

    @Override
    public Scope scope() {
        return read.scope();
    }

    @Override
    public List<String> superseded() {
        return read.superseded();
    }

    /** A step that works on a column must go on getting its type, unless that would change what the table has inferred. */
    @Override
    public Scan withTargetTypes(Map<String, TargetType> types) {
        Map<String, TargetType> own = new HashMap<>();
        types.forEach((column, type) -> (type.declared() || type.type().kind().isText()
                        ? model.untouched(column)
                        : model.carried(column))
                .ifPresent(name -> own.put(name, type)));
        return own.isEmpty() ? this : ofRecords(read.withTargetTypes(own), transforms, context);
    }
}
