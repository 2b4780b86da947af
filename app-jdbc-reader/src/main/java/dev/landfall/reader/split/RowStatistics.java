package dev.landfall.reader.split;

import dev.landfall.connector.schema.Column;
import dev.landfall.jdbc.connection.Session;
import java.util.List;
import java.util.StringJoiner;

/**
 * A quick estimate of the number and size of some rows. For a whole table it takes one round trip.
 *
 * @param seen the number of rows, as far as they were counted
 * @param statistics the catalog's numbers, which are zero for a view or for filtered rows
 * @param rowBytes the mean size of the first few rows
 */
record RowStatistics(long seen, Relation.Statistics statistics, long rowBytes) {
    private static final int SAMPLED_ROWS = 16;
    private static final int HEAD_COLUMNS = 3;
    private static final RowStatistics EMPTY = new RowStatistics(0, new Relation.Statistics(0, 0), 1);

    static RowStatistics take(Session session, Rows rows, long limit) {
        Relation relation = rows.relation();
        String count = "select count(*) as seen from (" + rows.select("1") + " limit " + limit + ") counted";
        if (!rows.filtered() && !relation.isView()) {
            return sample(
                    session,
                    rows,
                    "(" + count + ") found left join (" + relation.statisticsQuery() + ") stated on true");
        }
        // To find no row may have taken a whole scan, which a sample would make again.
        long seen = session.number(count);
        return seen == 0
                ? EMPTY
                : sample(session, rows, "(select " + seen + " as seen, 0 as no_rows, 0 as no_bytes) found");
    }

    /** @param head what follows FROM to give one row: the count, and the statistics */
    private static RowStatistics sample(Session session, Rows rows, String head) {
        List<Column> columns = rows.relation().schema().columns();
        StringJoiner sizes = new StringJoiner(", ").setEmptyValue("0 as no_size");
        for (int i = 0; i < columns.size(); i++) {
            sizes.add(rows.relation().bytesOf(columns.get(i)) + " as size" + i);
        }
        List<RowStatistics> sampled = session.query(
                "select * from " + head + " left join (" + rows.select(sizes.toString()) + " limit " + SAMPLED_ROWS
                        + ") sampled on true",
                row -> {
                    long bytes = 0;
                    for (int i = 1; i <= columns.size(); i++) {
                        bytes += Integer.BYTES + row.getLong(HEAD_COLUMNS + i);
                    }
                    return new RowStatistics(
                            row.getLong(1), new Relation.Statistics(row.getLong(2), row.getLong(3)), bytes);
                });
        long mean = sampled.stream().mapToLong(RowStatistics::rowBytes).sum() / sampled.size();
        return new RowStatistics(sampled.get(0).seen, sampled.get(0).statistics, Math.max(1, mean));
    }
}
