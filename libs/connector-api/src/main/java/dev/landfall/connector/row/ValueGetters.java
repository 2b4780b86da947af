package dev.landfall.connector.row;

import dev.landfall.connector.packed.Decimals;
import dev.landfall.connector.packed.Floats;
import dev.landfall.connector.packed.Integers;
import dev.landfall.connector.packed.Intervals;
import dev.landfall.connector.packed.NestedValues;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.packed.ValueText;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads typed values by their index: the columns of a row, the elements of an array, the fields of a struct, or the
 * keys or the values of a map. Not thread-safe.
 *
 * <p>A getter throws an {@link IllegalStateException} if the value is NULL or of a type that the getter is not for. It
 * throws an {@link ArithmeticException} if what it returns cannot hold the value, such as an infinite date; ask {@link
 * #isFinite} first. Getters that return primitives, slices or other getters make no object.
 */
public sealed class ValueGetters permits RowCursor {
    private static final long EPOCH_SECOND = Packed.EPOCH_DAY * 86_400;
    private static final int NANOS_PER_MICRO = 1000;

    /** The type of each value, or the one type that all of them have. */
    private final DataType[] types;

    private final ByteSlice slice = new ByteSlice();

    /** Two for each type, since a map has keys and values. They are made when they are first needed. */
    private final @Nullable ValueGetters[] inner;

    private byte[] data = {};
    private int[] offsets;
    private int[] lengths;
    private int size;

    ValueGetters(DataType... types) {
        this.types = types;
        this.inner = new ValueGetters[2 * types.length];
        this.offsets = new int[types.length];
        this.lengths = new int[types.length];
    }

    /** Finds every step-th of so many packed fields, from the first that is wanted. */
    final ValueGetters locate(byte[] packed, int start, int count, int first, int step) {
        data = packed;
        size = 0;
        if (count / step > offsets.length) {
            offsets = new int[count / step];
            lengths = new int[count / step];
        }
        for (int field = 0, wanted = first, at = start; field < count; field++) {
            int length = Packed.getInt(packed, at);
            at += Integer.BYTES;
            if (field == wanted) {
                offsets[size] = at;
                lengths[size++] = length;
                wanted += step;
            }
            at += Math.max(length, 0);
        }
        return this;
    }

    final ValueGetters locateOne(byte[] packed, int at, int length) {
        data = packed;
        offsets[0] = at;
        lengths[0] = length;
        size = 1;
        return this;
    }

    /** How many values there are. */
    public final int size() {
        return size;
    }

    public final DataType type(int index) {
        return types[types.length == 1 ? 0 : index];
    }

    public final boolean isNull(int index) {
        return lengths[Objects.checkIndex(index, size)] == Packed.NULL;
    }

    /** False for a decimal or a float that is NaN or infinite, and for a date, timestamp or interval that is infinite. */
    public final boolean isFinite(int index) {
        return getNonFinite(index) == 0;
    }

    /** NaN, positive infinity or negative infinity, as the value is. For a finite value of any type this is 0. */
    public final double getNonFinite(int index) {
        int at = at(index, true);
        TypeKind kind = kind(index);
        return switch (kind) {
            case DECIMAL -> Decimals.nonFinite(data, at);
            case FLOAT32, FLOAT64 -> {
                double value = Floats.read(kind, data, at);
                yield Double.isFinite(value) ? 0 : value;
            }
            case DATE -> infinity(Packed.getInt(data, at), Integer.MAX_VALUE);
            case LOCAL_DATETIME, INSTANT -> infinity(Packed.getLong(data, at), Long.MAX_VALUE);
            case INTERVAL -> Intervals.isInfinite(data, at) ? infinity(Packed.getLong(data, at), Long.MAX_VALUE) : 0;
            default -> 0;
        };
    }

    public final boolean getBoolean(int index) {
        return data[at(index, kind(index) == TypeKind.BOOLEAN)] != 0;
    }

    /** For an INT16 or an INT32. */
    public final int getInt(int index) {
        TypeKind kind = kind(index);
        return (int) Integers.read(data, at(index, kind == TypeKind.INT16 || kind == TypeKind.INT32), lengths[index]);
    }

    /** For an integer of any size. */
    public final long getLong(int index) {
        return Integers.read(data, at(index, kind(index).family() == TypeKind.Family.LONG), lengths[index]);
    }

    public final float getFloat(int index) {
        return Float.intBitsToFloat(Packed.getInt(data, at(index, kind(index) == TypeKind.FLOAT32)));
    }

    /** For a float of either size. */
    public final double getDouble(int index) {
        TypeKind kind = kind(index);
        return Floats.read(kind, data, at(index, kind == TypeKind.FLOAT32 || kind == TypeKind.FLOAT64));
    }

    /** A decimal, with as many digits after the point as its source showed. */
    public final BigDecimal getDecimal(int index) {
        finiteAt(index, kind(index) == TypeKind.DECIMAL);
        return new BigDecimal(getString(index));
    }

    /** A bounded decimal times ten to the power of its type's scale. That always fits if the precision is 18 or less. */
    public final long getUnscaledLong(int index) {
        DataType type = type(index);
        return Decimals.unscaled(
                data, finiteAt(index, type.kind() == TypeKind.DECIMAL && type.bounded()), type.scale());
    }

    /** Text as it is, or the text form of any other value. That form is exact, and it is JSON for a nested value. */
    public final String getString(int index) {
        return ValueText.of(type(index), data, at(index, true), lengths[index]);
    }

    /** As {@link #getString}, but null for NULL. */
    public final @Nullable String getText(int index) {
        return isNull(index) ? null : getString(index);
    }

    /**
     * The bytes of {@link #getString}. Text, JSON and NATIVE values are not copied, and are as their source gave them,
     * which may not be valid UTF-8.
     */
    public final ByteSlice getUtf8(int index) {
        int at = at(index, true);
        TypeKind kind = kind(index);
        if (kind.isPackedAsText() || kind == TypeKind.JSONB) {
            int header = kind == TypeKind.JSONB ? 1 : 0;
            return slice.point(data, at + header, lengths[index] - header);
        }
        byte[] text = ValueText.utf8(type(index), data, at, lengths[index]);
        return slice.point(text, 0, text.length);
    }

    /** For BYTES, or the sixteen bytes of a UUID. They are not copied. */
    public final ByteSlice getBytes(int index) {
        TypeKind kind = kind(index);
        return slice.point(data, at(index, kind == TypeKind.BYTES || kind == TypeKind.UUID), lengths[index]);
    }

    public final UUID getUuid(int index) {
        int at = at(index, kind(index) == TypeKind.UUID);
        return new UUID(Packed.getLong(data, at), Packed.getLong(data, at + Long.BYTES));
    }

    /** A DATE as days since 1970-01-01. */
    public final int getEpochDay(int index) {
        return Math.toIntExact(Packed.getInt(data, finiteAt(index, kind(index) == TypeKind.DATE)) + Packed.EPOCH_DAY);
    }

    /**
     * An INSTANT or a LOCAL_DATETIME as microseconds since 1970-01-01. A long ends early in the year 294247, and these
     * types end with the year 294276, so even a finite value can cause an {@link ArithmeticException}.
     */
    public final long getEpochMicros(int index) {
        TypeKind kind = kind(index);
        int at = finiteAt(index, kind == TypeKind.INSTANT || kind == TypeKind.LOCAL_DATETIME);
        return Math.addExact(Packed.getLong(data, at), EPOCH_SECOND * Packed.MICROS_PER_SECOND);
    }

    /** A TIME as microseconds since midnight, up to and including 24:00:00. */
    public final long getMicrosOfDay(int index) {
        return Packed.getLong(data, at(index, kind(index) == TypeKind.TIME));
    }

    public final LocalDate getDate(int index) {
        return LocalDate.ofEpochDay(getEpochDay(index));
    }

    /** A TIME. That type allows 24:00:00, which causes an {@link ArithmeticException} here. */
    public final LocalTime getTime(int index) {
        long micros = getMicrosOfDay(index);
        if (micros == Packed.MICROS_PER_DAY) {
            throw new ArithmeticException("A LocalTime cannot hold 24:00:00");
        }
        return LocalTime.ofNanoOfDay(micros * NANOS_PER_MICRO);
    }

    public final LocalDateTime getDateTime(int index) {
        return LocalDateTime.ofInstant(moment(index, TypeKind.LOCAL_DATETIME), ZoneOffset.UTC);
    }

    public final Instant getInstant(int index) {
        return moment(index, TypeKind.INSTANT);
    }

    public final Interval getInterval(int index) {
        int at = finiteAt(index, kind(index) == TypeKind.INTERVAL);
        return new Interval(Packed.getInt(data, at + 12), Packed.getInt(data, at + 8), Packed.getLong(data, at));
    }

    /**
     * An array's elements. This method and the three below use their result again for the next value of the same column,
     * field or array, so read one value before you ask for the next.
     */
    public final ValueGetters getArray(int index) {
        return members(index, TypeKind.ARRAY, 0);
    }

    /** A struct's fields, in the order of its type. */
    public final ValueGetters getStruct(int index) {
        return members(index, TypeKind.STRUCT, 0);
    }

    /** A map's keys. None is NULL, and no two are the same. */
    public final ValueGetters getMapKeys(int index) {
        return members(index, TypeKind.MAP, 0);
    }

    /** A map's values, in the order of its keys. */
    public final ValueGetters getMapValues(int index) {
        return members(index, TypeKind.MAP, 1);
    }

    /**
     * Any value as a plain Java object, which {@link ValueSetters#putObject} takes back. It is null, a Boolean, Short,
     * Integer, Long, BigDecimal, Float, Double, String, UUID, byte[], LocalDate, LocalTime, LocalDateTime, Instant or
     * {@link Interval}. An array is a List, a struct is a Map by field name, and a map is a Map. A value that its class
     * cannot hold, such as an infinite date, is a String with its text form, and so are bits and JSON.
     */
    public final @Nullable Object getObject(int index) {
        if (isNull(index)) {
            return null;
        }
        boolean finite = isFinite(index);
        return switch (kind(index)) {
            case BOOLEAN -> Boolean.valueOf(getBoolean(index));
            case INT16 -> Short.valueOf((short) getInt(index));
            case INT32 -> Integer.valueOf(getInt(index));
            case INT64 -> Long.valueOf(getLong(index));
            case DECIMAL -> finite ? getDecimal(index) : getString(index);
            case FLOAT32 -> Float.valueOf(getFloat(index));
            case FLOAT64 -> Double.valueOf(getDouble(index));
            case CHAR, VARCHAR, TEXT, JSON, JSONB, BITS, NATIVE -> getString(index);
            case UUID -> getUuid(index);
            case BYTES -> getBytes(index).copy();
            case DATE -> finite ? getDate(index) : getString(index);
            case TIME -> getMicrosOfDay(index) < Packed.MICROS_PER_DAY ? getTime(index) : getString(index);
            case LOCAL_DATETIME -> finite ? getDateTime(index) : getString(index);
            case INSTANT -> finite ? getInstant(index) : getString(index);
            case INTERVAL -> finite ? getInterval(index) : getString(index);
            case ARRAY -> getArray(index).toList();
            case STRUCT ->
                zip(type(index).members().stream().map(DataType.Member::name).toList(), getStruct(index));
            case MAP -> zip(getMapKeys(index).toList(), getMapValues(index));
        };
    }

    /** All the values, each as {@link #getObject} gives it. */
    public final List<@Nullable Object> toList() {
        List<@Nullable Object> objects = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            objects.add(getObject(i));
        }
        return objects;
    }

    /** Whether two values of one type are the same in every bit, or are both NULL. */
    public final boolean isSame(int index, ValueGetters other, int otherIndex) {
        return isNull(index) == other.isNull(otherIndex)
                && Arrays.equals(
                        data, offsets[index], end(index), other.data, other.offsets[otherIndex], other.end(otherIndex));
    }

    /** A value that is not NULL, to be kept after these getters have moved on. */
    public final Value getValue(int index) {
        return new Value(data, at(index, true), lengths[index]);
    }

    /** Puts neighbouring values as they are. */
    final void copy(int from, int to, ValueSetters out) {
        Objects.checkFromToIndex(from, to, size);
        if (types.length > 1 && from < to) {
            out.putFields(data, offsets[from] - Integer.BYTES, end(to - 1), to - from);
            return;
        }
        for (int i = from; i < to; i++) {
            if (isNull(i)) {
                out.putNull();
            } else {
                out.putBytes(data, offsets[i], lengths[i]);
            }
        }
    }

    private static Map<Object, @Nullable Object> zip(List<?> keys, ValueGetters values) {
        Map<Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            map.put(keys.get(i), values.getObject(i));
        }
        return map;
    }

    private ValueGetters members(int index, TypeKind kind, int first) {
        int at = at(index, kind(index) == kind);
        int slot = 2 * (types.length == 1 ? 0 : index) + first;
        ValueGetters members = inner[slot];
        if (members == null) {
            DataType type = type(index);
            members = kind == TypeKind.STRUCT
                    ? new ValueGetters(
                            type.members().stream().map(DataType.Member::type).toArray(DataType[]::new))
                    : new ValueGetters(type.memberAt(first));
            inner[slot] = members;
        }
        return members.locate(
                data, at + Integer.BYTES, NestedValues.count(data, at), first, kind == TypeKind.MAP ? 2 : 1);
    }

    private Instant moment(int index, TypeKind kind) {
        long micros = Packed.getLong(data, finiteAt(index, kind(index) == kind));
        return Instant.ofEpochSecond(
                Math.floorDiv(micros, Packed.MICROS_PER_SECOND) + EPOCH_SECOND,
                Math.floorMod(micros, Packed.MICROS_PER_SECOND) * NANOS_PER_MICRO);
    }

    private static double infinity(long packed, long greatest) {
        return packed == greatest ? Double.POSITIVE_INFINITY : packed == ~greatest ? Double.NEGATIVE_INFINITY : 0;
    }

    private TypeKind kind(int index) {
        return type(index).kind();
    }

    private int end(int index) {
        return offsets[index] + Math.max(lengths[index], 0);
    }

    private int finiteAt(int index, boolean rightType) {
        int at = at(index, rightType);
        if (!isFinite(index)) {
            throw new ArithmeticException("The " + type(index) + " is " + getString(index));
        }
        return at;
    }

    private int at(int index, boolean rightType) {
        if (isNull(index) || !rightType) {
            throw new IllegalStateException("Value " + index
                    + (rightType ? " is NULL" : " is a " + type(index) + ", which has another getter"));
        }
        return offsets[index];
    }
}
