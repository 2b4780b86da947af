package dev.landfall.connector.schema;

/**
 * A table as the ODS knows it.
 *
 * @param source the source's prefix in the ODS
 */
public record SourceName(String source, TablePath table) {
    @Override
    public String toString() {
        return (source.isEmpty() ? "" : source + ".") + (table.inDefaultSchema() ? table.name() : table);
    }
}
