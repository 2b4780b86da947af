package dev.landfall.soak;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What goes wrong, and where. */
record Fault(Kind kind, Place place) {
    enum Kind {
        KILL,
        FREEZE,
        CUT,
        LOST_COMMIT_REPLY,
        RESTART,
        CRASH,
        FULL_DISK
    }

    /** {@code LANDFALL} is the command, or a stream's source app. */
    enum Place {
        LANDFALL,
        SINK,
        SOURCE,
        TARGET,
        KAFKA,
        TEMPORARY_SPACE
    }

    static final List<Fault> ALL = Stream.of(
                    at(Kind.KILL, Place.LANDFALL, Place.SINK),
                    at(Kind.FREEZE, Place.LANDFALL, Place.SINK),
                    at(Kind.CUT, Place.SOURCE, Place.TARGET, Place.KAFKA),
                    at(Kind.LOST_COMMIT_REPLY, Place.TARGET, Place.KAFKA),
                    at(Kind.RESTART, Place.SOURCE, Place.TARGET, Place.KAFKA),
                    at(Kind.CRASH, Place.SOURCE, Place.TARGET, Place.KAFKA),
                    at(Kind.FULL_DISK, Place.TARGET, Place.TEMPORARY_SPACE))
            .flatMap(faults -> faults)
            .toList();

    private static Stream<Fault> at(Kind kind, Place... places) {
        return Stream.of(places).map(place -> new Fault(kind, place));
    }

    /** Such as {@code full-disk:target}. */
    String name() {
        return (kind + ":" + place).toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
