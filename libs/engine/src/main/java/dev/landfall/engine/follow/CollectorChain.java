package dev.landfall.engine.follow;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.RateOptions;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.util.RateLimit;
import dev.landfall.engine.throttle.Throttle;
import dev.landfall.transform.ExcludedColumns;
import dev.landfall.transform.Transforms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds the collectors that a change source's rows pass through before they leave its process. In order, they throttle
 * the rows, transform them, and drop the excluded columns.
 */
public final class CollectorChain {
    /** The options of this chain, which every source app takes. */
    public static final List<Option<?>> OPTIONS = List.of(
            TransformOptions.SELECT, TransformOptions.TRANSFORM, RateOptions.MAX_RATE, RateOptions.MAX_ROWS_PER_SECOND);

    private final @Nullable Transforms transforms;
    private final @Nullable Throttle throttle;
    private final ExcludedColumns excluded;
    private final boolean throughBroker;
    private final boolean hasCatalog;

    /**
     * Checks the options.
     *
     * @param throughBroker whether another process will write the rows
     */
    public CollectorChain(ChangeSource changeSource, Options options, boolean throughBroker) {
        Transforms given = new Transforms(options);
        RateLimit rateLimit = RateLimit.of(options);
        this.transforms = given.isNone() || changeSource.transformsAsItReads() ? null : given;
        this.throttle = rateLimit.isNone() ? null : new Throttle(rateLimit);
        this.excluded = ExcludedColumns.of(options);
        this.throughBroker = throughBroker;
        this.hasCatalog = changeSource.transformsAsItReads();
    }

    /** Puts the chain in front of a collector. If the chain has nothing to do, this returns the collector itself. */
    public Collector before(Collector collector) {
        Collector shaped =
                excluded.patterns().isEmpty() ? collector : new ExcludingCollector(collector, excluded, hasCatalog);
        Collector transformed =
                transforms == null ? shaped : new TransformingCollector(shaped, transforms, throughBroker);
        return throttle == null ? transformed : new ThrottledCollector(transformed, throttle);
    }
}
