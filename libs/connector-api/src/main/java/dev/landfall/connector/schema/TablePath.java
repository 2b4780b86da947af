package dev.landfall.connector.schema;

import java.util.Comparator;

/**
 * Where a table is within its database.
 *
 * @param schema empty where the database has no schemas
 */
public record TablePath(String schema, String name) implements Comparable<TablePath> {
    /** The table under which rejects list the messages that could not be read. */
    public static final TablePath UNREADABLE = new TablePath("_landfall", "unreadable");

    private static final Comparator<TablePath> ORDER =
            Comparator.comparing(TablePath::schema).thenComparing(TablePath::name);

    /** Whether the table's name alone is enough to find it. */
    public boolean inDefaultSchema() {
        return schema.isEmpty() || schema.equals("public");
    }

    @Override
    public int compareTo(TablePath other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return schema.isEmpty() ? name : schema + "." + name;
    }
}
