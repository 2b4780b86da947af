package dev.landfall.writer.mysql;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.TableDefinition;
import org.jspecify.annotations.Nullable;

/**
 * The table that holds a load's rows until they are published, in the target's real types and collations.
 *
 * @param twinOf if it is built to take the target's place, with its key and all else, the definition that the target
 *     must still have then. Otherwise null, and each row says where it was read.
 */
record StagingTable(TablePath path, @Nullable TableDefinition twinOf) {
    static final String POSITION = "_landfall_position";

    String name() {
        return MySqlDialect.INSTANCE.quote(path);
    }

    boolean keepsPositions() {
        return twinOf == null;
    }
}
