package dev.landfall.engine.run;

import dev.landfall.core.connector.Connector;
import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.SourceConnector;
import dev.landfall.core.target.Target;
import dev.landfall.core.target.TargetConnector;
import dev.landfall.engine.options.EndpointOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;

/** A job's source and target, open. */
public record Ends(Source source, Target target) implements AutoCloseable {

    public static Ends open(Options options) {
        Endpoint from = EndpointOptions.SOURCE.resolve(options);
        Endpoint to = EndpointOptions.TARGET.resolve(options);
        SourceConnector sources = Connector.find(SourceConnector.class, from);
        TargetConnector targets = Connector.find(TargetConnector.class, to);
        int channels = SyncOptions.channels(options);
        Source source = sources.open(from, channels);
        try {
            return new Ends(source, targets.open(to, channels));
        } catch (RuntimeException e) {
            source.close();
            throw e;
        }
    }

    @Override
    public void close() {
        try (target) {
            source.close();
        }
    }
}
