package dev.landfall.ledger.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Helpers that build the ledger's statements, and convert its values to and from their stored form. */
final class LedgerSql {
    static final String TARGET_IS = "target_schema = ? and target_table = ?";
    static final String COUNTS = "rows_read, rows_written, rows_rejected, rows_filtered, zero_dates";
    static final JsonMapper JSON = JsonMapper.shared();

    private final LedgerDialect dialect;

    LedgerSql(LedgerDialect dialect) {
        this.dialect = dialect;
    }

    LedgerDialect dialect() {
        return dialect;
    }

    /** Expands each {@code @name} to that table of the ledger. */
    String of(String statement) {
        return statement.replace("@", dialect.prefix());
    }

    /** Runs a statement that ends in a condition on the table, which is added here. */
    void onTable(Session session, TablePath table, String start, Object... parameters) {
        session.execute(
                of(start + TARGET_IS),
                Stream.concat(Stream.of(parameters), Stream.of(table.schema(), table.name()))
                        .toArray());
    }

    /** An expression for the milliseconds since a time, by the target's clock. */
    String age(String time) {
        return dialect.epochMillis(dialect.now()) + " - " + dialect.epochMillis(time);
    }

    /** Returns the ids as the parenthesized list of an IN condition. */
    static String list(Collection<Long> ids) {
        return ids.stream().map(String::valueOf).collect(joining(", ", "(", ")"));
    }

    static String setCounts(RowCounts counts) {
        return "rows_read = " + counts.read() + ", rows_written = " + counts.written() + ", rows_rejected = "
                + counts.rejected() + ", rows_filtered = " + counts.filtered() + ", zero_dates = " + counts.zeroDates();
    }

    static RowCounts counts(ResultSet row) throws SQLException {
        return new RowCounts(
                row.getLong("rows_read"),
                row.getLong("rows_written"),
                row.getLong("rows_rejected"),
                row.getLong("rows_filtered"),
                row.getLong("zero_dates"));
    }

    static TablePath target(ResultSet row) throws SQLException {
        return new TablePath(row.getString("target_schema"), row.getString("target_table"));
    }

    /** Text for a column that holds any character but NUL. */
    static String storable(String text) {
        return text.replace("\0", "\\0");
    }

    static @Nullable String text(byte @Nullable [] utf8) {
        return utf8 == null ? null : new String(utf8, UTF_8);
    }
}
