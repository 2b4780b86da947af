package dev.landfall.reader.table;

import dev.landfall.core.source.CursorRead;
import dev.landfall.core.source.SplitHints;
import dev.landfall.core.source.SplitPlan;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.reader.cursor.CursorPlan;
import dev.landfall.reader.split.Splitter;
import java.util.List;
import java.util.stream.Stream;

/** A read of the rows that a cursor's plan names. */
final class JdbcCursorRead extends JdbcTableRead implements CursorRead {
    private final Database database;
    private final CursorPlan plan;
    private final boolean ordered;

    JdbcCursorRead(Database database, JdbcTableRead whole, CursorPlan plan, boolean ordered) {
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
