package dev.landfall.connector.target;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A target that is a SQL database. It has views, statements and type names of its own. */
public interface SqlTarget extends Target {
    /** Creates a schema if it is missing. */
    void createSchema(String schema);

    /** Runs a user's statements in one transaction. */
    void execute(List<String> statements);

    /** The column, with a type that the user has spelt in this database's SQL. */
    Column withType(Column column, String spelling);

    /** The type of a column from {@link #storedSchema}, in the form in which {@link #commonType} gives one. */
    default DataType typeOf(Column stored) {
        return stored.type();
    }

    /** Whether a table that exists has any row, or a policy that would hide one. */
    boolean mayHaveRows(TablePath path);

    /** Whether a column of a table that exists is other than NULL in any row. */
    boolean hasValues(TablePath path, String column);

    /** The columns of an existing table that the server computes. */
    List<String> generatedColumns(TablePath path);

    /** The columns of an existing table that {@code SELECT *} leaves out. */
    default List<String> invisibleColumns(TablePath path) {
        return List.of();
    }

    /**
     * The views that would follow a column if it were renamed, and that keep it from being dropped. With no column, the
     * views of the table. There are none in a database whose views find columns by name.
     */
    default List<String> boundViews(TablePath path, @Nullable String column) {
        return List.of();
    }

    /** The views that fail because something that they name is missing. There are none in a database that binds its views. */
    default List<String> brokenViews() {
        return List.of();
    }
}
