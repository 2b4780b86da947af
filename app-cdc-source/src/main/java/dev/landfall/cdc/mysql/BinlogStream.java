package dev.landfall.cdc.mysql;

import static java.util.Objects.requireNonNullElse;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventHeaderV4Deserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.NullEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.ServerException;
import dev.landfall.cdc.flow.Backlog;
import dev.landfall.cdc.flow.SourceLog;
import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.error.LandfallException;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.mysql.MySqlDialect;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Optional;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The replica's connection, and the thread that reads it. Debezium's client logs in, and hands over the events as bytes. */
final class BinlogStream implements AutoCloseable {
    static final int HEADER = 19;

    private static final int LENGTH_AT = 9;
    private static final int CANNOT_READ_LOG = 1236;
    private static final Set<Integer> DENIED = Set.of(1045, 1227);
    private static final Duration HEARTBEAT = Duration.ofMillis(250);
    private static final Duration SILENCE = Duration.ofMinutes(1);

    /** Kept, since a logger that nothing refers to forgets its level. */
    private static final Logger CLIENT_LOG = Logger.getLogger(BinaryLogClient.class.getPackageName());

    private final Server server;
    private final Backlog backlog;
    private final BinaryLogClient client;
    private final Socket socket = new Socket();
    private volatile boolean closed;

    BinlogStream(Endpoint endpoint, Server server, Place place, Backlog backlog) {
        CLIENT_LOG.setLevel(Level.OFF);
        this.server = server;
        this.backlog = backlog;
        ServerAddress address = server.database().address();
        String password = requireNonNullElse(MySqlDialect.INSTANCE.password(endpoint), "");
        this.client = new BinaryLogClient(address.host(), address.port(), address.user(), password);
        client.setServerId(place.serverId());
        new BinlogTls(address).applyTo(client);
        client.setKeepAlive(false);
        client.setConnectTimeout(Duration.ofSeconds(10).toMillis());
        client.setHeartbeatInterval(HEARTBEAT.toMillis());
        client.setNetWriteTimeout(Duration.ofHours(1).toSeconds());
        client.setSocketFactory(() -> {
            socket.setSoTimeout((int) SILENCE.toMillis());
            return socket;
        });
        if (place.gtids() != null && !place.gtids().isEmpty()) {
            client.setGtidSet(place.gtids());
        } else {
            client.setBinlogFilename(place.file());
            client.setBinlogPosition(place.offset());
        }
        client.setEventDeserializer(new Bytes());
        client.registerLifecycleListener(new BinaryLogClient.AbstractLifecycleListener() {
            @Override
            public void onCommunicationFailure(BinaryLogClient unused, Exception cause) {
                fail(cause);
            }

            @Override
            public void onEventDeserializationFailure(BinaryLogClient unused, Exception cause) {
                // The client would go on with the next event.
                fail(cause);
                close();
            }
        });
        Thread thread = new Thread(this::read, "binlog");
        thread.setDaemon(true);
        thread.start();
    }

    private void read() {
        try {
            client.connect();
            fail(new EOFException("the source has closed the connection"));
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            fail(e);
        }
    }

    private void fail(Throwable cause) {
        int code = cause instanceof ServerException refusal ? refusal.getErrorCode() : 0;
        String said = Dialect.sentence(String.valueOf(cause.getMessage()));
        ServerAddress address = server.database().address();
        Optional<String> tls = MySqlDialect.INSTANCE.tls(address.scheme()).explain(cause, address);
        if (tls.isPresent()) {
            backlog.fail(LandfallException.usage("TLS with the source's log failed: " + tls.get()));
        } else if (code == CANNOT_READ_LOG && !said.contains("same server")) {
            backlog.fail(new SourceLog.Gap(
                    "The source's log no longer has this job's position, so changes have been missed. It says: "
                            + said));
        } else if (DENIED.contains(code)) {
            String account = server.database().account();
            backlog.fail(LandfallException.usage(
                    "This login may not read the source's log. Run there: GRANT REPLICATION SLAVE ON *.* TO " + account
                            + ";"));
        } else {
            backlog.fail(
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

    /** The client's own decoding bends dates and text. It is shown each event as one to ignore. */
    private final class Bytes extends EventDeserializer {
        private final EventHeaderV4 ignored = new EventHeaderV4();

        Bytes() {
            super(new EventHeaderV4Deserializer(), new NullEventDataDeserializer(), new HashMap<>(), new HashMap<>());
            ignored.setEventType(EventType.IGNORABLE);
        }

        @Override
        public Event nextEvent(ByteArrayInputStream in) throws IOException {
            byte[] header = in.read(HEADER);
            byte[] event = Arrays.copyOf(header, (int) Numbers.littleEndian(header, LENGTH_AT, 4));
            in.fill(event, HEADER, event.length - HEADER);
            try {
                while (!backlog.offer(event)) {
                    if (closed) {
                        throw new EOFException();
                    }
                }
            } catch (InterruptedException e) {
                throw new IOException(e);
            }
            return new Event(ignored, null);
        }
    }
}
