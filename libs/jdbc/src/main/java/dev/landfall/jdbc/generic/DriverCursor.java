package dev.landfall.jdbc.generic;

import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a cursor's values are compared, fetched and bound. Each is held as a number: a time as its seconds since 1970, on
 * UTC's clock.
 *
 * @param compared the SQL that is compared and ordered
 * @param candidate the SQL for a value that can be a position, which is NULL for any other
 * @param untyped whether the database has times as text, and no numbers but longs and doubles
 */
public record DriverCursor(String compared, String candidate, TypeKind kind, boolean untyped) {
    private static final DateTimeFormatter MILLIS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);
    private static final int NANO_DIGITS = 9;

    public boolean isTime() {
        return kind == TypeKind.DATE || kind == TypeKind.LOCAL_DATETIME || kind == TypeKind.INSTANT;
    }

    public boolean isNumber() {
        return kind.family() == TypeKind.Family.LONG || kind.family() == TypeKind.Family.DOUBLE;
    }

    /** The first column of the current row. */
    public @Nullable BigDecimal read(ResultSet row) throws SQLException {
        Object value;
        if (untyped) {
            value = row.getObject(1);
        } else if (kind == TypeKind.DATE) {
            value = row.getObject(1, LocalDate.class);
        } else if (isTime()) {
            value = kind == TypeKind.INSTANT
                    ? row.getObject(1, OffsetDateTime.class)
                    : row.getObject(1, LocalDateTime.class);
        } else {
            value = row.getBigDecimal(1);
        }
        return value == null ? null : parse(value.toString()).orElse(null);
    }

    public void bind(PreparedStatement statement, BigDecimal value) throws SQLException {
        if (isTime()) {
            LocalDateTime time = time(value);
            statement.setObject(
                    1,
                    untyped
                            ? MILLIS.format(time)
                            : kind == TypeKind.DATE
                                    ? time.toLocalDate()
                                    : kind == TypeKind.INSTANT ? time.atOffset(ZoneOffset.UTC) : time);
        } else if (new BigDecimal(value.longValue()).compareTo(value) == 0) {
            statement.setLong(1, value.longValue());
        } else if (kind == TypeKind.FLOAT32) {
            statement.setFloat(1, value.floatValue());
        } else if (untyped || kind == TypeKind.FLOAT64) {
            statement.setDouble(1, value.doubleValue());
        } else {
            statement.setBigDecimal(1, value);
        }
    }

    /** Reads a number, or an ISO 8601 date with or without a time and an offset. */
    public Optional<BigDecimal> parse(String text) {
        try {
            if (!isTime()) {
                return Optional.of(new BigDecimal(text));
            }
            String iso = text.contains(":") ? text.replaceFirst(" ", "T") : text + "T00:00";
            return Optional.of(seconds(
                    iso.matches(".*T.*[Z+-].*")
                            ? OffsetDateTime.parse(iso).toInstant()
                            : LocalDateTime.parse(iso).toInstant(ZoneOffset.UTC)));
        } catch (NumberFormatException | DateTimeException e) {
            return Optional.empty();
        }
    }

    public String text(BigDecimal value) {
        return isTime() ? time(value).toString() : value.toPlainString();
    }

    public static BigDecimal seconds(Instant instant) {
        return BigDecimal.valueOf(instant.getEpochSecond()).add(BigDecimal.valueOf(instant.getNano(), NANO_DIGITS));
    }

    private static LocalDateTime time(BigDecimal seconds) {
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        return LocalDateTime.ofEpochSecond(
                whole.longValueExact(),
                seconds.subtract(whole).movePointRight(NANO_DIGITS).intValue(),
                ZoneOffset.UTC);
    }
}
