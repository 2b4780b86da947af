package dev.landfall.contract.engine;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.target.Target;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.TargetConnector;
import java.util.List;

/** Stands in for the connector of a sync's target, and gives the engine a target that is watched. */
public final class WatchedConnector implements TargetConnector {
    private final TargetWatcher watcher = SuiteClassLoader.watcher();
    private final TargetConnector real = watcher.connector();

    @Override
    public List<String> schemes() {
        return real.schemes();
    }

    @Override
    public List<Option<?>> options() {
        return real.options();
    }

    @Override
    public TargetCapabilities capabilities() {
        return real.capabilities();
    }

    @Override
    public Target open(Endpoint endpoint, Options options, int channels) {
        return watcher.watch(() -> real.open(endpoint, options, channels));
    }
}
