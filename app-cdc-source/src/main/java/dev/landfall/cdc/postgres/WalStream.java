package dev.landfall.cdc.postgres;

import dev.landfall.cdc.flow.EventBuffer;
import dev.landfall.cdc.flow.SourceLog;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.jdbc.postgres.PostgresPooler;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/** Opens the replication connection, and reads pgoutput's messages into an {@link EventBuffer} on its own thread. */
final class WalStream implements AutoCloseable {
    /** A message of Landfall's own: every transaction that ended before this position has been passed on. */
    static final byte PROGRESS = '.';

    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;
    private static final String SLOT_IN_USE = "55006";
    private static final String NO_PUBLICATION = "42704";
    private static final long IDLE_MILLIS = 10;

    private final Database database;
    private final EventBuffer buffer;
    private final Connection connection;
    private volatile long acknowledged;
    private volatile boolean closed;

    WalStream(Endpoint endpoint, Database database, WalPosition position, EventBuffer buffer) {
        this.database = database;
        this.buffer = buffer;
        try {
            this.connection = connect(endpoint, database);
        } catch (SQLException e) {
            throw database.failure(e);
        }
        try {
            SQL.prepare(connection, Endpoint.Role.SOURCE);
            PGReplicationStream stream = connection
                    .unwrap(PGConnection.class)
                    .getReplicationAPI()
                    .replicationStream()
                    .logical()
                    .withSlotName(position.slot())
                    .withStartPosition(LogSequenceNumber.valueOf(position.lsn()))
                    .withSlotOption("proto_version", 1)
                    .withSlotOption(
                            "publication_names",
                            SQL.quote(position.publication()).replace("'", "''"))
                    .withStatusInterval(1, TimeUnit.SECONDS)
                    // The driver would confirm an idle stretch by itself, and the slot would then be ahead of the
                    // checkpoint.
                    .withAutomaticFlush(false)
                    .start();
            Thread thread = new Thread(() -> read(stream), "wal");
            thread.setDaemon(true);
            thread.start();
        } catch (SQLException e) {
            close();
            throw SLOT_IN_USE.equals(e.getSQLState())
                    ? LandfallException.retryable("The slot " + position.slot() + " is in use.")
                    : database.failure(e);
        }
    }

    private static Connection connect(Endpoint endpoint, Database database) throws SQLException {
        ServerAddress address = database.address();
        Properties properties = SQL.properties(address);
        properties.setProperty("user", address.user());
        Optional.ofNullable(endpoint.password())
                .or(() -> Optional.ofNullable(System.getenv(SQL.passwordVariable())))
                .ifPresent(password -> properties.setProperty("password", password));
        properties.setProperty("replication", "database");
        properties.setProperty("preferQueryMode", "simple");
        return DriverManager.getConnection(SQL.jdbcUrl(address), properties);
    }

    /** Fails behind a pooler that takes no replication connection, before a slot is made that nothing could read. */
    static void checkPooler(Endpoint endpoint, Database database) {
        try {
            if (database.call(PostgresPooler::serves)) {
                connect(endpoint, database).close();
            }
        } catch (SQLException e) {
            LandfallException failure = database.failure(e);
            throw failure.kind() == LandfallException.Kind.TRANSIENT
                    ? failure
                    : LandfallException.usage(
                            "The source is behind a pooler that does not pass on the replication connection which change capture needs. %s %s"
                                    .formatted(failure.getMessage(), PostgresPooler.remedy(Endpoint.Role.SOURCE)));
        }
    }

    private void read(PGReplicationStream stream) {
        try {
            long reported = 0;
            while (!closed) {
                if (acknowledged > stream.getLastFlushedLSN().asLong()) {
                    stream.setFlushedLSN(LogSequenceNumber.valueOf(acknowledged));
                    stream.setAppliedLSN(stream.getLastFlushedLSN());
                    stream.forceUpdateStatus();
                }
                ByteBuffer message = stream.readPending();
                if (message != null) {
                    byte[] bytes = new byte[message.remaining()];
                    message.get(bytes);
                    pass(stream, bytes);
                } else if (stream.getLastReceiveLSN().asLong() != reported) {
                    reported = stream.getLastReceiveLSN().asLong();
                    pass(
                            stream,
                            ByteBuffer.allocate(1 + Long.BYTES)
                                    .put(PROGRESS)
                                    .putLong(reported)
                                    .array());
                } else {
                    Thread.sleep(IDLE_MILLIS);
                }
            }
        } catch (SQLException e) {
            buffer.fail(
                    NO_PUBLICATION.equals(e.getSQLState())
                            ? new SourceLog.Gap(
                                    "The source has changes from a time when the publication was missing, so those may have been missed.")
                            : database.failure(e));
        } catch (InterruptedException | RuntimeException | OutOfMemoryError e) {
            buffer.fail(LandfallException.from(e));
        }
    }

    private void pass(PGReplicationStream stream, byte[] message) throws InterruptedException, SQLException {
        while (!closed && !buffer.offer(message)) {
            // The server ends a connection that stays silent.
            stream.forceUpdateStatus();
        }
    }

    /** Lets the source forget what lies before a position. */
    void acknowledge(long lsn) {
        acknowledged = lsn;
    }

    @Override
    public void close() {
        closed = true;
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            // It is broken already, which is all that was wanted.
        }
    }
}
