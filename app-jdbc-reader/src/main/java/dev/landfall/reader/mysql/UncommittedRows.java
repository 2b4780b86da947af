package dev.landfall.reader.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.reader.cursor.LateCommits;
import dev.landfall.reader.split.Rows;
import dev.landfall.reader.split.SplitColumn;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds uncommitted rows by reading twice, first dirtily and then not. A row that commits in between shows in both
 * reads, and rightly holds nothing back. Many rows are compared in the server, as sums of hashes.
 */
final class UncommittedRows implements LateCommits {
    private static final int BUCKETS = 1024;
    private static final int LISTED = 50_000;
    private static final int UNSUPPORTED_ISOLATION_LEVEL = 8048;

    private final TableSchema schema;

    private record Version(String cursor, long hash) {}

    private record Bucket(int number, long rows, String sum) {}

    UncommittedRows(TableSchema schema) {
        this.schema = schema;
    }

    @Override
    public Optional<String> earliestUncommitted(Session session, Rows rows, SplitColumn cursor, long committed) {
        if (committed < LISTED) {
            return firstDifference(session, rows, cursor, RowHash.of(schema.columnNames().stream()));
        }
        String hash = RowHash.of(Stream.concat(Stream.of(cursor.name()), schema.key().stream()));
        String bucket = hash + " % " + BUCKETS;
        String sums = rows.select("%s, count(*), sum(%s)".formatted(bucket, hash)) + " group by 1";
        Session.RowMapper<Bucket> mapper = row -> new Bucket(row.getInt(1), row.getLong(2), row.getString(3));
        Set<Bucket> differing = new HashSet<>(dirtily(session, sums, mapper));
        session.query(sums, mapper).forEach(differing::remove);
        String numbers =
                differing.stream().map(one -> Integer.toString(one.number())).collect(joining(", "));
        return differing.isEmpty()
                ? Optional.empty()
                : firstDifference(session, rows.where(bucket + " in (" + numbers + ")"), cursor, hash);
    }

    /** Where the lists are cut short, the answer is a value before the true one. */
    private static Optional<String> firstDifference(Session session, Rows rows, SplitColumn cursor, String hash) {
        String text = cursor.text().apply(cursor.expression());
        String sql =
                rows.where(text + " is not null").orderedBy(List.of(cursor)).select(text + ", " + hash) + " limit "
                        + LISTED;
        Session.RowMapper<Version> mapper = row -> new Version(row.getString(1), row.getLong(2));
        List<Version> written = dirtily(session, sql, mapper);
        Map<Version, Integer> committed = new HashMap<>();
        session.query(sql, mapper).forEach(version -> committed.merge(version, 1, Integer::sum));
        for (Version version : written) {
            if (committed.merge(version, -1, Integer::sum) < 0) {
                return Optional.of(version.cursor());
            }
        }
        return written.size() < LISTED
                ? Optional.empty()
                : Optional.of(written.get(LISTED - 1).cursor());
    }

    /** The level is that of the next transaction only, which starts at once so that no later read inherits it. */
    private static <T> List<T> dirtily(Session session, String sql, Session.RowMapper<T> mapper) {
        session.begin();
        try {
            session.execute("set transaction isolation level read uncommitted");
        } catch (LandfallException e) {
            // TiDB shows no uncommitted row to anyone, so there only the look-back and the gaps cover late commits.
            if (MySqlDialect.errorCode(e) != UNSUPPORTED_ISOLATION_LEVEL) {
                throw e;
            }
        }
        session.execute("start transaction");
        List<T> rows = session.query(sql, mapper);
        session.commit();
        return rows;
    }
}
