package dev.landfall.verify;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Source;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.plan.TargetReaders;
import dev.landfall.engine.source.Sources;
import dev.landfall.engine.target.ManagedTarget;

/**
 * The two sources through which a check reads.
 *
 * @param warehouse the target, opened as a source
 */
record Readers(Source source, Source warehouse) implements AutoCloseable {
    /** Opens both as a recorded job saw them: with its query or merge, and in the zone that its SQL ran in. */
    static Readers openAs(Options options, ManagedTarget target, Options settings, TablePath table) {
        Source source = Sources.openAs(options, settings, table);
        try {
            return new Readers(source, TargetReaders.open(options, target, JobOptions.targetZone(settings)));
        } catch (RuntimeException e) {
            source.close();
            throw e;
        }
    }

    /** Makes the reads that follow see what has been committed by now. */
    void release() {
        source.release();
        warehouse.release();
    }

    @Override
    public void close() {
        try (warehouse) {
            source.close();
        }
    }
}
