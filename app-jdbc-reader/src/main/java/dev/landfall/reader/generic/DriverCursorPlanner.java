package dev.landfall.reader.generic;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.connector.source.Scan;
import dev.landfall.jdbc.generic.DriverCursor;
import dev.landfall.jdbc.generic.DriverLogin;
import dev.landfall.jdbc.generic.OptionalFeature;
import dev.landfall.jdbc.generic.Quotes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans a read of the rows at or past a position, for a database behind a user's driver.
 *
 * <p>The next position is the newest value. If the database shows uncommitted rows, the position is held back at the
 * first of them. To catch the rows that it does not show, a time is read again from one look-back earlier, and a number
 * stays before a {@link NumberGap} for the length of the look-back.
 */
final class DriverCursorPlanner {
    /** Marks a position that the user chose, and that the cursor has not left behind yet. */
    private static final String CHOSEN = "from ";

    private static final Duration LOOK_BACK = Duration.ofMinutes(1);
    private static final Duration FURTHEST_WEST = Duration.ofHours(12);

    /** How far below the newest number a first read looks for gaps. */
    private static final BigDecimal FIRST_RANGE = BigDecimal.valueOf(10_000);

    private final Instant now = Instant.now();
    private final DriverLogin login;
    private final DriverRows all;
    private final TableSchema schema;
    private final Cursor cursor;
    private final Quotes quotes;
    private final Column model;
    private final DriverCursor column;

    DriverCursorPlanner(DriverLogin login, DriverRows all, TableSchema schema, Cursor cursor) {
        this.login = login;
        this.all = all;
        this.schema = schema;
        this.cursor = cursor;
        this.model = schema.resolve(cursor.column(), "--cursor");
        this.quotes = login.call(Quotes::of);
        this.column = login.product().cursor(model, quotes.name(model.name()));
        if (!column.isTime() && !column.isNumber()) {
            throw LandfallException.usage("--cursor needs a time or a number, but %s of %s is %s."
                    .formatted(model.name(), schema.path(), model.type()));
        }
    }

    Scan plan() {
        String position = cursor.position();
        if (position == null) {
            String typed = cursor.startFrom();
            return typed == null ? fromFirst() : fromChosen(column.parse(typed).orElseThrow(this::wrongStart));
        }
        // One that does not parse is of a table that was empty, or of a column that had another type.
        return parse(position)
                .map(start -> position.startsWith(CHOSEN)
                        ? fromChosen(start)
                        : fromReached(start, NumberGap.in(position).orElse(null)))
                .orElseGet(this::fromFirst);
    }

    private LandfallException wrongStart() {
        return LandfallException.usage("--start-from must be %s, as %s of %s is."
                .formatted(
                        column.isTime() ? "a time such as 2024-01-31 08:00:00" : "a number",
                        cursor.column(),
                        schema.path()));
    }

    private Scan fromFirst() {
        return read(
                all,
                next(all)
                        .map(next -> advance(next.subtract(FIRST_RANGE), null, next))
                        .orElse(""));
    }

    /** The user has left out the earlier rows, so the start holds for as long as the next read would begin before it. */
    private Scan fromChosen(BigDecimal start) {
        DriverRows rows = all.from(column, start);
        return read(
                rows,
                next(rows)
                        .filter(next -> lookedBack(next).compareTo(start) >= 0)
                        .map(next -> advance(start, null, next))
                        .orElse(CHOSEN + column.text(start)));
    }

    private Scan fromReached(BigDecimal start, @Nullable NumberGap gap) {
        DriverRows rows = all.from(column, lookedBack(start));
        Optional<BigDecimal> next = next(rows);
        // Once the greatest number has fallen, new rows may have lower ones.
        if (column.isNumber()
                && (next.isEmpty()
                        || (gap != null
                                && next.get().compareTo(gap.newest()) < 0
                                && next(all.from(column, gap.newest())).isEmpty()))) {
            return fromFirst();
        }
        BigDecimal newest = next.orElse(start);
        return read(
                rows,
                gap == null || now.isBefore(gap.due())
                        ? advance(start, gap, newest)
                        : advance(gap.newest().min(newest), null, newest));
    }

    /**
     * The position after a read.
     *
     * @param settled the number before which no row is awaited
     * @param waiting a gap that is not due yet, and keeps its time so that frequent reads do not put it off
     */
    private String advance(BigDecimal settled, @Nullable NumberGap waiting, BigDecimal next) {
        if (column.isTime()
                || login.product().commitsInOrder()
                || lookBack().isZero()
                || next.compareTo(settled) <= 0
                || login.call(connection -> isUnbroken(connection, settled))) {
            return column.text(next);
        }
        NumberGap gap = requireNonNullElse(
                waiting, new NumberGap(next, now.plus(lookBack()).plusSeconds(1)));
        return column.text(settled) + gap.text();
    }

