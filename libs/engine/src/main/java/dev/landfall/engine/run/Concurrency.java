package dev.landfall.engine.run;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.util.Channels;
import dev.landfall.connector.util.RateLimit;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Decides how many tables are worked on at once. A small table spends its time waiting for the source and not on a
 * core, so many small tables are worth more sessions than there are channels.
 *
 * @param most the greatest number of threads for small tables
 */
public record Concurrency(int channels, int most) {
    /** A further session is opened only for this many tables, since fewer would not repay the time of its login. */
    private static final int TABLES_A_SESSION = 8;

    /**
     * Allows more threads than channels, with two exceptions. Where a server limits a login's sessions, the further
     * threads wait for a session, and give up after some seconds. So there are none under a rate limit, which makes
     * small tables slow, and none once the run has had to reconnect.
     */
    static Concurrency forDatabase(Options options, boolean reconnected) {
        int channels = SyncOptions.channels(options);
        return new Concurrency(
                channels,
                reconnected || !RateLimit.of(options).isNone() ? channels : SyncOptions.mostChannels(options));
    }

    int of(int tables) {
        return Math.max(channels, Math.min(most, tables / TABLES_A_SESSION));
    }

    /**
     * Does the work for each split. If there are many small splits, they go first and by themselves, so that none of
     * them waits behind a large split for a session.
     */
    public <T> void each(List<T> splits, Predicate<T> isSmall, Consumer<T> work) {
        List<T> small = splits.stream().filter(isSmall).toList();
        if (of(small.size()) == channels) {
            Channels.each(channels, splits, work);
        } else {
            Channels.each(of(small.size()), small, work);
            Channels.each(channels, splits.stream().filter(isSmall.negate()).toList(), work);
        }
    }
}
