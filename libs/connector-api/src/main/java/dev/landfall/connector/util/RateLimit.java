package dev.landfall.connector.util;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.RateOptions;

/** The most bytes and rows a second, either of which may be infinite. Fractions let processes share out a job's. */
public record RateLimit(double bytes, double rows) {
    public static RateLimit of(Options options) {
        return new RateLimit(
                options.get(RateOptions.MAX_RATE).map(Long::doubleValue).orElse(Double.POSITIVE_INFINITY),
                options.get(RateOptions.MAX_ROWS_PER_SECOND)
                        .map(Integer::doubleValue)
                        .orElse(Double.POSITIVE_INFINITY));
    }

    public boolean isNone() {
        return Double.isInfinite(bytes) && Double.isInfinite(rows);
    }

    /** The least time that so much may take. */
    public double seconds(long someBytes, long someRows) {
        return Math.max(someBytes / bytes, someRows / rows);
    }
}
