package dev.landfall.reader.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.split.Relation;
import dev.landfall.reader.split.Rows;
import dev.landfall.reader.split.SplitColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.StringJoiner;

/**
 * Deletes rows by naming their keys. InnoDB locks every row and gap that a delete scans, so one that went by the
 * condition would wait for the writers' uncommitted rows, and keep their next ones out.
 */
final class KeyedDelete {

    private KeyedDelete() {}

    /** Empty, with nothing deleted, if the rows' keys cannot be named. */
    static OptionalLong run(Session session, Rows rows) {
        Relation table = rows.relation();
        List<SplitColumn> key = table.schema().key().stream()
                .flatMap(name -> table.splitColumn(name).filter(SplitColumn::indexable).stream())
                .toList();
        if (!table.keyIsPrimary() || key.size() < table.schema().key().size()) {
            return OptionalLong.empty();
        }
        String texts =
                key.stream().map(part -> part.text().apply(part.expression())).collect(joining(", "));
        List<Optional<String>> named = session.query(rows.select(texts), row -> naming(key, row));
        if (named.contains(Optional.<String>empty())) {
            return OptionalLong.empty();
        }
        // One key to a statement: given a list of them, the server may choose to scan after all.
        try (Statement batch = session.connection().createStatement()) {
            batch.setEscapeProcessing(false);
            for (Optional<String> one : named) {
                batch.addBatch(rows.where(one.orElseThrow()).delete());
            }
            return OptionalLong.of(Arrays.stream(batch.executeBatch()).sum());
        } catch (SQLException e) {
            throw session.database().failure(e);
        }
    }

    private static Optional<String> naming(List<SplitColumn> key, ResultSet row) throws SQLException {
        StringJoiner condition = new StringJoiner(" and ");
        for (int i = 0; i < key.size(); i++) {
            String text = row.getString(i + 1);
            if (text == null) {
                return Optional.empty();
            }
            condition.add(key.get(i).expression() + " = " + key.get(i).literal().apply(text));
        }
        return Optional.of(condition.toString());
    }
}
