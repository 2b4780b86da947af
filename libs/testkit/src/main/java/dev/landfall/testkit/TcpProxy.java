package dev.landfall.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** A loopback relay to a server that can stall or cut the traffic. */
public final class TcpProxy implements AutoCloseable {
    private final int serverPort;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicLong roundTrips = new AtomicLong();
    private long allowance = Long.MAX_VALUE;
    private boolean paused;
    private volatile long mostPerConnection = Long.MAX_VALUE;

    public TcpProxy(TestServer server) {
        this(server.port());
    }

    public TcpProxy(int serverPort) {
        this.serverPort = serverPort;
        try {
            listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(this::acceptClients);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** How often the server has begun to answer a client, over all connections. */
    public long roundTrips() {
        return roundTrips.get();
    }

    /** Drops every open connection. New ones are still accepted, and a pause stays in force. */
    public void cutConnections() {
        sockets.forEach(this::drop);
    }

    /** Drops each connection, old or new, once the server has sent more than this many bytes over it. */
    public void cutEachConnectionAfter(long bytesFromServer) {
        mostPerConnection = bytesFromServer;
    }

    /** Lets exactly this many more bytes through from the server, over all connections, and holds the rest. */
    public synchronized void pauseAfter(long bytesFromServer) {
        allowance = bytesFromServer;
        paused = false;
        notifyAll();
    }

    /** Waits until bytes from the server are being held. */
    public void awaitPaused() {
        Await.until("the proxy holds back the server's bytes", this::isPaused);
    }

    public void resume() {
        pauseAfter(Long.MAX_VALUE);
    }

    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        cutConnections();
        resume();
    }

    private synchronized boolean isPaused() {
        return paused;
    }

    private synchronized int admit(int wanted) throws InterruptedException {
        while (allowance == 0) {
            paused = true;
            wait();
        }
        int admitted = (int) Math.min(wanted, allowance);
        allowance -= admitted;
        return admitted;
    }

    private void acceptClients() {
        while (!listener.isClosed()) {
            try {
                connect(listener.accept());
            } catch (IOException closed) {
                return;
            }
        }
    }

    private void connect(Socket client) {
        sockets.add(client);
        try {
            var server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
            sockets.add(server);
            var asked = new AtomicBoolean();
            inBackground(() -> relay(client, server, false, asked));
            inBackground(() -> relay(server, client, true, asked));
        } catch (IOException serverIsDown) {
            drop(client);
        }
    }

    private void relay(Socket from, Socket to, boolean metered, AtomicBoolean asked) {
        byte[] buffer = new byte[32 * 1024];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            int length;
            long total = 0;
            while ((length = from.getInputStream().read(buffer)) >= 0) {
                total += length;
                if (metered && total > mostPerConnection) {
                    return;
                }
                if (asked.getAndSet(!metered) && metered) {
                    roundTrips.incrementAndGet();
                }
                int sent = 0;
                while (sent < length) {
                    int part = metered ? admit(length - sent) : length;
                    to.getOutputStream().write(buffer, sent, part);
                    sent += part;
                }
            }
        } catch (IOException | InterruptedException ended) {
            // Both sockets are closed by now, which is how each peer learns of it.
        } finally {
            sockets.remove(from);
        }
    }

    private void drop(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void inBackground(Runnable work) {
        var thread = new Thread(work, "tcp-proxy");
        thread.setDaemon(true);
        thread.start();
    }
}
