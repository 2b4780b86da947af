package dev.landfall.engine.sink;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.plan.DroppedColumns;
import dev.landfall.engine.plan.SinkPlanner;
import dev.landfall.ledger.KnownRows;
import dev.landfall.ledger.LoggedChange;
import dev.landfall.ledger.TableMark;
import java.util.List;
import java.util.Map;

/**
 * Notices that someone has emptied a stream's table, even if more rows have been loaded since. The ledger keeps a lower
 * bound on the table's rows, which only the stream's own deletes reduce. A table with less than a quarter of that bound
 * counts as emptied. Rows are counted only as far as is needed to tell, so the cost does not grow with the table.
 */
final class RowCountMonitor {
    private static final long COUNTED = 1000;
    private static final long SHORTFALL = 4;

    private final SinkSession session;
    private final TablePath table;
    private KnownRows known;
    private long expected;
    private boolean emptied;
    private boolean counted;

    /** The caller must keep other loads away from the table while it uses this monitor. */
    RowCountMonitor(SinkSession session, TablePath table) {
        this.session = session;
        this.table = table;
        this.known = session.monitoring().knownRows(table);
        this.expected = known.atLeast();
        this.emptied = known.emptied();
    }

    /**
     * Whether the rows are changes to a table that is kept elsewhere. If such a target loses its rows, later rows do
     * not repair it.
     */
    static boolean mirrors(BatchHeader header) {
        CaptureEvent captured = header.captured();
        return captured != null
                ? captured.step() != CaptureEvent.Step.HISTORY
                : header.operation() != null || (header.cursor() != null && header.effect() == BatchHeader.Effect.ROWS);
    }

    /** Counts the rows, and returns whether the table has been emptied since it was last loaded whole. */
    private boolean examine() {
        count(Math.max(expected, COUNTED));
        long rows = Math.min(expected, COUNTED);
        // For a growing table, the ledger is updated only when the table has doubled.
        if (emptied != known.emptied() || rows < known.atLeast() || rows > 2 * known.atLeast()) {
            keep(rows);
        }
        return emptied;
    }

    /**
     * Whether the table has been emptied or lacks a column. If a lock prevents the count, the columns are not checked,
     * since that could block.
     */
    boolean isIncomplete() {
        return examine()
                || (counted && !DroppedColumns.of(session.target(), table).isEmpty());
    }

    /**
     * Prepares for a load that is about to be published, and returns the action to run once it has been.
     *
     * @param anew whether the user has accepted the table as it is
     */
    Runnable around(BatchHeader header, SinkPlanner.Plan plan, long changes, long deletes, boolean anew) {
        CaptureEvent captured = header.captured();
        boolean whole =
                plan.sync().replaced() != null || plan.table().ddl().stream().anyMatch(LoggedChange::creates);
        if (whole || !header.superseded().isEmpty() || (anew && captured == null)) {
            expect(0);
            return () -> {
                session.monitoring().unmark(TableMark.Kind.COLUMNS_DROPPED, List.of(table));
                startOver();
            };
        } else if (!mirrors(header)) {
            return known.atLeast() > 0 ? () -> {} : this::startOver;
        }
        boolean cascades = captured != null && captured.step() == CaptureEvent.Step.CASCADE;
        // If the table were empty, this many new rows could be mistaken for the rows that it is known to have. So
        // count them first.
        if (cascades || SHORTFALL * changes >= expected) {
            count(SHORTFALL * changes + COUNTED);
        }
        expect(cascades ? 0 : Math.max(0, expected - deletes));
        return this::examine;
    }

    private void startOver() {
        emptied = false;
        expected = 0;
        examine();
    }

    /**
     * Lowers the bound before the load, since it must hold at all times, for {@code status} and for the load that
     * follows a crash.
     */
    private void expect(long rows) {
        expected = rows;
        if (emptied != known.emptied() || 2 * rows < known.atLeast()) {
            keep(Math.min(rows, COUNTED));
        }
    }

    private void count(long limit) {
        session.target().countRows(table, limit).ifPresent(found -> {
            emptied |= SHORTFALL * found < expected;
            expected = found;
            counted = true;
        });
    }

    private void keep(long rows) {
        known = new KnownRows(rows, emptied);
        session.monitoring().keepKnownRows(Map.of(table, known));
    }
}
