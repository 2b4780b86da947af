package dev.landfall.reader.table;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.ScanState;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.cursor.CursorPlan;
import dev.landfall.reader.split.Bounds;
import dev.landfall.reader.split.Rows;
import dev.landfall.reader.split.SplitColumn;
import dev.landfall.reader.split.Splitter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * A scan of one table, view or query in PostgreSQL or MySQL. It has the {@link Splitter} plan the splits and a
 * {@link CursorPlan} narrow the rows, and it opens each split through the {@link ReadableTable}, which has what is
 * particular to the database.
 */
public sealed class JdbcScan implements Scan permits JdbcCursorScan {
    private final Database database;
    private final ReadableTable table;
    private final Rows rows;
    private final TableSchema schema;
    private final SharedStreams shares;
    private final CopyOnWriteArrayList<String> notes;

    /** Checks the selection against the table, in the session that described it. */
    public JdbcScan(Session session, ReadableTable table, Selection selection) {
        this.database = session.database();
        this.table = table;
        this.schema = selection.keyed(table.schema());
        this.shares = new SharedStreams(schema.path());
        String where = selection.where();
        this.rows = where == null ? Rows.all(table) : filter(session, table, where);
        this.notes = new CopyOnWriteArrayList<>(table.notes());
    }

    JdbcScan(JdbcScan whole, Rows narrowed) {
        this.database = whole.database;
        this.table = whole.table;
        this.schema = whole.schema;
        this.rows = narrowed;
        this.shares = new SharedStreams(schema.path());
        this.notes = new CopyOnWriteArrayList<>(whole.notes);
    }

    private static Rows filter(Session session, ReadableTable table, String where) {
        // The line break ends a trailing comment.
        Rows filtered = Rows.all(table).where("(" + where + "\n)");
        try {
            // Text that closes the parenthesis around it would escape a split's range, but does not parse in a CASE.
            session.execute(Rows.all(table)
                            .where("case when " + where + "\nthen 1 end = 1")
                            .select("1") + " limit 0");
            session.execute(filtered.select("1") + " limit 0");
        } catch (LandfallException e) {
            throw e.asMistake(
                    "--where is not a condition on %s.".formatted(table.schema().path()));
        }
        return filtered;
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    /** Splitting may add a note. */
    @Override
    public List<String> notes() {
        return List.copyOf(notes);
    }

    @Override
    public Scan since(Cursor cursor) {
        CursorPlan plan = database.call(session -> CursorPlan.of(session, table, rows, cursor));
        return new JdbcCursorScan(database, this, plan, cursor.ordered());
    }

    @Override
    public boolean canResume(boolean apart) {
        return table.whyUnsplit().isEmpty() && (!apart || table.splitsShareSnapshot(true));
    }

    @Override
    public SplitPlan split(SplitHints wanted) {
        Optional<String> unsplit = table.whyUnsplit();
        unsplit.ifPresent(notes::addIfAbsent);
        SplitHints hints = unsplit.isPresent() ? new SplitHints(1, 1, wanted.splitKey(), wanted.apart()) : wanted;
        if (table.isView() && hints.splitKey() != null && !table.splitsShareSnapshot(hints.apart())) {
            // Finding its bounds would run the view several times in vain.
            table.schema().resolve(hints.splitKey(), "--split-key");
            return offer(Splitter.shares(hints, 0), () -> table.stream(rows, schema));
        }
        SplitPlan plan = database.call(session -> Splitter.plan(session, rows, hints));
        List<Bounds> bounds = plan.splits().stream().map(Bounds::of).toList();
        if (bounds.size() == 1 || bounds.get(0) instanceof Bounds.Share || table.splitsShareSnapshot(hints.apart())) {
            return offer(plan, () -> table.stream(rows, schema));
        }
        // Only a range of the primary key is sure to cost no more than its own rows.
        List<Rows> parts = plan.resumable()
                ? bounds.stream().map(range -> Splitter.within(rows, range)).toList()
                : List.of(rows);
        return offer(Splitter.shares(hints, plan.estimatedRows()), () -> table.streamInTurn(rows, parts, schema));
    }

    /** Gives a plan of shares the one stream that they take their rows from. */
    private SplitPlan offer(SplitPlan plan, Supplier<SplitReader> stream) {
        if (Bounds.of(plan.splits().get(0)) instanceof Bounds.Share share) {
            shares.offer(share, stream);
        }
        return plan;
    }

    @Override
    public SplitReader open(Split split) {
        Bounds bounds = Bounds.of(split);
        if (bounds instanceof Bounds.Share) {
            return shares.open(split);
        }
        return bounds instanceof Bounds.Whole
                ? table.stream(rows, schema)
                : table.streamPart(Splitter.within(rows, bounds), schema);
    }

    @Override
    public ScanState exportState() {
        return new ScanState(
                Map.of(
                        "moment",
                        table.moment().stream().toList(),
                        "conditions",
                        rows.conditions(),
                        "order",
                        rows.order().stream().map(SplitColumn::name).toList()),
                List.of());
    }

    @Override
    public Scan importState(ScanState state) {
        state.fact("moment").forEach(table::joinMoment);
        List<SplitColumn> order = state.fact("order").stream()
                .map(name -> table.splitColumn(name).orElseThrow())
                .toList();
        return new JdbcScan(this, new Rows(table, state.fact("conditions"), order));
    }

    @Override
    public RowBatch sample(int limit) {
        try (SplitReader reader = table.peek(rows, schema, limit)) {
            return requireNonNullElse(reader.next(), new RowBatchBuilder(schema).build());
        }
    }
}
