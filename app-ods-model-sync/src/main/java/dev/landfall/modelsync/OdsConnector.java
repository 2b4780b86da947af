package dev.landfall.modelsync;

import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.target.Target;
import dev.landfall.core.target.TargetConnector;
import dev.landfall.writer.Warehouse;
import java.util.List;

/** Opens a warehouse whose tables follow their sources' models. */
public final class OdsConnector implements TargetConnector {
    @Override
    public List<String> schemes() {
        return Warehouse.SCHEMES;
    }

    @Override
    public Target open(Endpoint endpoint, int channels) {
        return new OdsTarget(Warehouse.open(endpoint, channels));
    }
}
