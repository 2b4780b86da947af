package dev.landfall.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConcurrencyTest {
    /** Splits below 100 are the small ones. */
    private static Map<Boolean, Long> threadsBySmallness(int small) {
        List<Integer> splits = IntStream.range(100 - small, 120).boxed().toList();
        List<Map.Entry<Boolean, Thread>> done = new CopyOnWriteArrayList<>();
        new Concurrency(2, 8)
                .each(splits, split -> split < 100, split -> done.add(Map.entry(split < 100, Thread.currentThread())));
        assertThat(done).hasSameSizeAs(splits);
        return done.stream().distinct().collect(Collectors.groupingBy(Map.Entry::getKey, Collectors.counting()));
    }

    @Test
    void aCeilingOrALostConnectionKeepsARunToItsChannels() {
        Options plain = Options.restore(Map.of());
        Options capped = Options.restore(Map.of("max-rows-per-second", List.of("100")));
        int channels = SyncOptions.channels(plain);

        assertThat(Concurrency.forDatabase(plain, false).of(1000)).isEqualTo(8);
        assertThat(Concurrency.forDatabase(plain, true).of(1000)).isEqualTo(channels);
        assertThat(Concurrency.forDatabase(capped, false).of(1000)).isEqualTo(channels);
    }

    @Test
    void onlyManySmallTablesGetMoreThreadsThanThereAreChannels() {
        assertThat(threadsBySmallness(100)).isEqualTo(Map.of(true, 8L, false, 2L));
        assertThat(threadsBySmallness(32)).isEqualTo(Map.of(true, 4L, false, 2L));
        assertThat(threadsBySmallness(10)).containsEntry(true, 2L);
    }
}
