package dev.landfall.writer;

import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.ledger.Ledger;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.Widening;
import dev.landfall.core.target.TargetTable;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.postgres.PostgresWarehouse;
import java.util.List;
import java.util.Optional;

/** One kind of database as a target. Thread-safe. */
public interface Warehouse extends AutoCloseable {
    /** The URL schemes that {@link #open} serves. */
    List<String> SCHEMES = PostgresDialect.SCHEMES;

    static Warehouse open(Endpoint endpoint, int channels) {
        return new PostgresWarehouse(endpoint, channels);
    }

    Ledger ledger();

    /** Creates a schema if it is missing. */
    void createSchema(String schema);

    /** The table as it is now, with its primary key. */
    Optional<TableSchema> describe(TablePath path);

    /** The type that {@link #describe} would give for a column created with this one. */
    DataType storedType(DataType type);

    /** Like {@link Widening#common}, for the types as this database stores them. */
    Optional<DataType> commonType(DataType current, DataType incoming);

    TargetTable table(TableDesign design);

    /** Drops a load's staging table, if it is there. */
    void discard(long loadId);

    @Override
    void close();
}
