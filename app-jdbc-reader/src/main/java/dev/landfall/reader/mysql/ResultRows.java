package dev.landfall.reader.mysql;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The rows of a streamed result, by each driver's cheapest way to their values. Columns count from 1. */
interface ResultRows {
    boolean next() throws SQLException;

    /** The value as the server sent it. */
    byte @Nullable [] bytes(int column) throws SQLException;

    /** Zero for NULL, which {@link #wasNull} then tells. */
    long integer(int column) throws SQLException;

    boolean wasNull() throws SQLException;
}
