package dev.landfall.connector.source;

import java.util.Set;

/**
 * What a kind of source can do. The engine refuses, before a row moves, whatever needs a feature that is not declared.
 */
public record SourceCapabilities(Set<Feature> features) {
    /** What some sources offer besides reading whole tables. */
    public enum Feature {
        /**
         * The source is a database that evaluates the user's SQL: {@link Selection#where}, {@link
         * Selection#expressions} and {@link Source#query}. Several such sources can be merged as shards.
         */
        SQL,
        /**
         * The source implements {@link Scan#since}, so a run can read only the rows whose cursor column has advanced.
         */
        CURSOR,
        /**
         * The source itself tells which records are new, as a folder of files does. {@link Source#scan} is given the
         * position that the last scan ended at. Such a source has no catalog: it finds its columns in the records, and
         * its tables may come and go.
         */
        OWN_POSITION,
        /** {@link Scan#split} can make several splits, which are read at the same time. */
        PARALLEL_SPLITS,
        /**
         * The source makes {@link SplitPlan#resumable} plans, so an interrupted load keeps the splits that it has
         * finished.
         */
        RESUMABLE_SPLITS,
        /**
         * Another scan gives the same rows as long as no one changes them, so {@code verify} can compare them with a
         * target.
         */
        REREAD,
        /**
         * Workers on other machines can read the splits, with {@link Scan#exportState} and {@link Scan#importState}.
         */
        REMOTE_WORKERS,
        /** The change source reads a database's log, so it delivers updates and deletes as well as new rows. */
        CHANGE_CAPTURE
    }

    public SourceCapabilities {
        features = Set.copyOf(features);
    }

    /** A source with these features. With none, its tables are read whole, each by one thread. */
    public static SourceCapabilities of(Feature... features) {
        return new SourceCapabilities(Set.of(features));
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }
}
