package dev.landfall.soak;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A loopback proxy that can stop all its traffic at a chosen packet, so that a fault hits in the middle of work. */
final class FaultProxy implements AutoCloseable {
    /** One read from a socket, a character for each byte, and the connection's latest request. */
    record Packet(boolean isRequest, String text, String request) {}

    private static final Pattern RUN_LOCK = Pattern.compile("pg_advisory_lock\\(|get_lock\\('landfall \\w+ run ");
    private static final Pattern NO_ROOM = Pattern.compile("No space left|is full|Disk full|errno: (28|135)");

    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicInteger refusals = new AtomicInteger();
    private @Nullable PacketTrigger trap;
    private @Nullable Link held;

    private static final class Link {
        private final Socket client;
        private final Socket server;
        private volatile String request = "";
        private volatile boolean holdsRunLock;
        private volatile long lateMillis;

        Link(Socket client, Socket server) {
            this.client = client;
            this.server = server;
        }
    }

    FaultProxy() throws IOException {}

    static boolean takesRunLock(Packet packet) {
        return packet.isRequest() && RUN_LOCK.matcher(packet.text()).find();
    }

    int port() {
        return listener.getLocalPort();
    }

    void leadTo(int serverPort) {
        Clock.inBackground(() -> {
            while (!listener.isClosed()) {
                try {
                    connect(listener.accept(), serverPort);
                } catch (IOException closed) {
                    return;
                }
            }
        });
    }

    synchronized void set(PacketTrigger next) {
        trap = next;
    }

    /** A process has ended before the trap was sprung, so it waits for the next one's cue. */
    synchronized void rewind() {
        if (trap != null) {
            trap.rewind();
        }
    }

    synchronized boolean isHolding() {
        return held != null;
    }

    synchronized void release() {
        trap = null;
        held = null;
        notifyAll();
    }

    /** How often the server has replied that its disk is full. */
    int refusals() {
        return refusals.get();
    }

    /** Cuts the held connection. With a delay the server learns of it so much later, and first gets the held request. */
    synchronized void cutHeld(long lateMillis) {
        cut(Objects.requireNonNull(held), lateMillis);
    }

    void cutAll() {
        links.forEach(link -> cut(link, 0));
    }

    /** Cuts only the connections that keep a run's lock alive. */
    void cutRunLocks() {
        links.stream().filter(link -> link.holdsRunLock).forEach(link -> cut(link, 0));
    }

    private void cut(Link link, long lateMillis) {
        link.lateMillis = lateMillis;
        drop(link.client);
        if (lateMillis == 0) {
            drop(link.server);
        }
    }

    private void connect(Socket client, int serverPort) {
        try {
            Link link = new Link(client, new Socket(InetAddress.getLoopbackAddress(), serverPort));
            links.add(link);
            Clock.inBackground(() -> relay(link, link.client, link.server, true));
            Clock.inBackground(() -> relay(link, link.server, link.client, false));
        } catch (IOException serverIsDown) {
            drop(client);
        }
    }

    private void relay(Link link, Socket from, Socket to, boolean requests) {
        byte[] buffer = new byte[64 * 1024];
        try {
            to.setTcpNoDelay(true);
            for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
                String text = new String(buffer, 0, length, StandardCharsets.ISO_8859_1);
                if (requests) {
                    link.request = text;
                }
                inspect(link, new Packet(requests, text, link.request));
                Clock.sleep(link.lateMillis);
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException | InterruptedException ended) {
            // Each peer learns of it from its closed socket.
        } finally {
            Clock.sleep(link.lateMillis);
            links.remove(link);
            cut(link, 0);
        }
    }

    private synchronized void inspect(Link link, Packet packet) throws InterruptedException {
        if (takesRunLock(packet)) {
            link.holdsRunLock = true;
        } else if (!packet.isRequest()
                && packet.text().length() < 2000
                && NO_ROOM.matcher(packet.text()).find()) {
            refusals.incrementAndGet();
        }
        if (trap != null && trap.isSprungBy(packet)) {
            trap = null;
            held = link;
        }
        while (held != null) {
            wait();
        }
    }

    private static void drop(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        drop(listener);
        cutAll();
        release();
    }
}
