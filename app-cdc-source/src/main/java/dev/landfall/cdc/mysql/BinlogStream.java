package dev.landfall.cdc.mysql;

import static java.util.Objects.requireNonNullElse;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.network.ServerException;
import com.github.shyiko.mysql.binlog.network.protocol.ErrorPacket;
import dev.landfall.cdc.flow.EventBuffer;
import dev.landfall.cdc.flow.SourceLog;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.mysql.MySqlDialect;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Connects to the server as a replica, and reads the log's events into an {@link EventBuffer} on its own thread.
 * Debezium's client logs in and asks for the log.
 */
final class BinlogStream implements AutoCloseable {
    private static final int EVENT_FOLLOWS = 0;
    private static final int ERROR_FOLLOWS = 0xFF;
    private static final int CANNOT_READ_LOG = 1236;
    private static final Set<Integer> DENIED = Set.of(1045, 1227);
    private static final Duration HEARTBEAT = Duration.ofMillis(250);
    private static final Duration SILENCE = Duration.ofMinutes(1);

    /** Kept, since a logger that nothing refers to forgets its level. */
    private static final Logger CLIENT_LOG = Logger.getLogger(Client.class.getName());

    private static final Logger LIBRARY_LOG = Logger.getLogger(BinaryLogClient.class.getPackageName());

    private final Server server;
    private final EventBuffer buffer;
    private final BinaryLogClient client;
    private final Socket socket = new Socket();
    private volatile boolean closed;

    BinlogStream(Endpoint endpoint, Server server, BinlogPosition position, EventBuffer buffer) {
        CLIENT_LOG.setLevel(Level.OFF);
        LIBRARY_LOG.setLevel(Level.OFF);
        this.server = server;
        this.buffer = buffer;
        ServerAddress address = server.database().address();
        String password = requireNonNullElse(MySqlDialect.INSTANCE.password(endpoint), "");
        this.client = new Client(address, password);
        client.setServerId(position.serverId());
        new BinlogTls(address).applyTo(client);
        client.setKeepAlive(false);
        client.setConnectTimeout(Duration.ofSeconds(10).toMillis());
        client.setHeartbeatInterval(HEARTBEAT.toMillis());
        client.setNetWriteTimeout(Duration.ofHours(1).toSeconds());
        client.setSocketFactory(() -> {
            socket.setSoTimeout((int) SILENCE.toMillis());
            return socket;
        });
        if (position.gtids() != null && !position.gtids().isEmpty()) {
            client.setGtidSet(position.gtids());
        } else {
            client.setBinlogFilename(position.file());
            client.setBinlogPosition(position.offset());
        }
        Thread thread = new Thread(this::read, "binlog");
        thread.setDaemon(true);
        thread.start();
    }

    private void read() {
        try {
            client.connect();
        } catch (UncheckedIOException e) {
            fail(requireNonNullElse(e.getCause(), e));
        } catch (IOException | RuntimeException | OutOfMemoryError | LinkageError e) {
            fail(e);
        }
    }

    private void fail(Throwable cause) {
        int code = cause instanceof ServerException refusal ? refusal.getErrorCode() : 0;
        String said = Dialect.sentence(String.valueOf(cause.getMessage()));
        ServerAddress address = server.database().address();
        Optional<String> tls = MySqlDialect.INSTANCE.tls(address.scheme()).explain(cause, address);
        if (tls.isPresent()) {
            buffer.fail(LandfallException.usage("TLS with the source's log failed: " + tls.get()));
        } else if (code == CANNOT_READ_LOG && !said.contains("same server")) {
            buffer.fail(new SourceLog.Gap(
                    "The source's log no longer has this job's position, so changes have been missed. It says: "
                            + said));
        } else if (DENIED.contains(code)) {
            String account = server.database().account();
            buffer.fail(LandfallException.usage(
                    "This login may not read the source's log. Run there: GRANT REPLICATION SLAVE ON *.* TO " + account
                            + ";"));
        } else {
            buffer.fail(
                    cause instanceof IOException
                            ? LandfallException.retryable("The source's log cannot be read: " + said)
                            : LandfallException.from(cause));
        }
    }

    @Override
    public void close() {
        closed = true;
        try {
            socket.close();
        } catch (IOException e) {
            // It is broken already, which is all that was wanted.
        }
    }

    private void enqueue(byte[] event) throws IOException {
        try {
            while (!buffer.offer(event)) {
                if (closed) {
                    throw new EOFException();
                }
            }
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }

    /**
     * Takes over the connection once the log has been asked for, and leaves it only by a failure. The library's own reading
     * bends dates and text, and holds a compressed transaction in memory whole.
     */
    private final class Client extends BinaryLogClient {
        Client(ServerAddress address, String password) {
            super(address.host(), address.port(), address.user(), password);
            registerLifecycleListener(new AbstractLifecycleListener() {
                @Override
                public void onConnect(BinaryLogClient unused) {
                    try {
                        readEvents();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }
            });
        }

        private void readEvents() throws IOException {
            MessageInput in = new MessageInput(channel.getInputStream());
            EventUnpacker unpacker = new EventUnpacker(BinlogStream.this::enqueue);
            while (true) {
                in.nextMessage();
                int marker = in.read();
                if (marker == ERROR_FOLLOWS) {
                    ErrorPacket error = new ErrorPacket(in.readAllBytes());
                    throw new ServerException(error.getErrorMessage(), error.getErrorCode(), error.getSqlState());
                } else if (marker != EVENT_FOLLOWS) {
                    throw MessageInput.closed();
                }
                unpacker.read(in);
            }
        }
    }
}
