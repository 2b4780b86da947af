package dev.landfall.engine.throttle;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.option.RateOptions;
import dev.landfall.connector.row.Filtered;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.connector.util.RateLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThrottleTest implements Throttle.Timer {
    private static final long SECOND = 1_000_000_000;
    private static final TableSchema TABLE = new TableSchema(
            new TablePath("", "t"), List.of(Column.of("v", DataType.of(TypeKind.BYTES))), List.of(), null);

    private record Passed(long at, long rows, long bytes) {}

    private long now = Long.MAX_VALUE - SECOND;

    @Override
    public long now() {
        return now;
    }

    @Override
    public void sleep(long nanos) {
        now += nanos;
    }

    /** Batches of rows of uneven sizes, with a reject now and then. */
    private static SplitReader endless(Random random) {
        RowBatchBuilder rows = new RowBatchBuilder(TABLE);
        return new SplitReader() {
            @Override
            public RowBatch next() {
                while (!rows.isFull()) {
                    rows.beginRow();
                    if (random.nextInt(100) == 0) {
                        rows.putUnreadable(new byte[0], "Bad.");
                    } else {
                        rows.putBytes(new byte[random.nextInt(200)]);
                    }
                    rows.endRow();
                }
                return rows.build();
            }

            @Override
            public void close() {}
        };
    }

    @ParameterizedTest
    @CsvSource({
        "Infinity, 1",
        "Infinity, 10",
        "Infinity, 20000",
        "10240, Infinity",
        "5242880, Infinity",
        "5242880, 1000"
    })
    void threeChannelsStayUnderTheCeilingInAnyThreeSecondsAndWithinATenthOfIt(double bytes, double rows) {
        Random random = new Random(7);
        RateLimit rateLimit = new RateLimit(bytes, rows);
        Throttle throttle = new Throttle(rateLimit, this);
        List<SplitReader> channels = Stream.generate(() -> throttle.pace(endless(random), () -> false))
                .limit(3)
                .toList();
        long start = now;
        List<Passed> passed = new ArrayList<>();
        while (now - start < 20 * SECOND) {
            RowBatch slice = requireNonNull(channels.get(random.nextInt(3)).next());
            passed.add(new Passed(now - start, slice.read(), slice.offset(slice.size())));
            // Writing takes its time, and once it stalls for long, which must earn no burst.
            now += passed.size() == 5 ? SECOND / 2 : random.nextInt(15_000_000);
        }

        for (Passed first : passed) {
            assertThat(seconds(rateLimit, passed, first.at(), first.at() + 3 * SECOND))
                    .isLessThanOrEqualTo(3);
        }
        assertThat(seconds(rateLimit, passed, 0, SECOND)).isLessThanOrEqualTo(1);
        assertThat(seconds(rateLimit, passed, 0, 20 * SECOND)).isGreaterThanOrEqualTo(18);
    }

    private static double seconds(RateLimit rateLimit, List<Passed> passed, long from, long to) {
        List<Passed> within = passed.stream()
                .filter(slice -> slice.at() >= from && slice.at() <= to)
                .toList();
        return rateLimit.seconds(
                within.stream().mapToLong(Passed::bytes).sum(),
                within.stream().mapToLong(Passed::rows).sum());
    }

    @Test
    void slicesHaveEveryRowRejectAndCountOnce() {
        RowBatch batch = requireNonNull(endless(new Random(1)).next()).withCounts(3, new Filtered(2, 0));

        List<RowBatch> slices = new Throttle(new RateLimit(Double.POSITIVE_INFINITY, 500), this).slices(batch);

        assertThat(slices).allMatch(slice -> slice.size() + slice.rejects().size() <= 10);
        assertThat(slices.stream().flatMap(ThrottleTest::rows))
                .containsExactlyElementsOf(rows(batch).toList());
        assertThat(slices.stream().flatMap(slice -> slice.rejects().stream()))
                .containsExactlyElementsOf(batch.rejects());
        assertThat(slices.stream().mapToInt(RowBatch::read).sum()).isEqualTo(batch.read());
        assertThat(slices.stream().mapToInt(RowBatch::zeroDates).sum()).isEqualTo(3);
    }

    private static Stream<String> rows(RowBatch batch) {
        return IntStream.range(0, batch.size()).mapToObj(row -> batch.position(row) + " " + batch.texts(row));
    }

    @Test
    void aWaitEndsWhenTheRowsAreNoLongerWanted() {
        long start = now;

        new Throttle(new RateLimit(1, 1), this)
                .await(requireNonNull(endless(new Random(1)).next()), () -> now - start > SECOND);

        assertThat(now - start).isBetween(SECOND, 2 * SECOND);
    }

    @ParameterizedTest
    @CsvSource({"5MB, 5242880", "500kb, 512000", "1.5GB, 1610612736", "100, 100"})
    void sizesArePowersOf1024(String typed, long bytes) {
        assertThat(RateOptions.MAX_RATE.parser().apply(typed)).isEqualTo(bytes);
    }
}
