package dev.landfall.reader.cursor;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.cursor.Position.Mark;
import dev.landfall.reader.split.Rows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans one incremental read: which rows to read now, and the position from which the next read starts.
 *
 * <p>The order of its queries is what makes the position safe. It reads the server's clock first, then the cursor's
 * greatest value, and then the open transactions and uncommitted rows. A row before the new position was therefore
 * committed before the read that follows began.
 */
final class CursorPlanner {
    private static final int MARKS = 8;
    private static final long SMALL_ROWS = 20_000;
    private static final long LARGE_ROWS = 200_000;

    private final Session session;
    private final CursorTable table;
    private final Rows selected;
    private final Cursor cursor;
    private final CursorColumn column;
    private final LateCommits late;
    private final Instant now;
    private final String incarnation;
    private final CursorNotes notes;
    private boolean restarted;

    CursorPlanner(Session session, CursorTable table, Rows selected, Cursor cursor) {
        this.session = session;
        this.table = table;
        this.selected = selected;
        this.cursor = cursor;
        this.column = CursorColumn.of(session, table, cursor.column());
        this.notes = new CursorNotes(column);
        this.late = table.lateCommits(session);
        this.now = table.clock(session);
        this.incarnation = (column.isTime() ? "" : table.incarnation(session)) + table.extent();
    }

    CursorPlan plan() {
        Position start = start();
        WindowStatistics windowStats = WindowStatistics.take(session, column, selected, start.from(), now);
        if (fell(start, windowStats)) {
            start = afresh("its greatest value has fallen, as after a truncation or a sequence's reset");
            windowStats = WindowStatistics.take(session, column, selected, null, now);
        }
        CursorBound from = start.from();
        Rows valued = column.valued(selected, from);
        String greatest = windowStats.greatest();
        Rows seen = greatest == null ? valued : valued.where(column.upTo(CursorBound.after(greatest)));

        List<Mark> fresh = greatest == null
                ? List.of()
                : marks(new Overlap(session, column, seen, windowStats.rows(), greatest), from);
        // A change table is purged of all that was read, however much of it the position would have read again.
        CursorBound drained =
                greatest != null && cursor.ordered() && cursor.position() == null ? CursorBound.after(greatest) : null;
        List<String> open = fresh.isEmpty() && drained == null ? List.of() : late.open(session);
        late.await(session, open);
        UnaryOperator<List<String>> remaining =
                open.isEmpty() && start.marks().isEmpty() ? UnaryOperator.identity() : late.remaining(session);
        List<String> holding = remaining.apply(open);
        List<Mark> marks = Stream.concat(
                        start.marks().stream()
                                .map(mark -> new Mark(mark.edge(), remaining.apply(mark.transactions()), mark.due())),
                        fresh.stream().map(mark -> new Mark(mark.edge(), holding, mark.due())))
                .toList();

        CursorBound next = furthestReady(marks, from);
        Optional<CursorBound> uncommitted = fresh.isEmpty() && Objects.equals(next, from) && drained == null
                ? Optional.empty()
                : late.earliestUncommitted(session, seen, column.sql(), windowStats.rows())
                        .map(CursorBound::before);
        if (uncommitted.isPresent() && next != null && column.isPast(next, uncommitted.get())) {
            next = uncommitted.get();
        }
        if (uncommitted.isPresent() && marks.stream().anyMatch(mark -> column.isPast(mark.edge(), uncommitted.get()))) {
            notes.heldBy("one that has written to the table");
        } else if (!holding.isEmpty()) {
            notes.heldBy(String.join(", ", holding.subList(0, Math.min(3, holding.size()))));
        }
        Purge purge = drained != null && holding.isEmpty()
                ? Purge.counted(session, column, valued.where(column.upTo(uncommitted.orElse(drained))))
                : Purge.of(column, valued.where(next == null ? "1 = 0" : column.upTo(next)));

        Position position = position(next, greatest == null ? start.greatest() : greatest, notReady(marks, next));
        long tableRows =
                from == null || table.isView() ? 0 : table.statistics(session).rows();
        notes.readEveryTime(windowStats);
        if (tableRows >= LARGE_ROWS) {
            notes.checkIndex(session);
        }
        Rows window = column.window(selected, from);
        return new CursorPlan(
                cursor.ordered() ? window.orderedBy(column.order()) : window,
                windowStats.rows(),
                from != null && windowStats.rows() < Math.max(SMALL_ROWS, Math.min(LARGE_ROWS, tableRows / 10)),
                position.toJson(),
                range(from, next),
                notes.followedBy(late.notes()),
                purge);
    }

