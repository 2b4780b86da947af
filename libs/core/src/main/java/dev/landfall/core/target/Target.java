package dev.landfall.core.target;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Ledger;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open warehouse. Thread-safe. */
public interface Target extends AutoCloseable {
    Ledger ledger();

    /** Creates a schema if it is missing. */
    void createSchema(String schema);

    /** The table as it is now. */
    Optional<TableSchema> describe(TablePath path);

    /**
     * Works out how a table comes to fit a model. Changes nothing.
     *
     * @param current what {@link #describe} gave
     * @param recorded the model of the table's last load, which tells the source's changes from the user's own
     * @throws LandfallException if the table cannot be made to fit
     */
    TargetTable table(TableModel wanted, @Nullable TableSchema current, @Nullable TableModel recorded);

    /** Removes whatever a load has staged. */
    void discard(long loadId);

    @Override
    void close();
}
