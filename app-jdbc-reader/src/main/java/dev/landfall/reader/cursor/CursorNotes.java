package dev.landfall.reader.cursor;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Collects the notes that the user gets about one read by a cursor. */
final class CursorNotes {
    private final CursorColumn column;
    private final List<String> notes = new ArrayList<>();

    CursorNotes(CursorColumn column) {
        this.column = column;
    }

    void startsAgain(String reason) {
        notes.add("The cursor %s reads from the start again: %s.".formatted(name(), reason));
    }

    void heldBy(String transactions) {
        notes.add("An open transaction holds the cursor %s back, so some rows will be read again until it ends: %s."
                .formatted(name(), transactions));
    }

    void readEveryTime(WindowStatistics windowStats) {
        if (windowStats.absent() > 0) {
            notes.add("The cursor %s has no value in %s, which every run reads."
                    .formatted(name(), rows(windowStats.absent())));
        }
        if (windowStats.ahead() > 0) {
            notes.add("The cursor %s is %s in %s, which every run reads."
                    .formatted(name(), column.isTime() ? "in the future" : "not finite", rows(windowStats.ahead())));
        }
    }

    void checkIndex(Session session) {
        if (!isIndexed(session)) {
            notes.add("The cursor %s has no index, so every run scans the table. An index on it would help."
                    .formatted(name()));
        }
    }

    List<String> followedBy(List<String> others) {
        return Stream.concat(notes.stream(), others.stream()).toList();
    }

    private boolean isIndexed(Session session) {
        TablePath path = column.table().schema().path();
        String schema = path.schema().isEmpty() ? null : path.schema();
        Connection connection = session.connection();
        try (ResultSet parts =
                connection.getMetaData().getIndexInfo(connection.getCatalog(), schema, path.name(), false, true)) {
            while (parts.next()) {
                if (parts.getInt("ORDINAL_POSITION") == 1
                        && column.model().name().equals(parts.getString("COLUMN_NAME"))) {
                    return true;
                }
            }
            return false;
        } catch (SQLException e) {
            throw session.database().failure(e);
        }
    }

    private String name() {
        return column.model().name() + " of " + column.table().schema().path();
    }

    private static String rows(long count) {
        return count + (count == 1 ? " row" : " rows");
    }
}
