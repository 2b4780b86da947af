package dev.landfall.jdbc.postgres;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A column as PostgreSQL has it.
 *
 * @param readAsText whether the packed value is the output function's text rather than the binary form
 * @param type the OID of its own type, which may be a domain
 * @param collation as {@code pg_collation_for} spells it, or null if its type has none
 * @param signature differs whenever the column's number, name, type, collation or nullability does
 */
public record PostgresColumn(
        Column model,
        Origin origin,
        boolean readAsText,
        long type,
        @Nullable String collation,
        String signature) {
    /** Where the column's type comes from, once its domains are looked through. */
    public enum Origin {
        BUILT_IN,
        COMPOSITE,
        OTHER
    }

    PostgresColumn withType(DataType logical) {
        return new PostgresColumn(model.readAs(logical), origin, readAsText, type, collation, signature);
    }

    public String name() {
        return model.name();
    }
}
