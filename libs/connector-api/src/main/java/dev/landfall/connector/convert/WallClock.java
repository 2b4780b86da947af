package dev.landfall.connector.convert;

import dev.landfall.connector.packed.CalendarTime;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.packed.UnfitValueException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Goes between instants and the times that a zone's clocks show. */
record WallClock(ZoneId zone) {
    static final WallClock UTC = new WallClock(ZoneOffset.UTC);

    boolean isUtc() {
        return zone.normalized().equals(ZoneOffset.UTC);
    }

    CalendarTime shownAt(CalendarTime instant) {
        return CalendarTime.isInfinite(instant.day()) || isUtc()
                ? instant
                : moved(
                        instant,
                        zone.getRules()
                                .getOffset(instant.dateTime().toInstant(ZoneOffset.UTC))
                                .getTotalSeconds());
    }

    CalendarTime instantOf(CalendarTime shown) {
        if (CalendarTime.isInfinite(shown.day()) || isUtc()) {
            return shown;
        }
        List<ZoneOffset> valid = zone.getRules().getValidOffsets(shown.dateTime());
        if (valid.size() != 1) {
            throw new UnfitValueException("is a time that " + zone + " skips or repeats");
        }
        return moved(shown, -valid.get(0).getTotalSeconds());
    }

    /** A moment that is an instant or not, as one that is an instant or not. */
    CalendarTime convert(CalendarTime moment, boolean isInstant, boolean toInstant) {
        return isInstant == toInstant ? moment : isInstant ? shownAt(moment) : instantOf(moment);
    }

    private static CalendarTime moved(CalendarTime moment, int seconds) {
        return CalendarTime.of(moment.day(), moment.micros() + seconds * Packed.MICROS_PER_SECOND);
    }
}
