package dev.landfall.jdbc.generic;

import dev.landfall.connector.row.RowBatchBuilder;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Packs one value of a result's current row: exactly, or so that the row becomes a reject. */
@FunctionalInterface
public interface ValueCopy {
    void copy(ResultSet row, int column, RowBatchBuilder batch) throws SQLException;
}
