package dev.landfall.reader.cursor;

import dev.landfall.connector.schema.TypeKind;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.split.Rows;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how far before the greatest value the next read starts. The overlap catches late rows that no open
 * transaction accounts for.
 */
final class Overlap {
    /** Reading this many rows again costs too little to risk anything for. */
    private static final int FEW = 10_000;

    /** With no zone to go by, this many of the newest rows are suspected of being dated ahead. */
    private static final int SUSPECTS = 1_000;

    /** A column may hold whole seconds only. */
    private static final Duration TICK = Duration.ofSeconds(1);

    private final Session session;
    private final CursorColumn column;
    private final Rows rows;
    private final long count;
    private final String greatest;

    /**
     * @param rows the window's rows up to its greatest value
     * @param count an upper bound on the number of those rows
     */
    Overlap(Session session, CursorColumn column, Rows rows, long count, String greatest) {
        this.session = session;
        this.column = column;
        this.rows = rows;
        this.count = count;
        this.greatest = greatest;
    }

    CursorBound edge(Instant now, Duration lookBack) {
        Optional<LocalDateTime> time = CursorTimes.parse(greatest).filter(parsed -> column.isTime());
        if (time.isEmpty()) {
            return column.isUnique() ? CursorBound.after(greatest) : unlessMany(CursorBound.before(greatest), greatest);
        }
        LocalDateTime newest = time.get();
        ZoneOffset zone = column.kind() == TypeKind.INSTANT ? ZoneOffset.UTC : CursorTimes.WESTMOST;
        LocalDateTime clock = LocalDateTime.ofInstant(now, zone);
        LocalDateTime cold = clock.minus(lookBack).minus(TICK);
        if (column.kind() == TypeKind.DATE) {
            return newest.toLocalDate().isBefore(cold.toLocalDate())
                    ? unlessMany(before(newest.minusDays(lookBack.toDays())), greatest)
                    : before(cold);
        }
        if (newest.isBefore(cold)) {
            return unlessMany(before(newest.minus(lookBack)), greatest);
        }
        return newest.isAfter(clock) ? inUnknownZone(cold, now, lookBack) : before(newest.minus(lookBack));
    }

    /**
     * Only a time that has passed in the westmost zone is surely past, but a busy table cannot be read that far back
     * each time.
     */
    private CursorBound inUnknownZone(LocalDateTime cold, Instant now, Duration lookBack) {
        Optional<LocalDateTime> trusted = count <= SUSPECTS
                ? Optional.empty()
                : WindowStatistics.fromTop(session, column, rows.where(column.beyond(before(cold))), SUSPECTS)
                        .flatMap(CursorTimes::parse);
        if (trusted.isEmpty()) {
            return before(cold);
        }
        LocalDateTime time = trusted.get();
        Optional<LocalDateTime> repeating = CursorTimes.repeatingSince(time, now, lookBack);
        CursorBound overlapping = before(repeating.orElse(time).minus(lookBack));
        return repeating.isPresent() || CursorTimes.justShown(time, now, lookBack.plus(TICK))
                ? overlapping
                : unlessMany(overlapping, CursorTimes.format(time, column.kind()));
    }

    private CursorBound unlessMany(CursorBound overlapping, String last) {
        Rows again = rows.where(column.beyond(overlapping)).where(column.upTo(CursorBound.after(last)));
        return count <= FEW || again.countUpTo(session, FEW + 1) <= FEW ? overlapping : CursorBound.after(last);
    }

    /** The first of the latest ids that no row has: a statement may have drawn it, and be waiting to write its row. */
    Optional<CursorBound> firstGap(@Nullable CursorBound from) {
        BigInteger last = new BigInteger(greatest);
        BigInteger next = last.subtract(BigInteger.valueOf(FEW - 1)).max(BigInteger.ONE);
        if (from != null) {
            next = next.max(new BigInteger(from.value()).add(from.after() ? BigInteger.ONE : BigInteger.ZERO));
        }
        List<String> ids =
                session.texts(rows.where(column.beyond(CursorBound.before(next.toString())))
                                .select(column.expression()) + " limit " + (FEW + 1));
        Set<BigInteger> present = ids.stream().map(BigInteger::new).collect(Collectors.toSet());
        while (present.contains(next)) {
            next = next.add(BigInteger.ONE);
        }
        return ids.size() <= FEW && next.compareTo(last) < 0
                ? Optional.of(CursorBound.before(next.toString()))
                : Optional.empty();
    }

    private CursorBound before(LocalDateTime time) {
        return CursorBound.before(CursorTimes.format(time, column.kind()));
    }
}
