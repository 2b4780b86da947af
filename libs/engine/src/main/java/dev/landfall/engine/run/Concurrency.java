package dev.landfall.engine.run;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.util.Channels;
import dev.landfall.connector.util.RateLimit;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * How many tables are at work at once. A small table spends its time waiting for the source's answers rather than on a
 * core, so many of them are worth more sessions than there are channels.
 */
public record Concurrency(int channels, int most) {
    /** Fewer would not repay a login. */
    private static final int TABLES_A_SESSION = 8;

    /**
     * Where a login's sessions are limited, the threads beyond that limit wait for one, and only for some seconds. So
     * there are none under a ceiling, which makes small tables slow, and none once the run has had to connect anew.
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

    /** Many small splits go first and by themselves: where a server limits its sessions, none then waits long for one. */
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