    /** Whether each whole number from this one, or from 1, up to the newest is there. */
    private boolean isUnbroken(Connection connection, BigDecimal from) throws SQLException {
        DriverRows rows = all.from(column, from);
        String sql = rows.select("min(%1$s), max(%1$s), count(distinct %1$s)".formatted(column.compared()));
        try (ResultSet row = rows.run(connection, sql, 0)) {
            BigDecimal least = row.next() ? row.getBigDecimal(1) : null;
            return least != null
                    && least.compareTo(from.max(BigDecimal.ONE)) <= 0
                    && row.getBigDecimal(2).subtract(least).add(BigDecimal.ONE).compareTo(row.getBigDecimal(3)) == 0;
        }
    }

    private Duration lookBack() {
        return requireNonNullElse(cursor.lookBack(), LOOK_BACK);
    }

    private BigDecimal lookedBack(BigDecimal position) {
        return column.isTime() ? position.subtract(BigDecimal.valueOf(lookBack().toMillis(), 3)) : position;
    }

    private Scan read(DriverRows rows, String position) {
        DriverRows.Bound start = rows.bound();
        Optional<BigDecimal> next =
                parse(position).map(value -> position.startsWith(CHOSEN) ? value : lookedBack(value));
        boolean restarted =
                start == null && !requireNonNullElse(cursor.position(), "").isEmpty();
        CursorRange range = CursorRange.of(
                model, ordinal(start == null ? null : start.value()), ordinal(next.orElse(null)), restarted);
        return new DriverCursorScan(login, cursor.ordered() ? rows.orderedBy(order()) : rows, schema, position, range);
    }

    private Optional<BigDecimal> parse(String position) {
        return column.parse(NumberGap.without(position).replace(CHOSEN, ""));
    }

    /** A date is bound without its time of day, and a database without types compares times to the millisecond. */
    private OptionalLong ordinal(@Nullable BigDecimal start) {
        if (start == null) {
            return OptionalLong.of(CursorRange.FIRST);
        } else if (!column.isTime()) {
            return CursorRange.ordinal(start);
        }
        long millis = start.movePointRight(3).setScale(0, RoundingMode.FLOOR).longValue();
        long step = column.kind() == TypeKind.DATE ? TimeUnit.DAYS.toMillis(1) : 1;
        return OptionalLong.of(TimeUnit.MILLISECONDS.toMicros(Math.floorDiv(millis, step) * step));
    }

    /** The cursor, then the table's own key. */
    private String order() {
        Stream<String> key = all.table().schema().key().stream().filter(name -> !name.equals(model.name()));
        return Stream.concat(Stream.of(column.compared()), key.map(quotes::name))
                .collect(joining(", "));
    }

    /** The position after these rows; empty if none of them has a value. */
    private Optional<BigDecimal> next(DriverRows rows) {
        // A row dated in the future must not take the position with it. A wall clock may be that of any zone.
        BigDecimal latest = DriverCursor.seconds(column.kind() == TypeKind.INSTANT ? now : now.minus(FURTHEST_WEST));
        return login.call(connection -> newestSettled(connection, rows))
                .map(newest -> column.isTime() ? newest.min(latest) : newest);
    }

    private Optional<BigDecimal> newestSettled(Connection connection, DriverRows rows) throws SQLException {
        BigDecimal newest;
        try (ResultSet row = rows.run(connection, rows.select("max(" + column.candidate() + ")"), 0)) {
            newest = row.next() ? column.read(row) : null;
        }
        if (newest == null
                || login.product().commitsInOrder()
                || !login.product().showsUncommitted(connection.getMetaData())) {
            return Optional.ofNullable(newest);
        }
        OptionalFeature.attempt(connection::rollback);
        return Optional.of(newest.min(
                login.call(dirty -> firstUnsettled(connection, dirty, rows)).orElse(newest)));
    }

    /** The lowest value at which a read of uncommitted rows and one of committed rows differ. */
    private Optional<BigDecimal> firstUnsettled(Connection committed, Connection dirty, DriverRows rows)
            throws SQLException {
        if (!OptionalFeature.attempt(() -> dirty.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED))) {
            return Optional.empty();
        }
        String sql =
                rows.where(column.compared() + " is not null").orderedBy("1").select(column.compared());
        try (ResultSet written = rows.run(dirty, sql, 0);
                ResultSet visible = rows.run(committed, sql, 0)) {
            while (written.next()) {
                BigDecimal value = column.read(written);
                BigDecimal seen = visible.next() ? column.read(visible) : null;
                if (value != null && (seen == null || seen.compareTo(value) != 0)) {
                    return Optional.of(seen == null ? value : value.min(seen));
                }
            }
            return Optional.empty();
        }
    }
}
