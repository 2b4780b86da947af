package dev.landfall.connector.source;

import dev.landfall.connector.schema.TablePath;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A table as its source lists it.
 *
 * @param descendants the tables that inherit from this table, at any depth. Their rows are read as if they were its own
 * @param apart the descendants whose rows are left out, together with the rows of their own descendants
 */
public record SourceTable(TablePath path, Kind kind, List<TablePath> descendants, List<TablePath> apart) {
    /** A table that is read with no rows but its own. */
    public SourceTable(TablePath path, Kind kind) {
        this(path, kind, List.of(), List.of());
    }

    /** Returns this table with the rows of further descendants left out. */
    public SourceTable without(Predicate<TablePath> leftOut) {
        return new SourceTable(
                path,
                kind,
                descendants,
                descendants.stream()
                        .filter(leftOut.or(Set.copyOf(apart)::contains))
                        .toList());
    }

    public boolean readsDescendants() {
        return apart.size() < descendants.size();
    }

    /** What a listed table is. Only a {@link #TABLE} is synced when the user has not named it. */
    public enum Kind {
        TABLE,
        /** A view, or a table whose rows live elsewhere. */
        VIEW,
        /** A part of a table that is itself listed. */
        PARTITION
    }
}
