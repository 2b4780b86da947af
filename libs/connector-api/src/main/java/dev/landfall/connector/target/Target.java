package dev.landfall.connector.target;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.NestedTypes;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.Widening;
import dev.landfall.connector.source.Scan;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * An open target: a database, a folder or any other place that holds tables. It must be thread-safe.
 *
 * <p>A target stores rows and nothing else. The engine keeps the ledger, which has the locks, the positions and the
 * rejects, and model sync decides which schema changes are made. Only the first four methods must be implemented.
 *
 * <p>PostgreSQL and MySQL are the exception. They implement the ledger module's {@code TransactionalTarget}, and write
 * the ledger's entries in the transactions that write the rows.
 */
public interface Target extends AutoCloseable {
    /**
     * Tells this system from every other, whatever login reaches it. Targets with one identity share one ledger, so a
     * {@link TablePath} must mean the same table in all of them. The identity is stored, and must hold no secret.
     */
    String identity();

    /**
     * The table as it is now, or nothing if it does not exist. A target that cannot tell a table's columns returns a
     * schema with none, and the engine uses the schema of the table's last commit.
     */
    Optional<TableSchema> describe(TablePath path);

    /** Gets ready to load a table, or fails if it could not be loaded in this way. A dry run calls this too, so it must change nothing. */
    TableLoad newLoad(LoadSpec spec);

    /**
     * Removes whatever has been staged for a commit that will never be made. The process that staged it may have died,
     * and there may be nothing to remove.
     */
    void abort(CommitId id);

    /**
     * The last commit that was made to a table, if the target has room to store that with the rows. The engine compares
     * it with the ledger, so that a ledger which was lost or restored from a backup cannot cause a second load.
     */
    default Optional<CommitId> lastCommit(TablePath path) {
        return Optional.empty();
    }

    /**
     * Reads a table's committed rows back, for {@code verify}. A target that declares {@link
     * TargetCapabilities.Feature#READS_BACK} implements this.
     *
     * @param table the table's columns in their stored types, which the rows must have
     */
    default Scan scan(TableSchema table) {
        throw LandfallException.usage(
                table.path() + " cannot be read back from this target, so it cannot be verified.");
    }

    /** Whether a table lies where this target's URL points, if that is only a part of the system. {@code status} shows these tables. */
    default boolean contains(TablePath path) {
        return true;
    }

    /**
     * Names the tables in which these source tables land, in their order, or fails if two would share one. A target
     * that declares {@link TargetCapabilities.Feature#NAMES_TABLES} implements this.
     *
     * @param sources the source tables, after the user's rules for renaming them
     * @param growing whether rows will be added to the tables in later loads, as by an append, a cursor or a stream
     */
    default List<TablePath> nameTables(List<SourceName> sources, boolean growing) {
        throw new UnsupportedOperationException("The engine names this target's tables");
    }

    /**
     * Whether a table can only be written whole, as one file can. Each load then reads its source from the start, and
     * makes the table anew. No job owns such a table: {@link TableLoad#check} decides what may be overwritten.
     */
    default boolean isWrittenWhole(TablePath path) {
        return false;
    }

    /**
     * Another name for a table that a second run may use while a first holds the table. Only a target that keeps no rows has one.
     *
     * @param number counts the runs that want the table at once, from 2
     */
    default Optional<TablePath> spareName(TablePath path, int number) {
        return Optional.empty();
    }

    /** The schema in which tables land unless the user names another. */
    default String defaultSchema() {
        return "ods";
    }

    /** Whether there is such a table. This must not wait for a lock. */
    default boolean exists(TablePath path) {
        return describe(path).isPresent();
    }

    /** Counts a table's rows up to a limit. Returns nothing if the table is missing, or cannot be counted quickly and fully. */
    default OptionalLong countRows(TablePath path, long limit) {
        return OptionalLong.empty();
    }

    /**
     * The type in which the target stores a column. The engine converts the values, and rejects those that would change.
     * By default an array, a struct or a map arrives as JSON, and any other value as it is. {@link NestedTypes} helps a
     * target that can do better.
     */
    default DataType storedType(Column column) {
        return column.type().kind().isNested() ? DataType.of(TypeKind.JSON) : column.type();
    }

    /** A model with its stored types. Override this instead of {@link #storedType} where one column's type depends on the others. */
    default TableSchema storedSchema(TableSchema model) {
        return model.withColumns(model.columns().stream()
                .map(column -> column.withType(storedType(column)))
                .toList());
    }

    /**
     * The most digits that a decimal can have, if the table stores longer and unbounded decimals as text. The engine then
     * reads a load from files or an API once more, to give its inferred decimals bounds that hold their values.
     */
    default OptionalInt decimalPrecision(TablePath path) {
        return OptionalInt.empty();
    }

    /** A stored type that holds the values of both columns, if there is one. */
    default Optional<DataType> commonType(Column current, Column incoming) {
        return Widening.common(current.type(), incoming.type());
    }

    /** The statements that make a change to a table as it is now. Users see and approve changes in this form. */
    default List<String> ddl(TablePath path, SchemaChange change) {
        return List.of(path + ": " + change.description());
    }

    /**
     * Makes one schema change that a source's change log has asked for, apart from any load. A target implements this if
     * it declares that it can rename or drop columns or tables. The call is repeated after a crash, so it must do nothing
     * if what it would drop is gone, or if the name that it would give is in use.
     */
    default void apply(TablePath path, SchemaChange change) {
        throw new UnsupportedOperationException("This target cannot " + change.description());
    }

    /**
     * How much a job that runs without end should gather for one commit, where many small commits do harm. By default
     * rows are committed as they come.
     */
    default Optional<Rolling> rolling() {
        return Optional.empty();
    }

    /**
     * Where this target's URL points within its system, spelt the same for every URL that leads there. It tells apart
     * the streams that share a ledger, so it is stored.
     */
    default String location() {
        return defaultSchema();
    }

    /** Disconnects, and breaks off whatever other threads are doing with the target. */
    @Override
    default void close() {}
}
