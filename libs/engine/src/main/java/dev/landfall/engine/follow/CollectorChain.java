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

/** What happens to a change source's rows before they leave its process: throttling, transforms, and the leaving out of columns. */
public final class CollectorChain {
    /** The options that every source has for it. */
    public static final List<Option<?>> OPTIONS = List.of(
            TransformOptions.SELECT, TransformOptions.TRANSFORM, RateOptions.MAX_RATE, RateOptions.MAX_ROWS_PER_SECOND);

    private final @Nullable Transforms transforms;
    private final @Nullable Throttle throttle;
    private final ExcludedColumns excluded;
    private final boolean throughBroker;
    private final boolean hasCatalog;

    /** Checks the options. */
    public CollectorChain(ChangeSource changeSource, Options options, boolean throughBroker) {
        Transforms given = new Transforms(options);
        RateLimit rateLimit = RateLimit.of(options);
        this.transforms = given.isNone() || changeSource.transformsAsItReads() ? null : given;
        this.throttle = rateLimit.isNone() ? null : new Throttle(rateLimit);
        this.excluded = ExcludedColumns.of(options);
        this.throughBroker = throughBroker;
        this.hasCatalog = changeSource.transformsAsItReads();
    }

    /** The collector itself, if there is nothing to do. */
    public Collector before(Collector collector) {
        Collector shaped =
                excluded.patterns().isEmpty() ? collector : new ExcludingCollector(collector, excluded, hasCatalog);
        Collector transformed =
                transforms == null ? shaped : new TransformingCollector(shaped, transforms, throughBroker);
        return throttle == null ? transformed : new ThrottledCollector(transformed, throttle);
    }
}
