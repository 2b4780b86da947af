package dev.landfall.engine.run;

import dev.landfall.core.connector.Connector;
import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.source.RecordSource;
import dev.landfall.core.source.Source;
import dev.landfall.core.target.Target;
import dev.landfall.core.target.TargetConnector;
import dev.landfall.engine.options.EndpointOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.source.Sources;
import java.util.function.Consumer;

/** A job's source and target, open. */
public record Ends(Source source, Target target) implements AutoCloseable {

    public static Ends open(Options options) {

        Endpoint to = EndpointOptions.TARGET.resolve(options);

        TargetConnector targets = Connector.find(TargetConnector.class, to);
        Source source = Sources.open(options);
        try {
            return new Ends(source, targets.open(to, SyncOptions.mostChannels(options)));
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

    void tellWaits(Consumer<String> notices) {
        if (source instanceof RecordSource records) {
            records.tellWaits(notices);
        }
    }
}
