package dev.landfall.writer.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.target.Write;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.writer.TableDesign;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Keeps an append whose reads overlap from adding a row twice, as {@link Write.Append} sets out. */
record Overlap(Session session, TableDesign design, StagedRows rows, String cursor) {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;

    /**
     * Rows that are equal in every column.
     *
     * @param content what they share with others that differ only in stale columns
     * @param wanted how many more of them are staged than the table has
     * @param place the position of a staged one
     */
    private record Variant(String content, String whole, long wanted, long place) {}

    void drop() {
        String column = SQL.quote(cursor);
        String present = SQL.quote(design.path()) + " t";
        if (design.staleColumns().isEmpty()) {
            present += " where " + column + " >= (select " + column + " from " + rows.table() + " where " + column
                    + " is not null order by 1 limit 1) or " + column + " is null";
        } else {
            refresh(present, design.staleColumns());
        }
        List<String> all = design.written().columnNames();
        rows.filterAll("s." + StagingTable.POSITION + " in (select place from (select " + StagingTable.POSITION
                + " as place, "
                + hash("s", all) + " as whole, row_number() over (partition by " + hash("s", all) + ") as nth from "
                + rows.staged() + ") numbered join (select " + hash("t", all) + " as whole, count(*) as copies from "
                + present + " group by 1) present using (whole) where nth <= copies)");
    }

    /** Gives the table's rows the stale columns' values of the staged rows that otherwise equal them, one for one. */
    private void refresh(String table, List<String> stale) {
        List<String> all = design.written().columnNames();
        List<String> compared =
                all.stream().filter(name -> !stale.contains(name)).toList();
        String both = "(select " + hash("s", compared) + " as content, " + hash("s", all) + " as whole, 1 as wanted, "
                + StagingTable.POSITION + " as place from " + rows.staged() + " union all select " + hash("t", compared)
                + ", "
                + hash("t", all) + ", -1, null from " + table + ") every";
        session.execute("update " + table + " join (select content, min(place) as place from " + both
                + " group by content having sum(wanted) >= 0 and count(distinct if(wanted > 0, whole, null)) = 1) alike"
                + " on alike.content = " + hash("t", compared) + " join " + rows.staged() + " on s."
                + StagingTable.POSITION
                + " = alike.place set " + assignments(stale, column -> "s." + column));
        // Equal rows have nothing to tell them apart, so where only some of them change it takes a LIMIT.
        session
                .query(
                        "select hex(content), hex(whole), wanted, place from (select *, min(wanted) over (partition by content) as fewest,"
                                + " max(wanted) over (partition by content) as most from (select content, whole, sum(wanted) as wanted,"
                                + " min(place) as place from " + both
                                + " group by 1, 2) summed) ranged where fewest < 0 and most > 0",
                        row -> new Variant(row.getString(1), row.getString(2), row.getLong(3), row.getLong(4)))
                .stream()
                .collect(Collectors.groupingBy(Variant::content))
                .values()
                .forEach(variants -> pairOff(table, stale, variants));
    }

    private void pairOff(String table, List<String> stale, List<Variant> variants) {
        Map<String, Long> spare = new HashMap<>();
        variants.forEach(variant -> spare.put(variant.whole(), -variant.wanted()));
        for (Variant variant : variants) {
            long wanted = variant.wanted();
            String staged = " from " + rows.table() + " where " + StagingTable.POSITION + " = " + variant.place() + ")";
            for (Map.Entry<String, Long> other : spare.entrySet()) {
                long taken = Math.min(wanted, other.getValue());
                if (taken > 0) {
                    session.execute(
                            "update " + table + " set " + assignments(stale, column -> "(select " + column + staged)
                                    + " where " + hash("t", design.written().columnNames()) + " = x'" + other.getKey()
                                    + "' limit " + taken);
                    other.setValue(other.getValue() - taken);
                    wanted -= taken;
                }
            }
        }
    }

    private static String assignments(List<String> columns, UnaryOperator<String> value) {
        return columns.stream()
                .map(SQL::quote)
                .map(column -> "t." + column + " = " + value.apply(column))
                .collect(joining(", "));
    }

    private String hash(String table, List<String> columns) {
        return hash(design, table, columns);
    }

    static String hash(TableDesign design, String table, List<String> columns) {
        return columns.stream()
                .map(name -> ", ifnull(sha2(cast("
                        + Deduplicator.exact(
                                table, design.written().column(name).orElseThrow()) + " as binary), 256), '-')")
                .collect(joining("", "unhex(sha2(concat(''", "), 256))"));
    }
}
