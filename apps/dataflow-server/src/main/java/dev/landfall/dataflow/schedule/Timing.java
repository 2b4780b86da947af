package dev.landfall.dataflow.schedule;

import dev.landfall.dataflow.access.Refusal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.support.CronExpression;

/**
 * When a schedule is due.
 *
 * @param expression cron's five fields, or six with the seconds first
 * @param catchesUp whether the launches missed while the server was down are made up for by one
 */
record Timing(String expression, ZoneId zone, boolean catchesUp) {
    static final String EXPRESSION = "scheduler.cron.expression";
    static final String ZONE = "scheduler.cron.zone";
    static final String MISSED = "scheduler.missed";

    /** Reads a schedule's {@code scheduler.*} properties. */
    static Timing of(Map<String, String> properties) {
        for (String key : properties.keySet()) {
            if (key.startsWith("scheduler.")
                    && !List.of(EXPRESSION, ZONE, MISSED).contains(key)) {
                throw new Refusal("There is no property %s. A schedule takes %s, %s and %s."
                        .formatted(key, EXPRESSION, ZONE, MISSED));
            }
        }
        String missed = properties.getOrDefault(MISSED, "once");
        if (!missed.equals("once") && !missed.equals("skip")) {
            throw new Refusal(MISSED + " must be once or skip.");
        }
        Timing timing = new Timing(
                properties.getOrDefault(EXPRESSION, "").strip(),
                zone(properties.getOrDefault(ZONE, ZoneId.systemDefault().getId())),
                missed.equals("once"));
        try {
            timing.nextAfter(Instant.now());
        } catch (IllegalArgumentException e) {
            throw new Refusal(
                    "The cron expression is wrong: %s. Every day at 02:30 is: 30 2 * * *".formatted(e.getMessage()));
        }
        return timing;
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new Refusal("There is no time zone " + name + ". Name one such as Europe/Berlin or UTC.");
        }
    }

    Map<String, String> properties() {
        return Map.of(EXPRESSION, expression, ZONE, zone.getId(), MISSED, catchesUp ? "once" : "skip");
    }

    /**
     * As in cron, a time of day is due once on the days when clocks change, even if it is skipped or comes twice, while
     * a schedule for every hour keeps its pace.
     */
    Instant nextAfter(Instant after) {
        String[] given = expression.split("\\s+", -1);
        String sixFields = given.length == 5 ? "0 " + expression : expression;
        CronExpression cron = CronExpression.parse(sixFields);
        if (sixFields.matches("@hourly|\\S+\\s+\\S+\\s+\\*\\s.*")) {
            return due(cron.next(after.atZone(zone))).toInstant();
        }
        LocalDateTime local = LocalDateTime.ofInstant(after, zone);
        Instant next;
        do {
            local = due(cron.next(local));
            next = local.atZone(zone).toInstant();
        } while (!next.isAfter(after));
        return next;
    }

    /** The last due time up to {@code now}, given one that has passed. */
    Instant latest(Instant passed, Instant now) {
        // Looks back ever further, so that a long outage is not walked through second by second.
        Instant latest = passed;
        for (Duration back = Duration.ofMinutes(1); now.minus(back).isAfter(passed); back = back.multipliedBy(2)) {
            Instant recent = nextAfter(now.minus(back));
            if (!recent.isAfter(now)) {
                latest = recent;
                break;
            }
        }
        for (Instant next = nextAfter(latest); !next.isAfter(now); next = nextAfter(latest)) {
            latest = next;
        }
        return latest;
    }

    private static <T> T due(@Nullable T time) {
        if (time == null) {
            throw new IllegalArgumentException("it is never due");
        }
        return time;
    }
}
