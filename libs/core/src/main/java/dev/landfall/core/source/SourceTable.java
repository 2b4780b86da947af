package dev.landfall.core.source;

import dev.landfall.core.schema.TablePath;

/** A table as its source lists it. */
public record SourceTable(TablePath path, Kind kind) {
    /** Only a {@link #TABLE} is read without being named. */
    public enum Kind {
        TABLE,
        /** A view, or a table whose rows live elsewhere. */
        VIEW,
        /** A part of a table that is itself listed. */
        PARTITION
    }
}
