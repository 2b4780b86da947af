package dev.landfall.reader.split;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.connection.Session;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * What the {@link Splitter} and the cursor's planner need to know of a table, view or query, and the SQL that differs
 * between databases. PostgreSQL and MySQL each implement it.
 */
public interface Relation {
    /** The operators that compare a key with a bound. */
    enum Operator {
        BELOW("<", "<"),
        AT_MOST("<", "<="),
        AT_LEAST(">", ">="),
        ABOVE(">", ">");

        private final String strict;
        private final String sql;

        Operator(String strict, String sql) {
            this.strict = strict;
            this.sql = sql;
        }

        public String sql() {
            return sql;
        }
    }

    /** What the catalog says of a table's size. Either number may be stale or zero. */
    record Statistics(long rows, long bytes) {}

    /** Where rows are stored, for a database that can read a range of such addresses. */
    record Pages(SplitColumn address, long count, LongFunction<String> firstAddress) {}

    /** Returns the table's schema, with the table's own key. */
    TableSchema schema();

    /** Returns the SQL that follows FROM. */
    String from();

    /** Returns the conditions that the rows of {@link #from} must meet to belong to this relation. */
    default List<String> conditions() {
        return List.of();
    }

    /** Whether rows are computed or fetched from elsewhere, so that even counting them may cost a whole read. */
    boolean isView();

    boolean keyIsPrimary();

    /** Whether an index holds the key's values in order. */
    boolean keyIsOrdered();

    /** Returns how to order and compare a column, or nothing if its values have no order to rely on. */
    Optional<SplitColumn> splitColumn(String name);

    /** Returns a query that gives the rows and the bytes of {@link Statistics}, in at most one row. */
    String statisticsQuery();

    default Statistics statistics(Session session) {
        return session.first(statisticsQuery(), row -> new Statistics(row.getLong(1), row.getLong(2)))
                .orElse(new Statistics(0, 0));
    }

    /** Returns the SQL for the approximate size of a column's value, in bytes. */
    String bytesOf(Column column);

    default Optional<Pages> pages(Session session) {
        return Optional.empty();
    }

    default String isNull(String expression) {
        return expression + " is null";
    }

    /** Compares a key with a bound, column by column from the left, in a form that the key's index serves. */
    default String compare(List<String> key, Operator operator, List<String> bound) {
        int last = key.size() - 1;
        String sql = key.get(last) + " " + operator.sql + " " + bound.get(last);
        for (int i = last - 1; i >= 0; i--) {
            sql = "(%1$s %2$s %3$s or (%1$s = %3$s and %4$s))"
                    .formatted(key.get(i), operator.strict, bound.get(i), sql);
        }
        return sql;
    }
}
