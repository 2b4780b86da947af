package dev.landfall.mqtt.wire;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.messages.MessageBuffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One connection to a broker. Its own threads read it and keep it alive, whatever the target is doing. */
public final class MqttConnection implements AutoCloseable {
    private static final int KEEP_ALIVE_SECONDS = 30;
    private static final long FAREWELL_MILLIS = 3000;

    private final Socket socket;
    private final Version version;
    private final PacketReader in;
    private final PacketWriter out;
    private final ConnAck welcome;
    private final MessageBuffer<Incoming> backlog = new MessageBuffer<>();
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean deaf;

    /** The secured socket is the plain one, or lies over it. */
    MqttConnection(Socket plain, Socket secured, Version version, Login login, int payloadLimit) throws IOException {
        this.socket = plain;
        this.version = version;
        this.in = new PacketReader(secured.getInputStream(), version, payloadLimit);
        this.out = new PacketWriter(secured.getOutputStream(), version);
        out.connect(login, KEEP_ALIVE_SECONDS);
        this.welcome = in.welcome();
        plain.setSoTimeout(KEEP_ALIVE_SECONDS * 1500);
    }

    int code() {
        return welcome.code();
    }

    public Version version() {
        return version;
    }

    /** Whether the broker still had the client's session. */
    public boolean resumed() {
        return welcome.resumed();
    }

    /** How many seconds the session outlives its connection, if the broker has its own idea. */
    public Optional<Long> imposedExpiry() {
        return Optional.ofNullable(welcome.numbers().get(ConnAck.SESSION_EXPIRY));
    }

    /**
     * Starts reading. When there is no room, a message of QoS 0 is dropped, since the broker would drop it unseen. For
     * any other, reading waits.
     */
    public MessageBuffer<Incoming> listen(Runnable dropped) {
        long imposed = welcome.numbers().getOrDefault(ConnAck.KEEP_ALIVE, 0L);
        long seconds = imposed == 0 ? KEEP_ALIVE_SECONDS : Math.min(imposed, KEEP_ALIVE_SECONDS);
        threads.add(new Thread(() -> read(dropped), "mqtt"));
        threads.add(new Thread(() -> ping(seconds * 1000 / 2), "mqtt-ping"));
        for (Thread thread : threads) {
            thread.setDaemon(true);
            thread.start();
        }
        return backlog;
    }

    private void read(Runnable dropped) {
        try {
            Incoming packet;
            do {
                packet = next();
                if (packet == null || deaf) {
                    continue;
                }
                if (!(packet instanceof Incoming.Message message)) {
                    backlog.put(packet, 0);
                } else if (message.qos() > 0) {
                    backlog.put(message, message.weight());
                } else if (!backlog.offer(message, message.weight())) {
                    dropped.run();
                }
            } while (!(packet instanceof Incoming.Ended));
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        } finally {
            close(socket);
        }
    }

    private @Nullable Incoming next() {
        try {
            return in.next();
        } catch (IOException e) {
            return new Incoming.Ended(requireNonNullElse(e.getMessage(), "it closed the connection"), false);
        }
    }

    private void ping(long millis) {
        try {

            while (true) {
                Thread.sleep(millis);
                out.ping();
            }
        } catch (IOException | InterruptedException over) {
            // The reader tells of it.
        }
    }

    /** Some packets to send. */
    public interface Saying {
        void to(PacketWriter out) throws IOException;
    }

    /** If they cannot be sent, the backlog ends with the reason, and the broker repeats what was not acknowledged. */
    public void say(Saying packets) {
        try {
            packets.to(out);
            out.flush();
        } catch (IOException e) {
            close(socket);
        }
    }

    /** Adds nothing more to the backlog. The broker sends the rest again to the next connection. */
    public void stopListening() {
        deaf = true;
    }

    public void leave() {
        stopListening();
        say(PacketWriter::disconnect);
    }

    /** Waits for the broker to hang up. Closing first would reset the connection, and could void acknowledgements. */
    public void awaitEnd() throws InterruptedException {
        threads.get(0).join(FAREWELL_MILLIS);
    }

    @Override
    public void close() {
        close(socket);
        threads.forEach(Thread::interrupt);
    }

    static void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
