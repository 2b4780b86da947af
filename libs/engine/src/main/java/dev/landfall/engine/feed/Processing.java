package dev.landfall.engine.feed;

import dev.landfall.engine.options.Option;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.RateOptions;
import dev.landfall.engine.options.TransformOptions;
import dev.landfall.engine.plan.ExcludedColumns;
import dev.landfall.engine.throttle.Ceiling;
import dev.landfall.engine.throttle.Throttle;
import dev.landfall.engine.transform.Transforms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What happens to a feed's rows before they leave its process: throttling, transforms, and the leaving out of columns. */
public final class Processing {
    /** The options that every source has for it. */
    public static final List<Option<?>> OPTIONS = List.of(
            TransformOptions.SELECT, TransformOptions.TRANSFORM, RateOptions.MAX_RATE, RateOptions.MAX_ROWS_PER_SECOND);

    private final @Nullable Transforms transforms;
    private final @Nullable Throttle throttle;
    private final ExcludedColumns excluded;
    private final boolean throughBroker;
    private final boolean hasCatalog;

    /** Checks the options. */
    public Processing(Feed feed, Options options, boolean throughBroker) {
        Transforms given = new Transforms(options);
        Ceiling ceiling = Ceiling.of(options);
        this.transforms = given.isNone() || feed.transformsAsItReads() ? null : given;
        this.throttle = ceiling.isNone() ? null : new Throttle(ceiling);
        this.excluded = ExcludedColumns.of(options);
        this.throughBroker = throughBroker;
        this.hasCatalog = feed.transformsAsItReads();
    }

    /** The outlet itself, if there is nothing to do. */
    public Outlet before(Outlet outlet) {
        Outlet shaped = excluded.patterns().isEmpty() ? outlet : new ShapingOutlet(outlet, excluded, hasCatalog);
        Outlet transformed = transforms == null ? shaped : new TransformingOutlet(shaped, transforms, throughBroker);
        return throttle == null ? transformed : new ThrottledOutlet(transformed, throttle);
    }
}
