package dev.landfall.reader.cursor;

import dev.landfall.connector.schema.TypeKind;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.split.Rows;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The counts from one pass over the rows that a cursor is about to read.
 *
 * @param rows the number of all those rows
 * @param absent the rows with no cursor value
 * @param ahead the rows dated in the future, or with a number that is not finite
 * @param greatest the greatest value among the other rows
 */
record WindowStatistics(
        long rows, long absent, long ahead, @Nullable String greatest) {
    /** Rows that arrive during the query are ahead of the clock too, but are not worth a note. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    static WindowStatistics take(
            Session session, CursorColumn column, Rows selected, @Nullable CursorBound from, Instant now) {
        String absent = column.absent().orElse("1 = 0");
        String plausible = plausible(column, now);
        // Not every ordered type has a max().
        String greatest = column.isTime() || column.isNumber()
                ? "max(case when %s then %s end)".formatted(plausible, column.expression())
                : "null";
        String counts = column.window(selected, from)
                .select("count(*) n, count(case when %s then 1 end) a, count(case when not (%s) then 1 end) f, %s g"
                        .formatted(absent, plausible(column, now.plus(GRACE)), greatest));
        String text = greatest.equals("null") ? "null" : column.sql().text().apply("g");
        WindowStatistics windowStats = session.query(
                        "select n, a, f, %s from (%s) survey".formatted(text, counts),
                        row -> new WindowStatistics(row.getLong(1), row.getLong(2), row.getLong(3), row.getString(4)))
                .get(0);
        if (windowStats.greatest != null || windowStats.rows == windowStats.absent + windowStats.ahead) {
            return windowStats;
        }
        Rows valued = column.valued(selected, from).where(plausible);
        return new WindowStatistics(
                windowStats.rows,
                windowStats.absent,
                windowStats.ahead,
                fromTop(session, column, valued, 0).orElse(null));
    }

    /** The value that so many rows lie above, among the values that can be written back exactly. */
    static Optional<String> fromTop(Session session, CursorColumn column, Rows rows, int above) {
        String text = column.sql().text().apply(column.expression());
        return session.first(
                "%s order by %s desc limit 1 offset %s"
                        .formatted(
                                rows.where(text + " is not null").select(text + " as cursor_text"),
                                column.expression(),
                                above),
                row -> row.getString(1));
    }

    private static String plausible(CursorColumn column, Instant now) {
        if (column.isTime()) {
            ZoneOffset zone = column.kind() == TypeKind.INSTANT ? ZoneOffset.UTC : CursorTimes.EASTMOST;
            return column.upTo(
                    CursorBound.after(CursorTimes.format(LocalDateTime.ofInstant(now, zone), column.kind())));
        }
        return column.kind().family() == TypeKind.Family.DOUBLE ? column.expression() + " < 1e300" : "1 = 1";
    }
}
