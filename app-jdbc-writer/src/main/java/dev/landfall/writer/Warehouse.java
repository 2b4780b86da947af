package dev.landfall.writer;

import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.SqlTarget;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.ledger.TransactionalTarget;
import java.util.List;

/**
 * A SQL database that is a target and holds its own ledger. PostgreSQL and MySQL implement it, and the default methods
 * have the SQL that both spell alike.
 */
public interface Warehouse extends SqlTarget, TransactionalTarget {
    Database database();

    /** Returns the statements for a change that results from comparing two models. */
    List<String> alter(TablePath path, SchemaChange change);

    /** Returns the statements that give a table another name, perhaps in another schema. */
    List<String> rename(TablePath from, TablePath to);

    @Override
    default List<String> ddl(TablePath path, SchemaChange change) {
        Dialect sql = database().dialect();
        if (change instanceof SchemaChange.RenameColumn rename) {
            return List.of("ALTER TABLE %s RENAME COLUMN %s TO %s"
                    .formatted(sql.quote(path), sql.quote(rename.from()), sql.quote(rename.to())));
        } else if (change instanceof SchemaChange.DropColumn drop) {
            return List.of("ALTER TABLE %s DROP COLUMN %s".formatted(sql.quote(path), sql.quote(drop.column())));
        } else if (change instanceof SchemaChange.RenameTable rename) {
            return rename(path, rename.to());
        } else if (change instanceof SchemaChange.DropTable) {
            return List.of("DROP TABLE " + sql.quote(path));
        }
        return alter(path, change);
    }

    @Override
    default boolean hasValues(TablePath path, String column) {
        Dialect sql = database().dialect();
        return database()
                .call(session -> session.test("select exists (select 1 from %s where %s is not null)"
                        .formatted(sql.quote(path), sql.quote(column))));
    }

    @Override
    default void execute(List<String> statements) {
        database().transact(session -> statements.forEach(session::execute));
    }
}
