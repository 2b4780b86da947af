package dev.landfall.writer;

import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.ledger.Ledger;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.SchemaChange;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.Widening;
import dev.landfall.core.target.Target;
import dev.landfall.core.target.TargetTable;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.mysql.MySqlWarehouse;
import dev.landfall.writer.postgres.PostgresWarehouse;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One kind of database as a target. Thread-safe. {@link Target} says what the methods of the same names do. */
public interface Warehouse extends AutoCloseable {
    /** The URL schemes that {@link #open} serves. */
    List<String> SCHEMES = Stream.concat(PostgresDialect.SCHEMES.stream(), MySqlDialect.SCHEMES.stream())
            .toList();

    static Warehouse open(Endpoint endpoint, int channels) {
        return MySqlDialect.SCHEMES.contains(endpoint.scheme())
                ? new MySqlWarehouse(endpoint, channels)
                : new PostgresWarehouse(endpoint, channels);
    }

    Database database();

    Ledger ledger();

    String defaultSchema();

    void createSchema(String schema);

    /** The table as it is now, with its primary key. */
    Optional<TableSchema> describe(TablePath path);

    boolean mayHaveRows(TablePath path);

    boolean exists(TablePath path);

    OptionalLong countRows(TablePath path, long limit);

    default List<String> brokenViews() {
        return List.of();
    }

    default List<String> boundViews(TablePath path, @Nullable String column) {
        return List.of();
    }

    /** The columns of an existing table that the server computes. */
    List<String> generatedColumns(TablePath path);

    /** The columns of an existing table that {@code SELECT *} leaves out. */
    default List<String> invisibleColumns(TablePath path) {
        return List.of();
    }

    Column withType(Column column, String spelling);

    /** The model with the types that {@link #describe} would give, had the table been created from it. */
    TableSchema stored(TableSchema model);

    /** A {@link #stored} column's type, in the form in which {@link #commonType} gives a new one. */
    default DataType typeOf(Column stored) {
        return stored.type();
    }

    /** Like {@link Widening#common}, for the types as this database stores them. */
    Optional<DataType> commonType(Column current, Column incoming);

    List<String> ddl(TablePath path, SchemaChange change);

    /** The statements that give a table another name, perhaps in another schema. */
    List<String> rename(TablePath from, TablePath to);

    TargetTable table(TableDesign design);

    void discard(long loadId);

    @Override
    void close();
}
