package dev.landfall.connector.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.packed.CalendarTime;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.packed.UnfitValueException;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A user's date format. It reads strictly, and writes only what it would read back as the same moment. */
public final class DatePattern {

    private static final Map<String, Integer> EPOCH_DIGITS =
            Map.of("epoch_seconds", 6, "epoch_millis", 3, "epoch_micros", 0);
    private static final Pattern EPOCH_TEXT = Pattern.compile("-?\\d{1,19}(\\.\\d{1,9})?");
    private static final LocalDateTime SAMPLE = LocalDateTime.of(2021, 11, 23, 16, 47, 58);
    private static final int NANOS_PER_MICRO = 1000;

    private final String pattern;
    private final DateTimeFormatter formatter;
    private final String letters;
    private final boolean hasDate;

    /**
     * Reads a pattern, or one of epoch_seconds, epoch_millis and epoch_micros.
     *
     * @throws IllegalArgumentException if the pattern is malformed, or its fields add up to no date or time
     */
    public DatePattern(String pattern) {
        this.pattern = pattern;
        String fields = EPOCH_DIGITS.containsKey(pattern) ? "uuuuMMddHHmmssX" : pattern;
        DateTimeFormatterBuilder builder =
                new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(fields);
        this.letters = fields.replaceAll("'[^']*'", "");
        if (letters.contains("y")) {
            // Strict parsing takes yyyy for a year of some era, and will not guess which.
            builder.parseDefaulting(ChronoField.ERA, 1);
        }
        this.formatter = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
        this.hasDate = letters.matches("(?s).*[GuyDMLdgQqYwWEecF].*");
        try {
            resolve(formatter.parse(formatter.format(SAMPLE.atZone(ZoneId.of("UTC")))));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("its fields do not add up to a date or a time", e);
        }
    }

    boolean hasDate() {
        return hasDate;
    }

    /** The type that holds what this format can say. */
    public DataType type() {
        return DataType.of(
                !hasDate
                        ? TypeKind.TIME
                        : letters.matches("(?s).*[VvzOXxZ].*")
                                ? TypeKind.INSTANT
                                : letters.matches("(?s).*[HhKkAN].*") ? TypeKind.LOCAL_DATETIME : TypeKind.DATE);
    }

    public boolean suits(DataType type) {
        return type.kind().family() == TypeKind.Family.DATE && hasDate != (type.kind() == TypeKind.TIME);
    }

    /** Whether a text is in this format. */
    public boolean reads(String text) {
        try {
            parse(text);
            return true;
        } catch (UnfitValueException unfit) {
            return false;
        }
    }

    /** Puts the current row's next value, as {@link ValueParser#put} does. */
    public void put(RowBatchBuilder out, DataType type, String text) {
        try {
            parse(text).put(type, out);
        } catch (UnfitValueException unfit) {
            out.putUnreadable(text.getBytes(UTF_8), unfit.reason(type));
        }
    }

    CalendarTime parse(String text) {
        Integer digits = EPOCH_DIGITS.get(pattern);
        try {
            if (digits == null) {
                return resolve(formatter.parse(text));
            }
            if (!EPOCH_TEXT.matcher(text).matches()) {
                throw new DateTimeException("The text is not a count");
            }
            return CalendarTime.of(
                    -Packed.EPOCH_DAY,
                    new BigDecimal(text).movePointRight(digits).longValueExact());
        } catch (DateTimeException | ArithmeticException e) {
            throw new UnfitValueException("is not a date in the format " + pattern);
        }
    }

    String format(CalendarTime moment) {
        Integer digits = EPOCH_DIGITS.get(pattern);
        if (digits != null) {
            return BigDecimal.valueOf(moment.dateTime().toEpochSecond(ZoneOffset.UTC))
                    .add(BigDecimal.valueOf(moment.micros() % Packed.MICROS_PER_SECOND, 6))
                    .movePointRight(6 - digits)
                    .stripTrailingZeros()
                    .toPlainString();
        }
        try {
            String text = formatter.format(moment.dateTime().atZone(ZoneId.of("UTC")));
            if (resolve(formatter.parse(text)).equals(moment)) {
                return text;
            }
        } catch (DateTimeException e) {
            throw new UnfitValueException("cannot be written in the format " + pattern);
        }
        throw new UnfitValueException("has parts that the format " + pattern + " would drop");
    }

    private CalendarTime resolve(TemporalAccessor fields) {
        LocalDateTime local = (hasDate ? date(fields) : LocalDate.EPOCH).atTime(time(fields));
        long nanos = local.toLocalTime().toNanoOfDay();
        if (nanos % NANOS_PER_MICRO != 0) {
            throw CalendarTime.tooFine();
        }
        long micros = nanos / NANOS_PER_MICRO;
        return CalendarTime.of(
                local.toLocalDate().toEpochDay() - Packed.EPOCH_DAY,
                micros - offset(fields, local).getTotalSeconds() * Packed.MICROS_PER_SECOND);
    }

    /** A year or a month alone stands for its first day. */
    private LocalDate date(TemporalAccessor fields) {
        LocalDate date = fields.query(TemporalQueries.localDate());
        if (date != null) {
            return date;
        }
        if (letters.matches("(?s).*[DdQqYwWEecF].*")) {
            throw new DateTimeException("The date is incomplete");
        }
        int month = fields.isSupported(ChronoField.MONTH_OF_YEAR) ? fields.get(ChronoField.MONTH_OF_YEAR) : 1;
        return LocalDate.of(fields.get(ChronoField.YEAR), month, 1);
    }

    private LocalTime time(TemporalAccessor fields) {
        LocalTime time = fields.query(TemporalQueries.localTime());
        if (time != null) {
            return time;
        }
        if (!hasDate
                || Stream.of(ChronoField.values())
                        .anyMatch(field -> field.isTimeBased() && fields.isSupported(field))) {
            throw new DateTimeException("The time is incomplete");
        }
        return LocalTime.MIDNIGHT;
    }

    private static ZoneOffset offset(TemporalAccessor fields, LocalDateTime local) {
        ZoneOffset offset = fields.query(TemporalQueries.offset());
        ZoneId zone = fields.query(TemporalQueries.zoneId());
        if (offset != null || zone == null) {
            return requireNonNullElse(offset, ZoneOffset.UTC);
        }
        List<ZoneOffset> valid = zone.getRules().getValidOffsets(local);
        if (valid.size() != 1) {
            throw new UnfitValueException("is a time that " + zone + " skips or repeats");
        }
        return valid.get(0);
    }

    @Override
    public String toString() {
        return pattern;
    }
}
