package dev.landfall.connector.source;

import dev.landfall.connector.row.ValueGetters;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Where a scan by a cursor begins, and where the next will. The engine needs this for a target that cannot tell which
 * rows it has, since it must then remember the rows that can be read again.
 *
 * <p>Both places are ordinals. The ordinal of a whole number is the number, and that of a date or a time is its
 * microseconds since 1970. Other types have none, since only their server knows their order.
 *
 * @param column the cursor's column, if its values have ordinals; otherwise null, and both places are {@link #FIRST}
 * @param start the least ordinal that this scan reads
 * @param next the least ordinal that a scan from this one's position will read
 * @param restarted whether the source found the position that it was given to be of no use, and reads from the first row
 * @param chosen whether the user has asked for this start, and so for rows that may have been loaded before
 */
public record CursorRange(@Nullable String column, long start, long next, boolean restarted, boolean chosen) {
    /** The place before every row. */
    public static final long FIRST = Long.MIN_VALUE;

    /** The ordinal of NULL and of any other value that every scan reads. */
    public static final long NO_VALUE = Long.MAX_VALUE;

    /** All that is known of such a scan is that the next will begin no earlier. */
    public static final CursorRange UNORDERED = new CursorRange(null, FIRST, FIRST, false, false);

    private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);

    /** The range between two places, which is unordered if either is missing or the column's type has no ordinals. */
    public static CursorRange of(Column column, OptionalLong start, OptionalLong next, boolean restarted) {
        CursorRange range = new CursorRange(column.name(), start.orElse(FIRST), next.orElse(FIRST), restarted, false);
        return hasOrdinals(column.type()) && start.isPresent() && next.isPresent() ? range : range.unordered();
    }

    public CursorRange unordered() {
        return new CursorRange(null, FIRST, FIRST, restarted, chosen);
    }

    public CursorRange afterRestart() {
        return new CursorRange(column, start, next, true, chosen);
    }

    public CursorRange chosenIf(boolean asked) {
        return new CursorRange(column, start, next, restarted, asked);
    }

    public static boolean hasOrdinals(DataType type) {
        return switch (type.kind()) {
            case INT16, INT32, INT64, DATE, LOCAL_DATETIME, INSTANT -> true;
            case DECIMAL -> type.bounded() && type.scale() <= 0;
            default -> false;
        };
    }

    /** The ordinal of a value whose type {@linkplain #hasOrdinals has them}. */
    public static long ordinal(ValueGetters row, int column) {
        if (row.isNull(column)) {
            return NO_VALUE;
        } else if (!row.isFinite(column)) {
            return row.getNonFinite(column) < 0 ? FIRST : NO_VALUE;
        }
        try {
            return switch (row.type(column).kind()) {
                case DATE -> Math.multiplyExact(row.getEpochDay(column), MICROS_PER_DAY);
                case LOCAL_DATETIME, INSTANT -> row.getEpochMicros(column);
                case DECIMAL -> row.getDecimal(column).longValueExact();
                default -> row.getLong(column);
            };
        } catch (ArithmeticException e) {
            return NO_VALUE;
        }
    }

    /** The ordinal of a time, which is on UTC's clock if it is an instant. */
    public static long ordinal(LocalDateTime time) {
        Instant instant = time.toInstant(ZoneOffset.UTC);
        return TimeUnit.SECONDS.toMicros(instant.getEpochSecond()) + TimeUnit.NANOSECONDS.toMicros(instant.getNano());
    }

    /** The least ordinal that is not below a number, if there is one. */
    public static OptionalLong ordinal(BigDecimal number) {
        BigInteger whole = number.setScale(0, RoundingMode.CEILING).toBigInteger();
        return whole.abs().compareTo(BigInteger.valueOf(NO_VALUE)) < 0
                ? OptionalLong.of(whole.longValue())
                : OptionalLong.empty();
    }
}
