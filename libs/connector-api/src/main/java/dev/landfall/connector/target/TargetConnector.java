package dev.landfall.connector.target;

import dev.landfall.connector.Connector;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Options;

/** Opens the targets of some URL schemes. */
public interface TargetConnector extends Connector {
    /** What these targets can do. The planner refuses anything else before a row moves. */
    TargetCapabilities capabilities();

    /**
     * Connects, or fails within seconds. Changes nothing.
     *
     * @param channels the most threads that will use the target at once
     */
    Target open(Endpoint endpoint, Options options, int channels);

    /** Opens the target and closes it again. */
    @Override
    default String check(Endpoint endpoint, Options options) {
        open(endpoint, options, 1).close();
        return "Opened the target.";
    }
}
