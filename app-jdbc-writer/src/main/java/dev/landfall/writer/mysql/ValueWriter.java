package dev.landfall.writer.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.packed.Fields;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.writer.TabSeparated;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes one column's packed values as text for the server, and finds those that the server would change with no warning.
 * For one thread.
 */
final class ValueWriter {
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay() - Packed.EPOCH_DAY;
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay() - Packed.EPOCH_DAY;
    private static final long LONGEST_TIME = 839 * 3600 * Packed.MICROS_PER_SECOND - 1;

    private final DataType logicalType;
    private final TypeKind kind;
    private final SqlType type;
    private final boolean required;
    private final List<String> labels;
    private final boolean stripsSpaces;
    private final boolean year;
    private final int fixedBytes;
    private final int decimals;
    private final Digits digits = new Digits();
    private String jsonReplacements = "";

    ValueWriter(Column column, boolean required) {
        this.logicalType = column.type();
        this.kind = logicalType.kind();
        this.type = SqlType.of(column);
        this.required = required;
        this.labels = type.hasLabels() ? type.labels() : List.of();
        this.stripsSpaces = type.is("char");
        this.year = type.is("year");
        this.fixedBytes = type.is("binary") ? type.size() : -1;
        this.decimals = type.scale();
    }

    /** The expression that makes the value of what was written. */
    String decode(String field) {
        return switch (kind) {
            case BYTES -> "unhex(" + field + ")";
            case BITS -> "cast(" + field + " as unsigned)";
            default -> field;
        };
    }

    /** Returns why it cannot be written, or null. */
    @Nullable
    String writeNull(TabSeparated out, boolean excused) {
        out.addNull();
        jsonReplacements = "";
        return required && !excused ? "The value is NULL, which the column does not allow." : null;
    }

    /** Returns why the current field cannot be written, or null. */
    @Nullable
    String write(Fields field, TabSeparated out) {
        byte[] data = field.data();
        int at = field.offset();
        return switch (kind) {
            case BOOLEAN -> integer(data[at], out);
            case INT16 -> integer(Packed.getShort(data, at), out);
            case INT32 -> integer(Packed.getInt(data, at), out);
            case INT64 -> integer(Packed.getLong(data, at), out);
            case DECIMAL -> digits.decimal(data, at, out) ? null : unfit("is " + field.text(logicalType));
            case FLOAT32 -> real(Float.intBitsToFloat(Packed.getInt(data, at)), out);
            case FLOAT64 -> real(Double.longBitsToDouble(Packed.getLong(data, at)), out);
            case CHAR, VARCHAR, TEXT, JSON, NATIVE -> text(data, at, field.length(), out);
            case JSONB -> json(data, at + 1, field.length() - 1, out);
            case UUID, TIME -> plain(field.text(logicalType), out);
            case BITS -> plain(new BigInteger(field.text(logicalType), 2).toString(), out);
            case DATE -> moment(Packed.getInt(data, at), 0, out);
            case LOCAL_DATETIME, INSTANT -> {
                long micros = Packed.getLong(data, at);
                yield moment(
                        Math.floorDiv(micros, Packed.MICROS_PER_DAY),
                        Math.floorMod(micros, Packed.MICROS_PER_DAY),
                        out);
            }
            case INTERVAL -> span(field, out);
            case BYTES -> bytes(data, at, field.length(), out);
            case ARRAY, STRUCT, MAP -> throw new IllegalStateException("MySQL stores a nested value as JSON");
        };
    }

    private static @Nullable String plain(String text, TabSeparated out) {
        out.add(text);
        return null;
    }

    /** A YEAR takes 1 to 99, and a lone zero, for years around 2000. */
    private @Nullable String integer(long value, TabSeparated out) {
        if (year && value < 1901) {
            return value == 0 ? plain("0000", out) : unfit("is " + value);
        }
        out.add(value);
        return null;
    }

    /** A FLOAT goes as the DOUBLE that equals it, since the server reads it as one first. */
    private @Nullable String real(double value, TabSeparated out) {
        if (!Double.isFinite(value)) {
            return unfit("is " + value);
        }
        if (Double.doubleToRawLongBits(value) == Long.MIN_VALUE) {
            return unfit("is -0");
        }
        if (decimals >= 0 && !survivesRounding(value)) {
            return unfit("has more than " + decimals + " decimals");
        }
        return plain(Double.toString(value), out);
    }

    /** Whether it is a number of so many decimals, or what the server's own rounding makes of one. */
    private boolean survivesRounding(double value) {
        double scale = Math.pow(10, decimals);
        double whole = Math.floor(value);
        double byServer = whole + Math.rint((value - whole) * scale) / scale;
        double exactly =
                new BigDecimal(value).setScale(decimals, RoundingMode.HALF_EVEN).doubleValue();
        return kind == TypeKind.FLOAT32
                ? (float) byServer == value || (float) exactly == value
                : byServer == value || exactly == value;
    }

    /** The {@link JsonNumbers#replacements} that the last value needs. */
    String jsonReplacements() {
        return jsonReplacements;
    }

    /** Only MySQL's own JSON type is of this kind. */
    private @Nullable String json(byte[] data, int at, int length, TabSeparated out) {
        try {
            jsonReplacements = JsonNumbers.replacements(data, at, length);
        } catch (IllegalArgumentException e) {
            return unfit(String.valueOf(e.getMessage()));
        }
        return text(data, at, length, out);
    }

    private @Nullable String text(byte[] data, int at, int length, TabSeparated out) {
        if (stripsSpaces && length > 0 && data[at + length - 1] == ' ') {
            return unfit("ends in a space");
        }
        if (!labels.isEmpty() && !isLabelled(new String(data, at, length, UTF_8))) {
            return unfit("is not spelt as the column's labels are");
        }
        out.add(data, at, length);
        return null;
    }

    /** The server would take a number for a label's index, correct letter case, and sort a SET's labels. */
    private boolean isLabelled(String value) {
        if (type.is("enum")) {
            return labels.contains(value);
        }
        List<String> chosen = List.of(value.split(",", -1));
        return value.isEmpty()
                || labels.stream().filter(chosen::contains).toList().equals(chosen);
    }

    private @Nullable String moment(long days, long micros, TabSeparated out) {
        if (days < FIRST_DAY || days > LAST_DAY) {
            return unfit("lies outside the years 1 to 9999");
        }
        digits.moment(LocalDate.ofEpochDay(days + Packed.EPOCH_DAY), micros, out);
        return null;
    }

    private @Nullable String span(Fields field, TabSeparated out) {
        long micros = Packed.getLong(field.data(), field.offset());
        if (Packed.getLong(field.data(), field.offset() + Long.BYTES) != 0) {
            return unfit("has days or months");
        }
        return micros < -LONGEST_TIME || micros > LONGEST_TIME
                ? unfit("is too long")
                : plain(field.text(logicalType), out);
    }

    private @Nullable String bytes(byte[] data, int at, int length, TabSeparated out) {
        if (fixedBytes >= 0 && length != fixedBytes) {
            return unfit("has " + length + " bytes");
        }
        out.addHex(data, at, length);
        return null;
    }

    private String unfit(String how) {
        return "The value " + how + ", so " + (type.hasLabels() ? type.name() : type) + " cannot hold it.";
    }
}
