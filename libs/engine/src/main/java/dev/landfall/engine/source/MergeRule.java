package dev.landfall.engine.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.connector.schema.TablePath;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One {@code --merge} option, parsed.
 *
 * @param schema the schemas that the rule matches, or null if the tables of each schema are merged separately
 * @param merged the name of the merged table. Its schema is used only if the rule names schemas
 */
record MergeRule(String typed, @Nullable Glob schema, Glob table, TablePath merged) {
    private static final Pattern FORM = Pattern.compile("(?s)(?:([^=*?]+)=)?(?:([^.=]+)\\.)?([^=]+)");

    static MergeRule parse(String typed) {
        Matcher parts = FORM.matcher(typed);
        String name = !parts.matches()
                ? ""
                : parts.group(1) == null ? stem(parts.group(3)) : parts.group(1).strip();
        if (name.isEmpty()) {
            throw LandfallException.usage(
                    "--merge %s gives the merged table no name. Write it like orders_* or orders=orders_??."
                            .formatted(typed));
        }
        String schema = parts.group(2);
        boolean named = parts.group(1) != null;
        return new MergeRule(
                typed,
                schema == null ? null : Glob.of(schema),
                Glob.of(parts.group(3)),
                new TablePath(schema == null || (named && Glob.hasWildcard(schema)) ? "" : stem(schema), name));
    }

    /** The pattern without its wildcards, and without the separators that they leave stray. */
    private static String stem(String pattern) {
        return pattern.replaceAll("^[_$ -]*[*?][*?_$ -]*|[_$ -]*[*?][*?_$ -]*$", "")
                .replaceAll("([_$ -])[*?]+[_$ -]", "$1")
                .replaceAll("[*?]", "");
    }

    /**
     * The merged table that a table belongs to, if this rule matches it. In a source without schemas, the database's
     * name counts as the schema.
     */
    Optional<TablePath> apply(String database, TablePath path) {
        boolean schemas = !path.schema().isEmpty();
        if (!table.matches(path.name()) || (schema != null && !schema.matches(schemas ? path.schema() : database))) {
            return Optional.empty();
        }
        return Optional.of(schema == null || !schemas ? new TablePath(path.schema(), merged.name()) : merged);
    }
}
