package dev.landfall.core.target;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Ledger;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.SchemaChange;
import dev.landfall.core.schema.TableEdit;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An open warehouse. Thread-safe. */
public interface Target extends AutoCloseable {
    Ledger ledger();

    /** Where tables land unless the user says otherwise. */
    String defaultSchema();

    /** Creates a schema if it is missing. */
    void createSchema(String schema);

    /** The table as it is now. */
    Optional<TableSchema> describe(TablePath path);

    /** The columns of an existing table that {@code SELECT *} leaves out. */
    List<String> invisibleColumns(TablePath path);

    /** Whether a table that exists has any row, or a policy that would hide one. */
    boolean mayHaveRows(TablePath path);

    /** Whether there is such a table. It waits for no lock. */
    boolean exists(TablePath path);

    /** Counts a table's rows, but no further than a limit. Nothing if the table is missing or locked, or the login cannot see all its rows. */
    OptionalLong countRows(TablePath path, long limit);

    /** Whether a column of a table that exists is other than NULL in any row. */
    boolean hasValues(TablePath path, String column);

    /** The change that gives a column with no values the type that it has in a model. */
    SchemaChange retype(TableModel wanted, Column empty);

    /**
     * The views that would follow a column if it were renamed, and keep it from being dropped. With no column, those of
     * the table. There are none in a database whose views go by names.
     */
    default List<String> boundViews(TablePath path, @Nullable String column) {
        return List.of();
    }

    /** The views that fail since something that they name is missing. There are none in a database that binds its views. */
    default List<String> brokenViews() {
        return List.of();
    }

    /** The column, with a type that the user has spelt in this database's SQL. */
    Column withType(Column column, String spelling);

    /**
     * The changes that would make a table hold a model.
     *
     * @param current what {@link #describe} gave
     * @param recorded the model of the table's last load, which tells the source's changes from the user's own
     * @throws LandfallException if no change could
     */
    List<SchemaChange> compare(TableModel wanted, TableSchema current, @Nullable TableModel recorded);

    /** The statements that make a change to a table as it is now. */
    List<String> ddl(TablePath path, SchemaChange change);

    /** The statement that makes an edit. */
    default String ddl(TablePath path, TableEdit edit) {
        throw LandfallException.usage("This target cannot follow a change log's DDL.");
    }

    /**
     * Gets ready to load a table. Changes nothing.
     *
     * @param current null to create it
     * @param changes those from {@link #compare} that are to be made
     */
    TargetTable table(TableModel wanted, @Nullable TableSchema current, List<SchemaChange> changes, WritePlan plan);

    /** Removes whatever a load has staged. */
    void discard(long loadId);

    /** Runs a user's statements in one transaction. */
    void execute(List<String> statements);

    @Override
    void close();
}
