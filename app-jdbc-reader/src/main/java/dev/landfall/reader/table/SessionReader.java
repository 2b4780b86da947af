package dev.landfall.reader.table;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads in batches the rows that one session streams. It releases the session as soon as the rows end or the read
 * fails.
 */
public final class SessionReader implements SplitReader {
    /** A running query, whose rows the reader asks for one batch at a time. */
    @FunctionalInterface
    public interface Cursor {
        /** Adds rows until the batch is full, and returns false once there are no more. */
        boolean fill(RowBatchBuilder batch) throws SQLException;
    }

    /** Starts a query in a session's transaction. */
    @FunctionalInterface
    public interface Query {
        Cursor start(Session session) throws SQLException;
    }

    private enum State {
        READING,
        ENDED,
        ABANDONED
    }

    private final Session session;
    private final Cursor cursor;
    private final RowBatchBuilder batch;
    private final Consumer<Session> done;
    private State state = State.READING;

    private SessionReader(Session session, Cursor cursor, TableSchema model, Consumer<Session> done) {
        this.done = done;
        this.session = session;
        this.cursor = cursor;
        this.batch = new RowBatchBuilder(model);
    }

    public static SplitReader open(Database database, TableSchema model, Query query) {
        return lent(database.session(), model, query, session -> {
            if (!session.isClosed()) {
                session.endReading();
            }
        });
    }

    /** Reads in a session that is lent, and hands it back at the end. It is closed by then unless all rows were read. */
    public static SplitReader lent(Session session, TableSchema model, Query query, Consumer<Session> done) {
        try {
            session.begin();
            return new SessionReader(session, query.start(session), model, done);
        } catch (SQLException e) {
            session.discard();
            done.accept(session);
            throw session.database().failure(e);
        } catch (RuntimeException | Error e) {
            session.discard();
            done.accept(session);
            throw e;
        }
    }

    @Override
    public @Nullable RowBatch next() {
        if (state == State.ENDED) {
            return null;
        }
        if (state == State.ABANDONED) {
            throw LandfallException.retryable("The read was broken off before its last row.");
        }
        try {
            if (!cursor.fill(batch)) {
                state = State.ENDED;
                done.accept(session);
            }
            return batch.isEmpty() ? null : batch.build();
        } catch (SQLException e) {
            close();
            throw session.database().failure(e);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() {
        if (state == State.READING) {
            state = State.ABANDONED;
            session.discard();
            done.accept(session);
        }
    }
}
