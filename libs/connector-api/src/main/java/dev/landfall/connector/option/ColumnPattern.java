package dev.landfall.connector.option;

import dev.landfall.connector.name.Glob;
import dev.landfall.connector.schema.TablePath;
import org.jspecify.annotations.Nullable;

/** {@code column} or {@code table.column}, with wildcards in either. */
public record ColumnPattern(@Nullable String table, String column) {

    public static ColumnPattern of(String text) {
        int dot = text.lastIndexOf('.');
        return dot < 0
                ? new ColumnPattern(null, text)
                : new ColumnPattern(text.substring(0, dot), text.substring(dot + 1));
    }

    public boolean isFor(TablePath path) {
        return table == null
                || Glob.of(table).matches(path.name())
                || Glob.of(table).matches(path.toString());
    }

    public boolean matches(TablePath path, String name) {
        return isFor(path) && Glob.of(column).matches(name);
    }
}
