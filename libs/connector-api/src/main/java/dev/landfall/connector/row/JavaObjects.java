package dev.landfall.connector.row;

import dev.landfall.connector.packed.Floats;
import dev.landfall.connector.packed.UnfitValueException;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Chooses the setter for a plain Java object, as {@link ValueSetters#putObject} describes. */
final class JavaObjects {
    private JavaObjects() {}

    static void put(@Nullable Object value, ValueSetters out) {
        if (value == null) {
            out.putNull();
            return;
        }
        DataType type = out.nextType();
        try {
            if (value instanceof CharSequence text) {
                out.putString(text.toString());
            } else if (value instanceof Number number && isNumeric(type.kind())) {
                putNumber(number, type.kind(), out);
            } else if (type.kind().isNested() ? !putNested(value, type, out) : !putScalar(value, type.kind(), out)) {
                throw new UnfitValueException("is a " + value.getClass().getSimpleName());
            }
        } catch (UnfitValueException unfit) {
            out.reject(text(value), unfit);
        }
    }

    private static boolean isNumeric(TypeKind kind) {
        return kind.family() == TypeKind.Family.LONG || kind.family() == TypeKind.Family.DOUBLE;
    }

    private static void putNumber(Number number, TypeKind kind, ValueSetters out) {
        if (number instanceof Long || number instanceof Integer || number instanceof Short || number instanceof Byte) {
            out.putInteger(number.longValue());
        } else if (number instanceof Double || number instanceof Float) {
            TypeKind own = number instanceof Float ? TypeKind.FLOAT32 : TypeKind.FLOAT64;
            switch (kind) {
                case FLOAT32, FLOAT64 -> Floats.putExactly(kind, number.doubleValue(), out);
                case DECIMAL -> out.putString(Floats.plain(own, number.doubleValue()));
                default -> out.putInteger(Floats.toLong(own, number.doubleValue()));
            }
        } else if (number instanceof BigDecimal decimal && kind.family() == TypeKind.Family.LONG) {
            try {
                out.putInteger(decimal.longValueExact());
            } catch (ArithmeticException e) {
                throw new UnfitValueException("has a fraction or is out of range");
            }
        } else if (number instanceof BigDecimal || number instanceof BigInteger) {
            out.putString(number.toString());
        } else {
            throw new UnfitValueException("is a " + number.getClass().getSimpleName());
        }
    }

    private static boolean putScalar(Object value, TypeKind kind, ValueSetters out) {
        if (value instanceof Boolean truth && kind == TypeKind.BOOLEAN) {
            out.putBoolean(truth);
        } else if (value instanceof byte[] bytes && (kind == TypeKind.BYTES || kind == TypeKind.UUID)) {
            out.putBinary(bytes, 0, bytes.length);
        } else if (value instanceof UUID uuid && kind == TypeKind.UUID) {
            out.putUuid(uuid);
        } else if (value instanceof LocalDate date && kind == TypeKind.DATE) {
            out.putDate(date);
        } else if (value instanceof LocalTime time && kind == TypeKind.TIME) {
            out.putTime(time);
        } else if (value instanceof LocalDateTime dateTime && kind == TypeKind.LOCAL_DATETIME) {
            out.putDateTime(dateTime);
        } else if (value instanceof Temporal zoned && kind == TypeKind.INSTANT && hasOffset(value)) {
            out.putInstant(Instant.from(zoned));
        } else if (value instanceof Interval interval && kind == TypeKind.INTERVAL) {
            out.putInterval(interval);
        } else if (value instanceof Duration && kind == TypeKind.INTERVAL) {
            out.putString(value.toString());
        } else {
            return false;
        }
        return true;
    }

    private static boolean hasOffset(Object value) {
        return value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime;
    }

    private static boolean putNested(Object value, DataType type, ValueSetters out) {
        TypeKind kind = type.kind();
        if (value instanceof Collection<?> elements && kind == TypeKind.ARRAY) {
            out.beginNested();
            elements.forEach(out::putObject);
        } else if (value.getClass().isArray() && kind == TypeKind.ARRAY) {
            out.beginNested();
            IntStream.range(0, Array.getLength(value)).forEach(i -> out.putObject(Array.get(value, i)));
        } else if (value instanceof Map<?, ?> entries && kind == TypeKind.MAP) {
            out.beginNested();
            entries.forEach((key, entry) -> {
                out.putObject(key);
                out.putObject(entry);
            });
        } else if (value instanceof Map<?, ?> fields && kind == TypeKind.STRUCT) {
            if (!fields.keySet().stream().allMatch(key -> key instanceof String name && type.indexOf(name) >= 0)) {
                throw new UnfitValueException("has a field that the struct lacks");
            }
            out.beginNested();
            type.members().forEach(field -> out.putObject(fields.get(field.name())));
        } else {
            return false;
        }
        out.endNested();
        return true;
    }

    /** What a reject keeps of an object. */
    static String text(Object value) {
        if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        }
        if (value instanceof Interval span) {
            return "P%sM%sDT%sS"
                    .formatted(
                            span.months(),
                            span.days(),
                            BigDecimal.valueOf(span.micros(), 6).toPlainString());
        }
        boolean container = value instanceof Map
                || value instanceof Collection
                || value.getClass().isArray();
        try {
            return container ? JsonMapper.shared().writeValueAsString(value) : value.toString();
        } catch (JacksonException e) {
            return value.toString();
        }
    }
}
