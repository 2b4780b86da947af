package dev.landfall.connector.convert;

import static dev.landfall.connector.convert.Conversion.rewrite;

import dev.landfall.connector.convert.Conversion.Rewrite;
import dev.landfall.connector.packed.CalendarTime;
import dev.landfall.connector.packed.Integers;
import dev.landfall.connector.packed.Intervals;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.packed.PackedWriter;
import dev.landfall.connector.packed.UnfitValueException;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.TypeKind.Family;

/** The conversions of dates, times and intervals, other than to text and from it. */
final class TimeRules {
    private final TypePair pair;
    private final DataType target;
    private final TypeKind from;
    private final TypeKind to;
    private final WallClock clock;

    TimeRules(TypePair pair) {
        this.pair = pair;
        this.target = pair.target();
        this.from = pair.from();
        this.to = pair.to();
        this.clock = pair.formats().clock();
    }

    Conversion fromCalendar() {
        if (to.family() == Family.LONG) {
            return toEpochMillis();
        }
        pair.require(to.family() == Family.DATE && to != TypeKind.TIME);
        if (from != TypeKind.DATE && to != TypeKind.DATE && (from == to || clock.isUtc())) {
            return pair.unlessHeld(this::checkFraction);
        }
        return rewrite((data, at, length, out) ->
                read(data, at, to == TypeKind.INSTANT).put(target, out));
    }

    Conversion fromSpan() {
        if (from == to) {
            return pair.unlessHeld(this::checkFraction);
        }
        if (from == TypeKind.INTERVAL) {
            pair.require(to == TypeKind.TIME);
            return rewrite((data, at, length, out) -> {
                if (Packed.getLong(data, at + Long.BYTES) != 0) {
                    throw new UnfitValueException("has days or months");
                }
                CalendarTime.putTime(target, Packed.getLong(data, at), out);
            });
        }
        if (to == TypeKind.INTERVAL) {
            return rewrite((data, at, length, out) -> {
                checkFraction(data, at, length);
                out.putInterval(0, 0, Packed.getLong(data, at));
            });
        }
        pair.require(to.family() == Family.LONG);
        return toEpochMillis();
    }

    Conversion fromEpochMillis() {
        return rewrite(
                (data, at, length, out) -> put(CalendarTime.ofEpochMillis(Integers.read(data, at, length)), true, out));
    }

    /** The source's date or time, as an instant or as a local time. A time of day is in no zone. */
    CalendarTime read(byte[] data, int at, boolean asInstant) {
        CalendarTime moment = CalendarTime.read(from, data, at);
        return from == TypeKind.TIME ? moment : clock.convert(moment, from == TypeKind.INSTANT, asInstant);
    }

    void put(CalendarTime moment, boolean isInstant, PackedWriter out) {
        (to == TypeKind.TIME ? moment : clock.convert(moment, isInstant, to == TypeKind.INSTANT)).put(target, out);
    }

    private Rewrite toEpochMillis() {
        return (data, at, length, out) -> Integers.put(to, read(data, at, true).epochMillis(), out);
    }

    private void checkFraction(byte[] data, int at, int length) {
        long micros = Packed.getLong(data, at);
        boolean infinite = from == TypeKind.INTERVAL ? Intervals.isInfinite(data, at) : CalendarTime.isInfinite(micros);
        if (!infinite) {
            CalendarTime.checkFraction(target, micros);
        }
    }
}
