package dev.landfall.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Map;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Reads the dates and times of one file, some of which mean what the program that wrote the file takes them for. */
final class TimeTypes {
    private static final long MILLIS = 1000;
    private static final long MICROS = 1_000_000;
    private static final long NANOS = 1_000_000_000;
    private static final long SECONDS_PER_DAY = 86_400;
    private static final long NANOS_PER_DAY = SECONDS_PER_DAY * NANOS;
    private static final int NANOS_PER_MICRO = 1000;
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

    /** A long has room for the microseconds of so many days before and after 1970. */
    private static final long MOST_DAYS = Long.MAX_VALUE / (SECONDS_PER_DAY * MICROS) - 1;

    private static final String JULIAN =
            "Spark wrote this file in its legacy calendar, in which days before 1582-10-15 have other numbers.";

    /** DuckDB writes infinity as a type's greatest number, and minus infinity as its negative. */
    private final boolean hasInfinity;

    /** Spark's INT96 is an instant. Other programs leave its zone open. */
    private final boolean bySpark;

    private final boolean julian;
    private final boolean julianInt96;

    TimeTypes(FileMetaData footer) {
        Map<String, String> notes = new HashMap<>();
        if (footer.isSetKey_value_metadata()) {
            footer.getKey_value_metadata().forEach(note -> notes.put(note.getKey(), String.valueOf(note.getValue())));
        }
        hasInfinity = String.valueOf(footer.getCreated_by()).startsWith("DuckDB");
        bySpark = notes.containsKey("org.apache.spark.sql.parquet.row.metadata")
                && String.valueOf(footer.getCreated_by()).startsWith("parquet-mr");
        boolean beforeSpark3 =
                bySpark && notes.getOrDefault("org.apache.spark.version", "2.").startsWith("2.");
        julian = beforeSpark3 || notes.containsKey("org.apache.spark.legacyDateTime");
        julianInt96 = beforeSpark3 || notes.containsKey("org.apache.spark.legacyINT96");
    }

    /** Null for a leaf that is no date or time. */
    @Nullable
    LeafType of(SchemaElement element, LogicalType logical) {
        Type physical = element.getType();
        ConvertedType older = element.getConverted_type();
        if (physical == Type.INT96) {
            return int96(bySpark ? TypeKind.INSTANT : TypeKind.LOCAL_DATETIME);
        } else if (logical.isSetDATE() || older == ConvertedType.DATE) {
            PageValues.require(physical == Type.INT32);
            return LeafType.of(TypeKind.DATE, (value, out) -> putDate(value.asInt(), out));
        } else if (logical.isSetTIME()) {
            return time(physical, perSecond(logical.getTIME().getUnit()));
        } else if (logical.isSetTIMESTAMP()) {
            TypeKind kind = logical.getTIMESTAMP().isIsAdjustedToUTC() ? TypeKind.INSTANT : TypeKind.LOCAL_DATETIME;
            return timestamp(physical, kind, perSecond(logical.getTIMESTAMP().getUnit()));
        } else if (older == ConvertedType.TIME_MILLIS || older == ConvertedType.TIME_MICROS) {
            return time(physical, older == ConvertedType.TIME_MILLIS ? MILLIS : MICROS);
        } else if (older == ConvertedType.TIMESTAMP_MILLIS || older == ConvertedType.TIMESTAMP_MICROS) {
            return timestamp(physical, TypeKind.INSTANT, older == ConvertedType.TIMESTAMP_MILLIS ? MILLIS : MICROS);
        }
        return null;
    }

    private static long perSecond(TimeUnit unit) {
        PageValues.require(unit.isSet());
        return unit.isSetMILLIS() ? MILLIS : unit.isSetMICROS() ? MICROS : NANOS;
    }

    private static LeafType clock(TypeKind kind, long perSecond, LeafType.Decoder decoder) {
        return new LeafType(DataType.of(kind, perSecond == MILLIS ? 3 : 6), perSecond == NANOS, decoder);
    }

    private void putDate(int day, RowBatchBuilder out) {
        if (hasInfinity && (day == Integer.MAX_VALUE || day == -Integer.MAX_VALUE)) {
            out.putNonFinite(day * Double.POSITIVE_INFINITY);
        } else if (julian && day < FIRST_GREGORIAN_DAY) {
            out.putUnreadable(LocalDate.ofEpochDay(day).toString().getBytes(UTF_8), JULIAN);
        } else {
            out.putEpochDay(day);
        }
    }

