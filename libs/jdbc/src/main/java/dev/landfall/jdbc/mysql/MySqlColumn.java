package dev.landfall.jdbc.mysql;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TypeKind;

/**
 * A column as MySQL or MariaDB has it.
 *
 * @param typeName the type's bare name in lower case, such as {@code varchar}
 * @param charset empty unless the column holds text
 * @param collation empty unless the column holds text
 */
public record MySqlColumn(Column model, String typeName, String charset, String collation) {
    public String name() {
        return model.name();
    }

    public TypeKind kind() {
        return model.type().kind();
    }

    /** Whether a query made for this column reads and compares the other one in the same way. */
    public boolean readsLike(MySqlColumn other) {
        return name().equals(other.name())
                && model.declaredType().equals(other.model.declaredType())
                && model.nullable() == other.model.nullable()
                && collation.equals(other.collation);
    }
}
