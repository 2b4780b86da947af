package dev.landfall.reader.split;

import static java.util.stream.Collectors.joining;

import dev.landfall.jdbc.connection.Session;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A unique integer key that uses at least half of the numbers in its span. No stretch of it can then hold more than twice
 * its share of the rows, so equal stretches make good splits.
 */
record DenseKey(BigInteger lowest, BigInteger span, long estimatedRows) {
    private static final int WINDOWS = 32;
    private static final int WINDOW = 128;

    /** Counts the keys in a few short windows across the span, since the server's statistics may be stale. */
    static Optional<DenseKey> probe(Session session, Rows rows, SplitColumn column) {
        String key = column.expression();
        List<BigInteger> ends = session.query(
                        rows.select("coalesce(min(%1$s), 0), coalesce(max(%1$s), 0)".formatted(key)),
                        row -> List.of(new BigInteger(row.getString(1)), new BigInteger(row.getString(2))))
                .get(0);
        DenseKey guess =
                new DenseKey(ends.get(0), ends.get(1).subtract(ends.get(0)).add(BigInteger.ONE), 0);
        if (guess.span.compareTo(BigInteger.valueOf(WINDOWS * WINDOW)) < 0) {
            return Optional.empty();
        }
        long found = session.number(IntStream.range(0, WINDOWS)
                .mapToObj(i -> guess.at(i, WINDOWS))
                .map(from -> rows.where(key + " between " + from + " and " + from.add(BigInteger.valueOf(WINDOW - 1)))
                        .select("count(*)"))
                .collect(joining(") + (", "select (", ")")));
        double density = (double) found / (WINDOWS * WINDOW);
        return density < 0.5
                ? Optional.empty()
                : Optional.of(new DenseKey(guess.lowest, guess.span, Math.round(guess.span.doubleValue() * density)));
    }

    List<List<String>> bounds(int ranges) {
        return IntStream.range(1, ranges)
                .mapToObj(i -> List.of(at(i, ranges).toString()))
                .distinct()
                .toList();
    }

    private BigInteger at(int part, int parts) {
        return lowest.add(span.multiply(BigInteger.valueOf(part)).divide(BigInteger.valueOf(parts)));
    }
}
