package dev.landfall.engine.plan;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SqlZone;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.engine.source.Sources;
import dev.landfall.engine.target.ManagedTarget;
import org.jspecify.annotations.Nullable;

/** Opens a target for reading, so that its rows can be compared with a source's. */
public final class TargetReaders {
    private TargetReaders() {}

    /** A SQL database evaluates conditions in the given zone, or else in UTC. */
    public static Source open(Options options, ManagedTarget target, @Nullable SqlZone zone) {
        return target.capabilities().has(TargetCapabilities.Feature.SQL)
                ? Sources.openTarget(options, zone)
                : target.readBack();
    }
}
