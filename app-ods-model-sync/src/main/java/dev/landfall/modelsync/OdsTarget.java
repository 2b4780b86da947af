package dev.landfall.modelsync;

import dev.landfall.core.ledger.Ledger;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.target.Target;
import dev.landfall.core.target.TargetTable;
import dev.landfall.writer.Warehouse;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A warehouse with model sync in front of it. */
record OdsTarget(Warehouse warehouse) implements Target {
    @Override
    public Ledger ledger() {
        return warehouse.ledger();
    }

    @Override
    public void createSchema(String schema) {
        warehouse.createSchema(schema);
    }

    @Override
    public Optional<TableSchema> describe(TablePath path) {
        return warehouse.describe(path);
    }

    @Override
    public TargetTable table(TableModel wanted, @Nullable TableSchema current, @Nullable TableModel recorded) {
        return warehouse.table(
                new ModelComparison(warehouse::storedType, warehouse::commonType).design(wanted, current, recorded));
    }

    @Override
    public void discard(long loadId) {
        warehouse.discard(loadId);
    }

    @Override
    public void close() {
        warehouse.close();
    }
}