    private static LeafType time(Type physical, long perSecond) {
        PageValues.require(physical == (perSecond == MILLIS ? Type.INT32 : Type.INT64));
        return clock(TypeKind.TIME, perSecond, (value, out) -> {
            if (perSecond == MILLIS) {
                out.putMicrosOfDay(value.asInt() * MILLIS);
            } else if (perSecond == MICROS) {
                out.putMicrosOfDay(value.asLong());
            } else {
                putNanosOfDay(value.asLong(), out);
            }
        });
    }

    private static void putNanosOfDay(long nanos, RowBatchBuilder out) {
        if (nanos < 0 || nanos > NANOS_PER_DAY) {
            out.putUnreadable((nanos + " nanoseconds").getBytes(UTF_8), "The time lies outside the day.");
        } else if (nanos % NANOS_PER_MICRO == 0 && !out.nextType().kind().isText()) {
            out.putMicrosOfDay(nanos / NANOS_PER_MICRO);
        } else {
            putAsText(nanos == NANOS_PER_DAY ? "24:00:00" : timeText(nanos), out);
        }
    }

    private LeafType timestamp(Type physical, TypeKind kind, long perSecond) {
        PageValues.require(physical == Type.INT64);
        long perDay = perSecond * SECONDS_PER_DAY;
        return clock(kind, perSecond, (value, out) -> {
            long ticks = value.asLong();
            if (hasInfinity && (ticks == Long.MAX_VALUE || ticks == -Long.MAX_VALUE)) {
                out.putString(ticks > 0 ? "infinity" : "-infinity");
            } else if (perSecond == MICROS && !julian) {
                out.putEpochMicros(ticks);
            } else {
                putMoment(
                        kind,
                        Math.floorDiv(ticks, perDay),
                        Math.floorMod(ticks, perDay) * (NANOS / perSecond),
                        julian,
                        out);
            }
        });
    }

    /** An INT96 is the nanoseconds of a day, followed by the day's Julian number. */
    private LeafType int96(TypeKind kind) {
        return clock(kind, NANOS, (value, out) -> {
            long day = LittleEndian.getInt(value.data, value.at + Long.BYTES) - JULIAN_DAY_OF_1970;
            long nanos = value.asLong();
            putMoment(
                    kind,
                    day + Math.floorDiv(nanos, NANOS_PER_DAY),
                    Math.floorMod(nanos, NANOS_PER_DAY),
                    julianInt96,
                    out);
        });
    }

    private static void putMoment(TypeKind kind, long day, long nanos, boolean legacy, RowBatchBuilder out) {
        if (Math.abs(day) > MOST_DAYS) {
            out.putUnreadable((day + " days from 1970").getBytes(UTF_8), "The timestamp is out of range.");
        } else if (legacy && day < FIRST_GREGORIAN_DAY) {
            out.putUnreadable(momentText(kind, day, nanos).getBytes(UTF_8), JULIAN);
        } else if (nanos % NANOS_PER_MICRO == 0 && !out.nextType().kind().isText()) {
            out.putEpochMicros(day * SECONDS_PER_DAY * MICROS + nanos / NANOS_PER_MICRO);
        } else {
            putAsText(momentText(kind, day, nanos), out);
        }
    }

    private static String momentText(TypeKind kind, long day, long nanos) {
        return LocalDate.ofEpochDay(day) + " " + timeText(nanos) + (kind == TypeKind.INSTANT ? "+00" : "");
    }

    private static String timeText(long nanos) {
        return LocalTime.ofNanoOfDay(nanos).format(DateTimeFormatter.ISO_LOCAL_TIME);
    }

    /** Only text holds nanoseconds, so in a column of any other type the row is a reject. */
    private static void putAsText(String text, RowBatchBuilder out) {
        if (out.nextType().kind().isText()) {
            out.putString(text);
        } else {
            out.putUnreadable(
                    text.getBytes(UTF_8),
                    "The value has nanoseconds, which would be rounded. To keep them, make the column text with --type-map.");
        }
    }
}
