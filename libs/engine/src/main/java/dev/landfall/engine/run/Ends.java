package dev.landfall.engine.run;

import dev.landfall.core.connector.Connector;
import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.source.Source;
import dev.landfall.core.target.Target;
import dev.landfall.core.target.TargetConnector;
import dev.landfall.engine.options.EndpointOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.source.Sources;

/** A job's source and target, open. */
public record Ends(Source source, Target target) implements AutoCloseable {

    public static Ends open(Options options) {

        Endpoint to = EndpointOptions.TARGET.resolve(options);

        TargetConnector targets = Connector.find(TargetConnector.class, to);
        Source source = Sources.open(options);
        try {
            return new Ends(source, targets.open(to, SyncOptions.channels(options)));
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
