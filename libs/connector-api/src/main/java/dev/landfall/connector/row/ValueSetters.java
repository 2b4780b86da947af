package dev.landfall.connector.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.connector.packed.CalendarTime;
import dev.landfall.connector.packed.Decimals;
import dev.landfall.connector.packed.Floats;
import dev.landfall.connector.packed.Integers;
import dev.landfall.connector.packed.NestedJson;
import dev.landfall.connector.packed.NestedValues;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.packed.PackedWriter;
import dev.landfall.connector.packed.Strings;
import dev.landfall.connector.packed.UnfitValueException;
import dev.landfall.connector.packed.ValueScanner;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The typed setters of a {@link RowBatchBuilder}. Each puts the next value of the current row, or of the nested value
 * that has been begun. If the type cannot hold the value exactly, the row becomes a reject that keeps the value.
 *
 * <p>A setter throws an {@link IllegalStateException} if it is not for the next value's type. {@link #putObject} and
 * {@link #putString} are for every type. Setters that take primitives or bytes make no object. The inherited ones, such
 * as {@link #putLong} and {@link #putDouble}, are for types that hold every such value, and check nothing.
 */
public abstract sealed class ValueSetters extends PackedWriter permits RowBatchBuilder {
    private static final int NANOS_PER_MICRO = 1000;
    private static final int SECONDS_PER_DAY = 86_400;

    private final byte[] digits = new byte[Decimals.UNSCALED_CHARACTERS];

    /** Why the outermost open value is unfit, if it is. */
    private @Nullable String memberFault;

    ValueSetters(int capacity) {
        super(capacity);
    }

    abstract DataType columnType(int column);

    /** Puts NULL for the next column, and has the row end as a reject that holds this text instead. */
    abstract void rejectColumn(byte[] raw, String reason);

    /** The type of the value that is to be put next. */
    public final DataType nextType() {
        DataType outer = openType();
        return outer == null ? columnType(field) : outer.memberAt(field);
    }

    /** Stands in for a value that its type cannot hold. The row becomes a reject, with the value as it came. */
    public final void putUnreadable(byte[] raw, String reason) {
        if (openType() == null) {
            rejectColumn(raw, reason);
        } else {
            putRawMember(raw);
            memberFault = memberFault == null ? reason : memberFault;
        }
    }

    /**
     * Puts null, an object of a class that {@link ValueGetters#getObject} returns, or a Byte, BigInteger, OffsetDateTime,
     * ZonedDateTime, Duration or Java array. A number goes into any type of number that holds it, and a String is read as
     * by {@link #putString}. A struct's field that its Map lacks is NULL. Any other object makes a reject.
     */
    public final void putObject(@Nullable Object value) {
        JavaObjects.put(value, this);
    }

    /** Puts text, or reads the text form of any other type. Null is NULL. */
    public final void putString(@Nullable String text) {
        putString(nextType(), text);
    }

    /** Likewise, for a caller that already has the next value's type. */
    public final void putString(DataType type, @Nullable String text) {
        if (text == null) {
            putNull();
            return;
        }
        try {
            ValueScanner.putPrinted(type, text, this);
        } catch (UnfitValueException unfit) {
            putUnreadable(text.getBytes(UTF_8), unfit.reason(type));
        }
    }

    /** Puts text, JSON or a NATIVE value. The target rejects bytes that are not UTF-8. */
    public final void putUtf8(byte[] utf8, int from, int length) {
        DataType type = nextType();
        require(type.kind().isPackedAsText() || type.kind() == TypeKind.JSONB);
        try {
            Strings.putPrinted(type, utf8, from, length, this);
        } catch (UnfitValueException unfit) {
            putUnreadable(Arrays.copyOfRange(utf8, from, from + length), unfit.reason(type));
        }
    }

    /** Puts BYTES, or the sixteen bytes of a UUID. */
    public final void putBinary(byte[] bytes, int from, int length) {
        DataType type = nextType();
        require(type.kind() == TypeKind.BYTES || type.kind() == TypeKind.UUID);
        try {
            ValueScanner.checkByteCount(type, length);
            putBytes(bytes, from, length);
        } catch (UnfitValueException unfit) {
            reject("\\x" + HexFormat.of().formatHex(bytes, from, from + length), unfit);
        }
    }

    public final void putUuid(UUID value) {
        require(nextType().kind() == TypeKind.UUID);
        Packed.setLong(digits, 0, value.getMostSignificantBits());
        Packed.setLong(digits, Long.BYTES, value.getLeastSignificantBits());
        putBytes(digits, 0, 2 * Long.BYTES);
    }

    /** Puts a whole number into any type of number. */
    public final void putInteger(long value) {
        TypeKind kind = nextType().kind();
        try {
            switch (kind) {
                case INT16, INT32, INT64 -> Integers.put(kind, value, this);
                case FLOAT32, FLOAT64 -> Floats.put(kind, value, this);
                default -> putUnscaled(value, 0);
            }
        } catch (UnfitValueException unfit) {
            reject(value, unfit);
        }
    }

    public final void putDecimal(BigDecimal value) {
        require(nextType().kind() == TypeKind.DECIMAL);
        putString(value.toString());
    }

    /** Puts the decimal that is a whole number divided by ten to the power of the scale. */
    public final void putUnscaled(long unscaled, int scale) {
        DataType type = nextType();
        require(type.kind() == TypeKind.DECIMAL);
        if (!Decimals.putUnscaled(type, unscaled, scale, digits, this)) {
            putDecimal(BigDecimal.valueOf(unscaled, scale));
        }
    }

    /** Puts NaN or an infinity, as {@link ValueGetters#getNonFinite} gives it, into any type that has that value. */
    public final void putNonFinite(double value) {
        putString(Double.toString(value));
    }

    /** Puts a DATE as days since 1970-01-01. */
    public final void putEpochDay(int day) {
        require(nextType().kind() == TypeKind.DATE);
        try {
            new CalendarTime(day - Packed.EPOCH_DAY, 0).put(nextType(), this);
        } catch (UnfitValueException unfit) {
            reject(LocalDate.ofEpochDay(day), unfit);
        }
    }

    /** Puts an INSTANT or a LOCAL_DATETIME as microseconds since 1970-01-01. */
    public final void putEpochMicros(long micros) {
        DataType type = nextType();
        require(type.kind() == TypeKind.INSTANT || type.kind() == TypeKind.LOCAL_DATETIME);
        try {
            CalendarTime.of(-Packed.EPOCH_DAY, micros).put(type, this);
        } catch (UnfitValueException unfit) {
            Instant instant = Instant.ofEpochSecond(
                    micros / Packed.MICROS_PER_SECOND, micros % Packed.MICROS_PER_SECOND * NANOS_PER_MICRO);
            reject(type.kind() == TypeKind.INSTANT ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC), unfit);
        }
    }

    /** Puts a TIME as microseconds since midnight. */
    public final void putMicrosOfDay(long micros) {
        require(nextType().kind() == TypeKind.TIME);
        try {
            CalendarTime.putTime(nextType(), micros, this);
        } catch (UnfitValueException unfit) {
            boolean inDay = micros >= 0 && micros < Packed.MICROS_PER_DAY;
            reject(inDay ? LocalTime.ofNanoOfDay(micros * NANOS_PER_MICRO) : micros + " microseconds", unfit);
        }
    }

    public final void putDate(LocalDate value) {
        putMoment(TypeKind.DATE, value.toEpochDay() * SECONDS_PER_DAY, 0, value);
    }

    public final void putTime(LocalTime value) {
        putMoment(TypeKind.TIME, value.toSecondOfDay(), value.get(ChronoField.NANO_OF_SECOND), value);
    }

    public final void putDateTime(LocalDateTime value) {
        putMoment(
                TypeKind.LOCAL_DATETIME,
                value.toEpochSecond(ZoneOffset.UTC),
                value.get(ChronoField.NANO_OF_SECOND),
                value);
    }

    public final void putInstant(Instant value) {
        putMoment(TypeKind.INSTANT, value.getEpochSecond(), value.getNano(), value);
    }

    public final void putInterval(Interval value) {
        require(nextType().kind() == TypeKind.INTERVAL);
        try {
            CalendarTime.checkFraction(nextType(), value.micros());
            putInterval(value.months(), value.days(), value.micros());
        } catch (UnfitValueException unfit) {
            reject(JavaObjects.text(value), unfit);
        }
    }

    /**
     * Begins an array, a struct or a map. Put an array's elements, all of a struct's fields in order, or a map's keys and
     * values in turn, and then call {@link #endNested}.
     */
    public final void beginNested() {
        DataType type = nextType();
        require(type.kind().isNested());
        if (openType() == null) {
            memberFault = null;
        }
        open(type);
    }

    /** Ends the nested value that was begun last. A map with a NULL key or a repeated one makes a reject. */
    public final void endNested() {
        DataType type = requireNonNull(openType(), "No nested value has been begun");
        int at = close();
        try {
            NestedValues.checkKeys(type, data, at);
        } catch (UnfitValueException unfit) {
            memberFault = memberFault == null ? unfit.reason(type) : memberFault;
        }
        String fault = memberFault;
        if (fault != null && openType() == null) {
            byte[] text = NestedJson.TEXT_FORM.write(type, data, at, end - at);
            end = at - Integer.BYTES;
            field--;
            rejectColumn(text, fault);
        }
    }

    /** Copies a value, or NULL, that already has the next value's type. */
    public final void putValue(ValueGetters from, int index) {
        from.copy(index, index + 1, this);
    }

    /** Copies the values from the first index up to the second, which already have the next values' types. */
    public final void putValues(ValueGetters values, int from, int to) {
        values.copy(from, to, this);
    }

    /** Puts a value that already has the next value's type. Null is NULL. */
    public final void putValue(@Nullable Value value) {
        if (value == null) {
            putNull();
        } else {
            putBytes(value.data(), value.at(), value.length());
        }
    }

    private void putMoment(TypeKind kind, long epochSecond, int nanos, Temporal value) {
        require(nextType().kind() == kind);
        try {
            if (nanos % NANOS_PER_MICRO != 0) {
                throw CalendarTime.tooFine();
            }
            new CalendarTime(
                            Math.floorDiv(epochSecond, SECONDS_PER_DAY) - Packed.EPOCH_DAY,
                            Math.floorMod(epochSecond, SECONDS_PER_DAY) * Packed.MICROS_PER_SECOND
                                    + nanos / NANOS_PER_MICRO)
                    .put(nextType(), this);
        } catch (UnfitValueException unfit) {
            reject(value, unfit);
        }
    }

    final void reject(Object value, UnfitValueException unfit) {
        putUnreadable(value.toString().getBytes(UTF_8), unfit.reason(nextType()));
    }

    private void require(boolean rightType) {
        if (!rightType) {
            throw new IllegalStateException("The next value is a " + nextType() + ", which has another setter");
        }
    }
}
