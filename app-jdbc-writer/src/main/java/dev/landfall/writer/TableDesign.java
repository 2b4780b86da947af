package dev.landfall.writer;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.connector.target.Write;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.connection.Session;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A load's spec, with what follows from it for a SQL table: its control columns, its slice and its messages. */
public record TableDesign(LoadSpec spec) {

    public static final String OUTSIDE_SLICE = "The row lies outside the slice that --replace-where names.";

    public static LandfallException notATable(TablePath path) {
        return LandfallException.usage(path
                + " is in the target already, and is not a table. Choose another name with --target-table or --name.");
    }

    /** The failure of a replace that a child table's foreign key forbids. */
    public static LandfallException stillReferredTo(
            TablePath table, String child, String constraint, LandfallException cause) {
        return new LandfallException(
                LandfallException.Kind.FAILED,
                "%s has rows that its source has lost, but %s still refers to them. Run again once that table has let go of them, make %s ON DELETE CASCADE, or use --mode upsert."
                        .formatted(table, child, constraint),
                cause);
    }

    /** Why all but the first of a load's rows with one key are rejects. */
    public static String repeatedKey(List<String> key) {
        return "An earlier row of this load has the same key (" + String.join(", ", key) + ").";
    }

    public TableModel model() {
        return spec.model();
    }

    public @Nullable TableSchema current() {
        return spec.current();
    }

    public TableSchema written() {
        return spec.written();
    }

    public List<SchemaChange> changes() {
        return spec.changes();
    }

    public WritePlan plan() {
        return spec.plan();
    }

    public TablePath path() {
        return spec.path();
    }

    public TableModel publishedModel() {
        return spec.committedModel();
    }

    public Write write() {
        return spec.write();
    }

    /** Whether the table has control columns for Landfall to fill, as one that a user made seldom does. */
    public boolean stamped() {
        TableSchema current = current();
        return current == null
                || (ControlColumns.presentIn(current)
                        && ControlColumns.ALL.stream()
                                .allMatch(control ->
                                        written().column(control.name()).isEmpty()));
    }

    /** The written columns, then the control columns if the table has them. */
    public TableSchema filled() {
        return stamped()
                ? written()
                        .withColumns(Stream.concat(written().columns().stream(), ControlColumns.ALL.stream())
                                .toList())
                : written();
    }

    public TableSchema staged() {
        return spec.staged();
    }

    /** The written columns that an overlapping append does not compare, but brings up to date. */
    public List<String> staleColumns() {
        Set<String> stale = new HashSet<>(write() instanceof Write.Append append ? append.stale() : List.of());
        changes(SchemaChange.AddColumn.class)
                .forEach(add -> stale.add(add.column().name()));
        return written().columnNames().stream().filter(stale::contains).toList();
    }

    public <C extends SchemaChange> List<C> changes(Class<C> kind) {
        return changes().stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    public boolean changesKey() {
        return !changes(SchemaChange.ChangeKey.class).isEmpty();
    }

    /** The condition on the rows that a replace removes. The line break ends a trailing comment. */
    public String inSlice() {
        return write() instanceof Write.Replace replace && replace.slice() != null
                ? "(" + replace.slice() + "\n)"
                : "true";
    }

    /** Tries the slice, if there is one, on a staging table's columns. */
    public void checkSlice(Session session, TablePath stage) {
        if (!(write() instanceof Write.Replace replace) || replace.slice() == null) {
            return;
        }
        Dialect sql = session.database().dialect();
        try {
            // Text that closes the parenthesis around it does not parse in a CASE.
            session.execute("select 1 from " + sql.quote(stage) + " as " + sql.quote(path().name())
                    + " where case when " + replace.slice() + "\nthen true end limit 0");
        } catch (LandfallException e) {
            throw new LandfallException(
                    e.kind(),
                    "--replace-where is not a condition on the columns that " + path() + " is loaded with. "
                            + e.getMessage(),
                    e);
        }
    }

    /**
     * The condition that the table's row {@code t} may be newer than the rows of an upsert that yields to such.
     *
     * @param spelling of a time, as the target reads it
     */
    public String mayBeNewer(Write.Upsert upsert, Function<Instant, String> spelling) {
        if (!stamped()) {
            return "true";
        }
        Instant before = upsert.olderBefore();
        return "(t." + ControlColumns.RUN_ID.name() + " <= " + upsert.unlessNewerThan()
                + (before == null
                        ? ""
                        : " or t." + ControlColumns.SYNCED_AT.name() + " < '" + spelling.apply(before) + "'")
                + ") is not true";
    }

    /** Fails unless the load fills the columns by which other tables refer to the rows that it replaces. */
    public void checkFills(List<String> referenced) {
        if (!written().columnNames().containsAll(referenced)) {
            throw LandfallException.failed(
                    "Other tables refer to %s by %s, which this load does not fill, so its rows cannot be replaced. Use --mode upsert."
                            .formatted(path(), String.join(", ", referenced)));
        }
    }
}
