package dev.landfall.jdbc.postgres;

import dev.landfall.core.schema.Column;

/**
 * A column as PostgreSQL has it.
 *
 * @param readAsText whether the packed value is the output function's text rather than the binary form
 * @param signature differs whenever the column's number, name, type, collation or nullability does
 */
public record PostgresColumn(Column model, Origin origin, boolean readAsText, boolean collatable, String signature) {
    /** Where the column's type comes from, once its domains are looked through. */
    public enum Origin {
        BUILT_IN,
        COMPOSITE,
        OTHER
    }

    public String name() {
        return model.name();
    }
}
