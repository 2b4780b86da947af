package dev.landfall.writer.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.Write;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.writer.TableDesign;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Takes out of a staging table the rows that the load must not write: repeated keys, outdated changes, and rows outside
 * the slice. {@link Publisher} and {@link Merger} call it. In the SQL, {@code s} is a staged row.
 */
record Deduplicator(Session session, TableDesign design, StagedRows rows) {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;

    /** A condition that matches a staged row with a row of a table, as the table's collations do. */
    static String sameKey(List<String> key, String table) {
        return key.stream()
                .map(SQL::quote)
                .map(column -> "s." + column + " = " + table + "." + column)
                .collect(joining(" and "));
    }

    /** A condition that a staged row and a row {@code t} have the very same values, whatever the collations say. */
    String identical(List<String> columns) {
        return columns.stream()
                .map(name -> design.written().column(name).orElseThrow())
                .map(column -> exact("s", column) + " <=> " + exact("t", column))
                .collect(joining(" and "));
    }

    /**
     * Combines {@link #sameKey} and {@link #identical}, so that an index finds the row {@code t} and only an identical
     * key matches.
     */
    String verySameKey(List<String> key) {
        return sameKey(key, "t") + " and " + identical(key);
    }

    boolean hasText(List<String> key) {
        return design.written().columns().stream()
                .anyMatch(column ->
                        key.contains(column.name()) && SqlType.of(column).isText());
    }

    static String exact(String table, Column column) {
        String value = table + "." + SQL.quote(column.name());
        SqlType type = SqlType.of(column);
        if (type.is("float", "double")) {
            return value + " * 1e0";
        }
        return type.isText() || type.isLarge() ? "cast(" + value + " as binary)" : value;
    }

    /** Takes out the rows that can be judged by the staged rows alone. */
    void filterStaged() {
        Write write = design.write();
        if (design.plan().within() != null) {
            rows.rejectOutside("(" + design.plan().within() + ")", WritePlan.OUTSIDE);
        }
        if (write instanceof Write.Replace replace && replace.slice() != null) {
            rows.rejectOutside(design.inSlice(), TableDesign.OUTSIDE_SLICE);
        } else if (write instanceof Write.Changes changes && !changes.key().isEmpty()) {
            // A row that is marked as deleted has its last values all the same.
            String outdates =
                    changes.soft() ? " and (s.%1$s or not t.%1$s)".formatted(ControlColumns.DELETE.name()) : "";
            rows.remove(another(write.key(), ">") + " and " + identical(write.key()) + outdates + ")");
        }
        // The table has no key while its rows are replaced, so it cannot refuse these itself.
        if (design.changesKey() && !design.written().key().isEmpty()) {
            rejectRepeated(design.written().key());
        }
    }

    void rejectRepeated(List<String> key) {
        if (rows.keepsPositions()) {
            rows.rejectAll(another(key, "<") + ")", TableDesign.repeatedKey(key));
        }
    }

    /** The start of a condition that a staged row {@code t} with the same key lies before or after. */
    private String another(List<String> key, String side) {
        return "exists (select 1 from " + rows.table() + " t where " + sameKey(key, "t") + " and t."
                + StagingTable.POSITION + " " + side + " s." + StagingTable.POSITION;
    }

    /** Takes out the rows that an upsert must not write, judging by the table's rows too. */
    void forUpsert(TablePath table, Write.Upsert upsert) {
        List<String> key = upsert.key();
        String matching = matching(table, key);
        if (hasText(key)) {
            rows.rejectAll(matching + "not (" + identical(key) + "))", collides(key));
        }
        rejectRepeated(key);
        if (upsert.unlessNewerThan() != null) {
            rows.filterAll(matching
                    + design.mayBeNewer(
                            upsert,
                            time -> LocalDateTime.ofInstant(time, ZoneOffset.UTC)
                                    .toString()) + ")");
        }
    }

    /** Where a collation takes two keys for one, a row may have the place of a deleted one, but of no other. */
    void forSoftDeletes(TablePath table, List<String> key) {
        String delete = ControlColumns.DELETE.name();
        String written = "not s." + delete + " and ";
        String other = " and not t." + delete + ")";
        rows.remove(written + another(key, ">") + other + " and " + another(key, ">") + " and " + identical(key) + ")");
        rows.rejectAll(
                written + matching(table, key) + "t." + ControlColumns.DELETED_AT.name() + " is null and not ("
                        + identical(key) + "))",
                collides(key));
        rows.rejectAll(written + another(key, "<") + other, collides(key));
    }

    /** The start of a condition on the table's row {@code t} that has a staged row's key. */
    private String matching(TablePath table, List<String> key) {
        return "s." + StagingTable.POSITION + " in (select s." + StagingTable.POSITION + " from " + rows.staged()
                + " join " + SQL.quote(table) + " t on " + sameKey(key, "t") + " where ";
    }

    private static String collides(List<String> key) {
        return "The table has another key (" + String.join(", ", key) + ") that its collation takes for this one.";
    }
}
