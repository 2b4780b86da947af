package dev.landfall.cli.output;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/** The rate of a run over its last few seconds. */
final class RecentRate {
    private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(8);

    private record Reading(long nanos, long rows) {}

    private final Deque<Reading> readings = new ArrayDeque<>();

    void record(long nanos, long rows) {
        // The count falls when a table starts over.
        if (!readings.isEmpty() && rows < readings.getLast().rows()) {
            readings.clear();
        }
        while (readings.size() > 1 && nanos - readings.getFirst().nanos() > WINDOW_NANOS) {
            readings.removeFirst();
        }
        readings.addLast(new Reading(nanos, rows));
    }

    long rowsPerSecond() {
        if (readings.size() < 2) {
            return 0;
        }
        Reading first = readings.getFirst();
        Reading last = readings.getLast();
        return Math.round((last.rows() - first.rows()) * 1e9 / (last.nanos() - first.nanos()));
    }

    static String time(long seconds) {
        if (seconds < 60) {
            return Math.max(seconds, 1) + " s";
        }
        return seconds < 3600
                ? seconds / 60 + " min " + seconds % 60 + " s"
                : seconds / 3600 + " h " + seconds / 60 % 60 + " min";
    }
}
