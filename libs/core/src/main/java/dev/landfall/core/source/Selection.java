package dev.landfall.core.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a table to read, and what identifies them.
 *
 * @param where a condition in the source's own language
 * @param key columns, as the user typed them, that stand in for the table's own key; or empty
 */
public record Selection(@Nullable String where, List<String> key) {
    public static final Selection ALL = new Selection(null, List.of());
}
