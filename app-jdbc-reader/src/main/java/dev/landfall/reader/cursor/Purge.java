package dev.landfall.reader.cursor;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.split.Relation;
import dev.landfall.reader.split.Rows;
import dev.landfall.reader.split.SplitColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.StringJoiner;

/**
 * Deletes from the source the rows that have been loaded. It deletes in the cursor's order, so whatever is left after a
 * crash is the end of the sequence, and can be applied again.
 */
public final class Purge {
    private static final int BATCH = 10_000;

    private final CursorColumn column;
    private final Rows rows;
    private final OptionalLong counted;

    /** A batch's last row, and the number of rows up to it. */
    private record Stop(List<String> literals, long reached) {}

    private Purge(CursorColumn column, Rows rows, OptionalLong counted) {
        this.column = column;
        this.rows = rows;
        this.counted = counted;
    }

    static Purge of(CursorColumn column, Rows rows) {
        return new Purge(column, rows, OptionalLong.empty());
    }

    /** Counts the rows before they are read. If their number is another at the purge, one may be unread, and all stay. */
    static Purge counted(Session session, CursorColumn column, Rows rows) {
        return new Purge(column, rows, OptionalLong.of(rows.count(session)));
    }

    /** Returns how many rows were deleted. */
    public long run(Database database) {
        try {
            return database.call(this::delete);
        } catch (LandfallException e) {
            if (e.kind() != LandfallException.Kind.USAGE) {
                throw e;
            }
            CursorTable table = column.table();
            throw new LandfallException(
                    e.kind(),
                    "%s cannot be purged. %s If the login lacks the privilege, run: %s;"
                            .formatted(table.schema().path(), e.getMessage(), database.call(table::grantDelete)),
                    e);
        }
    }

    private long delete(Session session) {
        List<SplitColumn> order = column.order();
        List<Stop> stops = stops(session, order);
        if (stops.isEmpty()
                || counted.stream()
                        .anyMatch(count -> count != stops.get(stops.size() - 1).reached())) {
            return 0;
        }
        List<String> key = order.stream().map(SplitColumn::expression).toList();
        long deleted = 0;
        for (Stop stop : stops) {
            Rows batch = rows.where(column.table().compare(key, Relation.Operator.AT_MOST, stop.literals()));
            column.table().beginWriting(session);
            long gone = column.table().delete(session, batch);
            if (deleted + gone > stop.reached()) {
                // A row came in between. Closing the session rolls the batch back.
                break;
            }
            session.commit();
            deleted += gone;
        }
        return deleted;
    }

    /** One statement finds them all, so that they are of one moment. */
    private List<Stop> stops(Session session, List<SplitColumn> order) {
        StringJoiner inner = new StringJoiner(", ");
        StringJoiner texts = new StringJoiner(", ");
        for (int i = 0; i < order.size(); i++) {
            inner.add(order.get(i).expression() + " as k" + i);
            texts.add(order.get(i).text().apply("k" + i));
        }
        String numbered = rows.select(
                "%1$s, row_number() over (order by %2$s) as place, count(*) over (order by %2$s) as reached, count(*) over () as total"
                        .formatted(
                                inner,
                                order.stream().map(SplitColumn::expression).collect(joining(", "))));
        List<Optional<Stop>> stops = session.query(
                "select reached, %s from (%s) numbered where place %% %s = 0 or place = total order by place"
                        .formatted(texts, numbered, BATCH),
                row -> {
                    List<String> literals = new ArrayList<>();
                    for (SplitColumn part : order) {
                        String text = row.getString(literals.size() + 2);
                        if (text == null) {
                            return Optional.empty();
                        }
                        literals.add(part.literal().apply(text));
                    }
                    return Optional.of(new Stop(literals, row.getLong(1)));
                });
        return stops.stream().flatMap(Optional::stream).toList();
    }
}
