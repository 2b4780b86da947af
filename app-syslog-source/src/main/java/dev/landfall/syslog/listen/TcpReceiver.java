package dev.landfall.syslog.listen;

import dev.landfall.messages.MessageBuffer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Reads each connection on a thread of its own. While the backlog is full none is read, and TCP slows the senders. */
public final class TcpReceiver implements Receiver {
    private static final int BACKLOG = 1024;
    private static final int READ_BYTES = 32 * 1024;
    private static final int HANDSHAKE_MILLIS = 10_000;

    /**
     * How connections are served.
     *
     * @param tls null for plain TCP
     * @param mutual whether a sender must show a certificate
     */
    public record Settings(
            int connections, int messageBytes, @Nullable SSLContext tls, boolean mutual) {}

    private final ServerSocketChannel server;
    private final Settings settings;
    private final MessageBuffer<Frame> backlog;
    private final Semaphore places;
    private final Draining draining = new Draining(GRACE);
    private final Map<String, String> news = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "syslog");
        thread.setDaemon(true);
        return thread;
    });

    public TcpReceiver(InetSocketAddress address, Settings settings, MessageBuffer<Frame> backlog) throws IOException {
        this.settings = settings;
        this.backlog = backlog;
        this.places = new Semaphore(settings.connections());
        this.server = ServerSocketChannel.open(Addresses.family(address));
        try {
            server.bind(address, BACKLOG).socket().setSoTimeout(POLL_MILLIS);
        } catch (IOException e) {
            server.close();
            throw e;
        }
        threads.execute(this::acceptAll);
    }

    private void acceptAll() {
        try (server) {
            boolean more = true;
            while (more && !draining.isOverdue()) {
                if (places.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                    more = accept() || !draining.hasBegun();
                } else {
                    news.put(
                            "full",
                            "All %s connections are in use, so further senders wait. Raise --max-connections."
                                    .formatted(settings.connections()));
                }
            }
        } catch (IOException | InterruptedException closed) {
            // The receiver is being closed.
        } finally {
            threads.shutdown();
        }
    }

    private boolean accept() throws IOException, InterruptedException {
        try {
            Socket socket = server.socket().accept();
            threads.execute(() -> serve(socket));
            return true;
        } catch (SocketTimeoutException none) {
            places.release();
        } catch (ClosedChannelException | RejectedExecutionException e) {
            throw new IOException(e);
        } catch (IOException e) {
            places.release();
            news.put("accept", "Cannot take a connection: " + e.getMessage() + ". Senders wait.");
            Thread.sleep(POLL_MILLIS);
        }
        return false;
    }

    private void serve(Socket plain) {
        String sender = plain.getInetAddress().getHostAddress();
        Framing framing = new Framing(
                settings.messageBytes(),
                (bytes, fault) -> draining.put(new Frame(bytes, sender, Instant.now(), fault), backlog));
        try {
            try (plain;
                    Socket socket = secured(plain)) {
                socket.setKeepAlive(true);
                socket.setSoTimeout(POLL_MILLIS);
                read(socket.getInputStream(), framing, sender);
            } catch (SSLException e) {
                news.put("tls", "TLS with %s failed: %s.".formatted(sender, e.getMessage()));
            } catch (IOException reset) {
                // Many senders end a connection this way. What they sent before it counts.
            }
            framing.end();
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        } finally {
            places.release();
        }
    }

    private Socket secured(Socket plain) throws IOException {
        SSLContext tls = settings.tls();
        if (tls == null) {
            return plain;
        }
        SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(plain, null, true);
        socket.setNeedClientAuth(settings.mutual());
        socket.setSoTimeout(HANDSHAKE_MILLIS);
        socket.startHandshake();
        return socket;
    }

    private void read(InputStream in, Framing framing, String sender) throws IOException, InterruptedException {
        byte[] buffer = new byte[READ_BYTES];
        while (!draining.isOverdue()) {
            try {
                int length = in.read(buffer);
                if (length < 0) {
                    return;
                }
                framing.read(buffer, length);
            } catch (SocketTimeoutException quiet) {
                framing.pause();
                if (draining.hasBegun()) {
                    return;
                }
            }
        }
        news.put("cut", sender + " was still sending, and has been cut off. What it had under way is lost.");
    }

    @Override
    public void drain() {
        draining.begin();
    }

    @Override
    public boolean hasEnded() {
        return threads.isTerminated();
    }

    @Override
    public List<String> news() {
        return List.copyOf(news.keySet()).stream().map(news::remove).toList();
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
