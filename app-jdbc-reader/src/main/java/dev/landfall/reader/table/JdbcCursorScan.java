package dev.landfall.reader.table;

import dev.landfall.connector.source.CursorRange;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.reader.cursor.CursorPlan;
import dev.landfall.reader.split.Splitter;
import java.util.List;
import java.util.stream.Stream;

/** A read of the rows that a cursor's plan names. */
final class JdbcCursorScan extends JdbcScan {
    private final Database database;
    private final CursorPlan plan;
    private final boolean ordered;

    JdbcCursorScan(Database database, JdbcScan whole, CursorPlan plan, boolean ordered) {
        super(whole, plan.rows());
        this.database = database;
        this.plan = plan;
        this.ordered = ordered;
    }

    @Override
    public String position() {
        return plan.position();
    }

    @Override
    public CursorRange range() {
        return plan.range();
    }

    @Override
    public long purge() {
        return plan.purge().run(database);
    }

    @Override
    public List<String> notes() {
        return Stream.concat(super.notes().stream(), plan.notes().stream()).toList();
    }

    @Override
    public SplitPlan split(SplitHints hints) {
        return ordered || (plan.sparse() && hints.splits() == null) ? Splitter.whole(plan.count()) : super.split(hints);
    }
}
