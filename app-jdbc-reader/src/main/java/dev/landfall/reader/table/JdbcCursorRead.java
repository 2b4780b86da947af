package dev.landfall.reader.table;

import dev.landfall.core.row.RowBatch;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.source.Cursor;
import dev.landfall.core.source.CursorRead;
import dev.landfall.core.source.Handover;
import dev.landfall.core.source.Split;
import dev.landfall.core.source.SplitHints;
import dev.landfall.core.source.SplitPlan;
import dev.landfall.core.source.SplitReader;
import dev.landfall.core.source.TableRead;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.reader.cursor.CursorPlan;
import dev.landfall.reader.split.Splitter;
import java.util.List;
import java.util.stream.Stream;

/** A read of the rows that a cursor's plan names. */
final class JdbcCursorRead implements CursorRead {
    private final Database database;
    private final TableRead narrowed;
    private final CursorPlan plan;
    private final boolean ordered;

    JdbcCursorRead(Database database, TableRead narrowed, CursorPlan plan, boolean ordered) {
        this.database = database;
        this.narrowed = narrowed;
        this.plan = plan;
        this.ordered = ordered;
    }

    @Override
    public String position() {
        return plan.position();
    }

    @Override
    public long purge() {
        return plan.purge().run(database);
    }

    @Override
    public TableSchema schema() {
        return narrowed.schema();
    }

    @Override
    public List<String> notes() {
        return Stream.concat(narrowed.notes().stream(), plan.notes().stream()).toList();
    }

    @Override
    public CursorRead since(Cursor cursor) {
        return narrowed.since(cursor);
    }

    @Override
    public SplitPlan split(SplitHints hints) {
        return ordered || (plan.sparse() && hints.splits() == null)
                ? Splitter.whole(plan.count())
                : narrowed.split(hints);
    }

    @Override
    public SplitReader open(Split split) {
        return narrowed.open(split);
    }

    @Override
    public Handover handOver() {
        return narrowed.handOver();
    }

    @Override
    public RowBatch sample(int rows) {
        return narrowed.sample(rows);
    }
}