    /** A table that is read with its descendants can gain rows anywhere in the order, when it gains a descendant. */
    private CursorRange range(@Nullable CursorBound from, @Nullable CursorBound next) {
        CursorRange range = CursorRange.of(column.model(), column.ordinal(from), column.ordinal(next), restarted);
        return table.extent().isEmpty() ? range : range.unordered();
    }

    private Position start() {
        String stored = cursor.position();
        if (stored == null) {
            String typed = cursor.startFrom();
            return position(typed == null ? null : column.startingAt(session, typed), null, List.of());
        }
        Position position = Position.parse(stored).orElse(null);
        if (position == null) {
            return afresh("its stored position is damaged");
        }
        if (!position.column().equals(column.model().name())
                || !position.type().equals(column.model().declaredType())) {
            return afresh(
                    "its position was taken from %s of the type %s".formatted(position.column(), position.type()));
        }
        if (position.incarnation().equals(incarnation)) {
            return position;
        }
        return afresh(
                (position.incarnation() + incarnation).contains(" ")
                        ? "the table was rebuilt, or is read with other inheriting tables than before"
                        : "the table was truncated or rebuilt");
    }

    private Position afresh(String reason) {
        notes.startsAgain(reason);
        restarted = true;
        return position(null, null, List.of());
    }

    private Position position(@Nullable CursorBound from, @Nullable String greatest, List<Mark> marks) {
        Column model = column.model();
        return new Position(
                model.name(), model.declaredType(), incarnation, from, column.isTime() ? null : greatest, marks);
    }

    private boolean fell(Position start, WindowStatistics windowStats) {
        String before = start.greatest();
        String greatest = windowStats.greatest();
        if (before == null
                || before.equals(greatest)
                || (greatest != null
                        && column.isNumber()
                        && column.isPast(CursorBound.before(greatest), CursorBound.before(before)))) {
            return false;
        }
        // The row may just have left the selection.
        return Rows.all(table).where(column.beyond(CursorBound.before(before))).countUpTo(session, 1) == 0;
    }

    /** Returns the bounds to which this read would advance the position if no transaction were open. */
    private List<Mark> marks(Overlap overlap, @Nullable CursorBound from) {
        CursorBound edge = overlap.edge(now, requireNonNullElse(cursor.lookBack(), late.lookBack()));
        if (!column.isPast(edge, from)) {
            return List.of();
        }
        Optional<CursorBound> gap =
                column.sql().integer() && !late.listsAll() ? overlap.firstGap(from) : Optional.empty();
        long due = now.plus(late.lookBack()).getEpochSecond() + 1;
        return gap.map(first -> List.of(new Mark(first, List.of(), 0), new Mark(edge, List.of(), due)))
                .orElse(List.of(new Mark(edge, List.of(), 0)));
    }

    private @Nullable CursorBound furthestReady(List<Mark> marks, @Nullable CursorBound from) {
        CursorBound furthest = from;
        for (Mark mark : marks) {
            if (mark.isReady(now) && column.isPast(mark.edge(), furthest)) {
                furthest = mark.edge();
            }
        }
        return furthest;
    }

    /**
     * Returns the marks that are not ready yet. If there are too many, it keeps the newest, and the oldest, which
     * become ready first.
     */
    private List<Mark> notReady(List<Mark> marks, @Nullable CursorBound from) {
        List<Mark> kept = new ArrayList<>();
        for (Mark mark : marks) {
            boolean known = kept.stream().anyMatch(older -> older.edge().equals(mark.edge()));
            if (!known && !mark.isReady(now) && column.isPast(mark.edge(), from)) {
                if (kept.size() == MARKS) {
                    kept.remove(MARKS - 1);
                }
                kept.add(mark);
            }
        }
        return kept;
    }
}
