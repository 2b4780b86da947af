package dev.landfall.engine.run;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.source.Source;
import dev.landfall.engine.source.Sources;
import dev.landfall.engine.target.ManagedTarget;

/** The open source and the open target of a sync. */
public record SourceAndTarget(Source source, ManagedTarget target) implements AutoCloseable {

    public static SourceAndTarget open(Options options) {

        ManagedTarget.connector(options);
        Source source = Sources.open(options);
        try {
            return new SourceAndTarget(source, ManagedTarget.open(options, SyncOptions.mostChannels(options)));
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
