package dev.landfall.reader.generic;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.core.source.Cursor;
import dev.landfall.core.source.CursorRead;
import dev.landfall.core.source.Split;
import dev.landfall.core.source.SplitHints;
import dev.landfall.core.source.SplitPlan;
import dev.landfall.core.source.SplitReader;
import dev.landfall.jdbc.generic.DriverCursor;
import dev.landfall.jdbc.generic.DriverLogin;
import dev.landfall.jdbc.generic.Quotes;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows at or past a position. The next position is the newest value, held back at the first row that is not yet
 * committed where the database shows those. A time is read again from a little earlier, for what it does not show.
 */
record DriverCursorRead(DriverRead read, String position) implements CursorRead {
    /** Marks a position that the user chose, and that no row has reached yet. */
    private static final String CHOSEN = "from ";

    private static final Duration LOOK_BACK = Duration.ofMinutes(1);

    private static final Duration FURTHEST_WEST = Duration.ofHours(12);

    static CursorRead of(DriverLogin login, DriverRows all, TableSchema schema, Cursor cursor) {
        Column model = schema.resolve(cursor.column(), "--cursor");
        Quotes quotes = login.call(Quotes::of);
        DriverCursor column = login.product().cursor(model, quotes.name(model.name()));
        if (!column.isTime() && !column.isNumber()) {
            throw LandfallException.usage("--cursor needs a time or a number, but %s of %s is %s."
                    .formatted(model.name(), schema.path(), model.type()));
        }
        BigDecimal start = start(column, schema, cursor);
        DriverRows rows = start == null ? all : all.from(column, lookedBack(column, start, cursor));
        BigDecimal next = login.call(connection -> Optional.ofNullable(next(login, connection, rows, column)))
                .orElse(null);
        if (next == null && start != null && column.isNumber() && wasReached(cursor)) {
            // The greatest number has fallen, so new rows may have lower ones.
            return of(login, all, schema, new Cursor(cursor.column(), null, null, cursor.lookBack(), cursor.ordered()));
        }
        String position = next != null
                ? column.text(next)
                : start == null ? "" : (wasReached(cursor) ? "" : CHOSEN) + column.text(start);
        List<String> order = new ArrayList<>(List.of(column.compared()));
        all.table().schema().key().stream()
                .filter(name -> !name.equals(model.name()))
                .map(quotes::name)
                .forEach(order::add);
        return new DriverCursorRead(
                new DriverRead(login, cursor.ordered() ? rows.orderedBy(String.join(", ", order)) : rows, schema),
                position);
    }

    private static @Nullable BigDecimal start(DriverCursor column, TableSchema schema, Cursor cursor) {
        String position = cursor.position();
        if (position != null) {
            // One that does not parse is of a table that was empty, or of a column that had another type.
            return column.parse(position.replace(CHOSEN, "")).orElse(null);
        }
        String typed = cursor.startFrom();
        return typed == null
                ? null
                : column.parse(typed)
                        .orElseThrow(() -> LandfallException.usage("--start-from must be %s, as %s of %s is."
                                .formatted(
                                        column.isTime() ? "a time such as 2024-01-31 08:00:00" : "a number",
                                        cursor.column(),
                                        schema.path())));
    }

    private static boolean wasReached(Cursor cursor) {
        String position = cursor.position();
        return position != null && !position.startsWith(CHOSEN);
    }

    private static BigDecimal lookedBack(DriverCursor column, BigDecimal start, Cursor cursor) {
        return column.isTime() && wasReached(cursor)
                ? start.subtract(BigDecimal.valueOf(
                        requireNonNullElse(cursor.lookBack(), LOOK_BACK).toMillis(), 3))
                : start;
    }

    private static @Nullable BigDecimal next(
            DriverLogin login, Connection connection, DriverRows rows, DriverCursor column) throws SQLException {
        Instant now = Instant.now();
        BigDecimal newest;
        try (ResultSet row = rows.run(connection, rows.select("max(" + column.candidate() + ")"), 0)) {
            newest = row.next() ? column.read(row) : null;
        }
        if (newest == null) {
            return null;
        }
        if (login.product().showsUncommitted(connection.getMetaData())) {
            connection.rollback();
            newest = newest.min(login.call(dirty -> firstUnsettled(connection, dirty, rows, column))
                    .orElse(newest));
        }
        if (!column.isTime()) {
            return newest;
        }
        // A row dated in the future must not take the position with it. A wall clock may be that of any zone.
        boolean anyZone = column.kind() != TypeKind.INSTANT;
        return newest.min(DriverCursor.seconds(anyZone ? now.minus(FURTHEST_WEST) : now));
    }

    /** The lowest value at which a read of uncommitted rows and one of committed rows differ. */
    private static Optional<BigDecimal> firstUnsettled(
            Connection committed, Connection dirty, DriverRows rows, DriverCursor column) throws SQLException {
        dirty.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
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

    @Override
    public long purge() {
        throw LandfallException.usage(
                "A jdbc: source is only ever read, so %s cannot be purged.".formatted(schema().path()));
    }

    @Override
    public TableSchema schema() {
        return read.schema();
    }

    @Override
    public List<String> notes() {
        return read.notes();
    }

    @Override
    public CursorRead since(Cursor cursor) {
        throw new IllegalStateException(schema().path() + " is read by a cursor already");
    }

    @Override
    public SplitPlan split(SplitHints hints) {
        return read.split(hints);
    }

    @Override
    public SplitReader open(Split split) {
        return read.open(split);
    }

    @Override
    public RowBatch sample(int rows) {
        return read.sample(rows);
    }
}
