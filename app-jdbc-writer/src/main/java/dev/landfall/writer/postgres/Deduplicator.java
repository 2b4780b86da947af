package dev.landfall.writer.postgres;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.target.Write;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.TableDesign;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Takes out of a staging table the rows that the load must not write: repeated keys, outdated changes, rows outside the
 * slice, and rows that an earlier append has written.
 */
record Deduplicator(Session session, StagingTable stage, TableDesign design, StagedRows rows) {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    /** A condition that matches a staged row {@code s} with a row {@code t} of the table. */
    static String sameKey(List<String> key) {
        return key.stream()
                .map(SQL::quote)
                .map(column -> "s." + column + " = t." + column)
                .collect(joining(" and "));
    }

    /** Takes out the rows that can be judged by the staged rows alone. */
    void filterStaged() {
        if (design.plan().within() != null) {
            rows.rejectAll("not (" + design.plan().within() + ")", WritePlan.OUTSIDE);
        }
        Write write = design.write();
        if (write instanceof Write.Replace replace && replace.slice() != null) {
            rows.rejectAll(design.inSlice() + " is not true", TableDesign.OUTSIDE_SLICE);
        } else if (write instanceof Write.Upsert && design.current() != null) {
            rejectRepeated(write.key());
        } else if (write instanceof Write.Changes changes && !changes.key().isEmpty()) {
            // A row that is marked as deleted has its last values all the same.
            List<String> alike = Stream.concat(
                            changes.key().stream(),
                            Stream.of(ControlColumns.DELETE.name()).filter(mark -> changes.soft()))
                    .toList();
            session.execute(
                    "delete from " + stage.name() + " where " + repeated(alike, StagingTable.POSITION + " desc"));
        }
    }

    void rejectRepeated(List<String> key) {
        rows.rejectAll(
                repeated(key, stage.keepsPositions() ? StagingTable.POSITION : "ctid"), TableDesign.repeatedKey(key));
    }

    private String repeated(List<String> key, String order) {
        return "ctid = any (array(select place from (select ctid as place, row_number() over (partition by "
                + SQL.quoteAll(key) + " order by " + order + ") as nth from " + stage.name()
                + ") numbered where nth > 1))";
    }

    /**
     * Takes out the rows that are judged by the table's rows, once the table has been altered.
     *
     * @param target the table, as SQL names it after FROM
     */
    void filterAgainstTable(String target) {
        if (design.write() instanceof Write.Append append && append.cursor() != null) {
            dropOverlap(target, SQL.quote(append.cursor()));
        } else if (design.write() instanceof Write.Upsert upsert && upsert.unlessNewerThan() != null) {
            rows.filterAll("exists (select from " + target + " t where " + sameKey(upsert.key()) + " and "
                    + design.mayBeNewer(upsert, Instant::toString) + ")");
        }
    }

    private void dropOverlap(String target, String cursor) {
        List<String> stale = design.staleColumns();
        List<String> compared = design.written().columnNames().stream()
                .filter(column -> !stale.contains(column))
                .toList();
        String overlap = " where " + cursor + " >= (select " + cursor + " from " + stage.name()
                + " order by 1 limit 1) or " + cursor + " is null";
        String pairs = "(select s.place as staged, t.relation, t.place from " + numbered(stage.name(), compared)
                + " s join " + numbered(target + (stale.isEmpty() ? overlap : ""), compared)
                + " t using (content, nth)) pair";
        if (!stale.isEmpty()) {
            session.execute("update " + target + " t set "
                    + stale.stream()
                            .map(SQL::quote)
                            .map(column -> column + " = s." + column)
                            .collect(joining(", ")) + " from " + pairs + " join " + stage.name()
                    + " s on s.ctid = pair.staged where t.tableoid = pair.relation and t.ctid = pair.place");
            // Their stale columns are now equal too, which picks just the staged rows that were used.
            pairs = "(select s.place as staged from "
                    + numbered(stage.name(), design.written().columnNames()) + " s join "
                    + numbered(target, design.written().columnNames()) + " t using (content, nth)) pair";
        }
        rows.filterAll("ctid = any (array(select staged from " + pairs + "))");
    }

    /** Rows by their content and their number among those of the same content, so that equal rows pair off one to one. */
    static String numbered(String from, List<String> compared) {
        return "(select *, row_number() over (partition by content order by relation, place) as nth from (select tableoid as relation, ctid as place,"
                + " sha256(convert_to(row(" + SQL.quoteAll(compared) + ")::text, 'UTF8')) as content from " + from
                + ") hashed)";
    }
}
